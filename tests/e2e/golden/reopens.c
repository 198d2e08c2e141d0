// Prints "a", waits DELAY microseconds, and then prints "b" through its output opened anew in MODE.
// With QUIET it leaves out the "a", and with LATE a child that outlives it does the rest.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char* setting(const char* name) {
  const char* value = getenv(name);
  return value != NULL ? value : "";
}

int main(void) {
  if (*setting("QUIET") == '\0' && write(STDOUT_FILENO, "a\n", 2) != 2) return 1;
  if (*setting("LATE") != '\0' && fork() != 0) return 0;
  usleep((useconds_t)strtoul(setting("DELAY"), NULL, 10));
  if (*setting("MODE") == '-') return unlink(setting("TEST_OUT"));
  FILE* again = fopen(setting("TEST_OUT"), setting("MODE"));
  return again == NULL || fputs("b\n", again) < 0 || fclose(again) != 0;
}
