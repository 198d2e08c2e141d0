/* A console test: it prints what strtol makes of some texts, and console.c.ref holds the truth.
 *
 * @START_TEST_COVERAGE@
 * libc.strtol
 * @END_TEST_COVERAGE@
 */
#include <assay/test.h>
#include <errno.h>
#include <limits.h>

static void show(const char* text) {
  char* rest = NULL;
  const long value = strtol(text, &rest, 0);
  printf("\"%s\" is %ld, leaving \"%s\"\n", text, value, rest);
}

int main(void) {
  char line[80];
  show("42");
  show("  -0x1F apples");
  show("0789");
  show("none");

  /* LONG_MAX differs between systems, so check it here and keep it out of the output. */
  errno = 0;
  if (strtol("99999999999999999999", NULL, 10) != LONG_MAX || errno != ERANGE) {
    test_failed("a number that is too large must give LONG_MAX and ERANGE");
  }

  /* Under `assay run --interactive`, try texts by hand. The questions go to the terminal, so that
   * they are no part of the output. */
  FILE* terminal = get_test_batch() ? NULL : fopen("/dev/tty", "w");
  while (terminal && fputs("text to try (empty to end): ", terminal) >= 0 &&
         fflush(terminal) == 0 && fgets(line, sizeof line, stdin) && line[0] != '\n') {
    fprintf(terminal, "%ld\n", strtol(line, NULL, 0));
  }
  return test_result();
}
