/* A child process appends to TEST_OUT, and its line lands between its parent's.
 *
 * @START_TEST_COVERAGE@
 * kernel32.CreateProcessA
 * @END_TEST_COVERAGE@
 */
#include <assay/test.h>
#include <windows.h>

static int child(void) {
  FILE* out = fopen(get_test_out(), "a");
  return !out || fputs("child\n", out) < 0 || fclose(out) != 0;
}

int main(int argc, char** argv) {
  if (argc > 1) return child();
  char command[] = "child.exe again";
  STARTUPINFOA startup = {.cb = sizeof startup};
  PROCESS_INFORMATION process;
  puts("before");
  fflush(stdout);
  if (CreateProcessA(argv[0], command, NULL, NULL, FALSE, 0, NULL, NULL, &startup, &process)) {
    WaitForSingleObject(process.hProcess, INFINITE);
  } else {
    test_failedf("CreateProcessA gave error %lu", GetLastError());
  }
  puts("after");
  return test_result();
}
