/* Stands in for one of Wine's test programs: it lists units, starts a child and prints summaries.
 */
#include <process.h>
#include <stdio.h>
#include <string.h>

static int summary(const char* unit, int todo, int failures) {
  printf("%04x:%s: 5 tests executed (%d marked as todo, 0 as flaky, %d failures), 0 skipped.\n",
         _getpid(), unit, todo, failures);
  return failures;
}

int main(int argc, char** argv) {
  const char* unit = argc > 1 ? argv[1] : "";
  setvbuf(stdout, NULL, _IONBF, 0);
  if (strcmp(unit, "--list") == 0) {
    puts("Valid test names:\n    good\n    todo\n    parent\n    crash");
    return 0;
  }
  if (argc > 2) {
    puts("units.c:1: Test failed: in the child");
    return summary(unit, 0, 1);
  }
  if (strcmp(unit, "parent") == 0) _spawnl(_P_WAIT, argv[0], "units.exe", unit, "child", NULL);
  if (strcmp(unit, "crash") == 0) __builtin_trap();
  return summary(unit, strcmp(unit, "todo") == 0, 0);
}
