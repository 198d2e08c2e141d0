/* Preloaded into assay, to kill it at the worst moment: a process that it forks is slow to start,
 * and its whole group gets SIGKILL as the first test is about to run. That test's id goes to the
 * file "pid". With DIE_AT_FORK set, assay alone dies, as soon as it has forked. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static pid_t assay;
static int pid_file;

static void dawdle(void) { usleep(500000); }

static void die(void) {
  if (getpid() == assay) raise(SIGKILL);
}

__attribute__((constructor)) static void arm(void) {
  unsetenv("LD_PRELOAD");
  assay = getpid();
  pid_file = open("pid", O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  pthread_atfork(NULL, getenv("DIE_AT_FORK") != NULL ? die : NULL, dawdle);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int execve(const char* path, char* const argv[], char* const envp[]) {
  dprintf(pid_file, "%d\n", getpid());
  kill(-assay, SIGKILL);
  return (int)syscall(SYS_execve, path, argv, envp);
}
