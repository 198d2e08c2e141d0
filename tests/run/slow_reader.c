/* Preloaded into assay, to make it as slow to take in output as it is on an overloaded machine. */
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

__attribute__((constructor)) static void arm(void) { unsetenv("LD_PRELOAD"); }

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
ssize_t read(int fd, void* buffer, size_t size) {
  if (size == 65536) usleep(150000);
  return syscall(SYS_read, fd, buffer, size);
}
