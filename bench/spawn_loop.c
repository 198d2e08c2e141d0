/* The floor for any runner: spawn_loop JOBS PROGRAM... starts each program with posix_spawn, JOBS
 * at a time, and waits for it. It captures nothing and judges only the exit code. */
#include <pthread.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>

extern char** environ;

static char** programs;
static int count;
static atomic_int next;
static atomic_int failed;

static void* work(void* unused) {
  for (int i = next++; i < count; i = next++) {
    char* argv[] = {programs[i], NULL};
    pid_t pid = 0;
    int status = 0;
    if (posix_spawn(&pid, argv[0], NULL, NULL, argv, environ) != 0 ||
        waitpid(pid, &status, 0) < 0 || status != 0) {
      failed = 1;
    }
  }
  return unused;
}

int main(int argc, char** argv) {
  enum { most_jobs = 1024 };
  pthread_t threads[most_jobs];
  const long jobs = argc > 2 ? strtol(argv[1], NULL, 10) : 0;
  if (jobs < 1 || jobs > most_jobs) return 2;
  programs = argv + 2;
  count = argc - 2;
  for (int i = 0; i < jobs; ++i) {
    if (pthread_create(&threads[i], NULL, work, NULL) != 0) return 2;
  }
  for (int i = 0; i < jobs; ++i) pthread_join(threads[i], NULL);
  return failed;
}
