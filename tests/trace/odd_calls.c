/* odd_calls WHAT [PATH]: does something that a shell cannot, and exits with 0 if that went as it
 * does untraced. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

static int has_own_listener(void) {
  struct sock_filter allow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
  const struct sock_fprog filter = {1, &allow};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &filter) >=
             0;
}

static void ignore(int signal) { (void)signal; }

static int looks_under_signals(void) {
  const struct sigaction without_restart = {.sa_handler = ignore};
  const struct itimerval often = {{0, 50}, {0, 50}};
  sigaction(SIGALRM, &without_restart, NULL);
  setitimer(ITIMER_REAL, &often, NULL);
  for (int i = 0; i < 100000; ++i) {
    if (access("/", F_OK) != 0) return 0;
  }
  return 1;
}

static int looks_for_many(void) {
  char name[32];
  for (int i = 0; i < 110000; ++i) {
    if (snprintf(name, sizeof name, "absent-%d", i) < 0 || access(name, F_OK) == 0) return 0;
  }
  return 1;
}

static int starts_with_yes(int file) {
  char text[4] = "";
  return read(file, text, 3) == 3 && strcmp(text, "yes") == 0;
}

static int is_true(const char* what, const char* path) {
  struct stat status;
  if (strcmp(what, "read") == 0) return starts_with_yes(open(path, O_RDONLY));
  if (strcmp(what, "read-at") == 0)
    return starts_with_yes(openat(open("sub", O_PATH), path, O_RDONLY));
  if (strcmp(what, "size-at") == 0)
    return fstatat(open(".", O_PATH), path, &status, AT_EMPTY_PATH) == 0 && status.st_size == 3;
  if (strcmp(what, "io_uring") == 0) return syscall(SYS_io_uring_setup, 0, NULL) < 0;
  if (strcmp(what, "listener") == 0) return has_own_listener();
  if (strcmp(what, "setuid") == 0) return geteuid() != getuid();
  if (strcmp(what, "signals") == 0) return looks_under_signals();
  return strcmp(what, "many") == 0 && looks_for_many();
}

int main(int argc, char** argv) { return argc < 2 || !is_true(argv[1], argv[argc - 1]); }
