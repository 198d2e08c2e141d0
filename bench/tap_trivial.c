/* The smallest TAP test. It is linked statically, so that the runner's overhead is what shows. */
#include <unistd.h>

int main(void) {
  static const char output[] = "1..1\nok 1\n";
#ifdef MICROSECONDS
  usleep(MICROSECONDS);
#endif
  return write(STDOUT_FILENO, output, sizeof output - 1) < 0;
}
