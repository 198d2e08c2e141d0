/* Preloaded, so that a made-up sysfs tree can fail as the kernel's does while a socket has no card:
 * reading a file that holds just this word gives that error. */
#include <errno.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
ssize_t read(int fd, void* buffer, size_t size) {
  const ssize_t got = syscall(SYS_read, fd, buffer, size);
  if (got != 6 || memcmp(buffer, "ENODEV", 6) != 0) return got;
  errno = ENODEV;
  return -1;
}
