/* Stands in the archive for assay and for assay-ddtt-host, and starts the real PROGRAM, which lies
 * at RUNTIME from here. It is linked statically, so that it runs on any Linux.
 *
 * DDTT scripts load the system's libraries, and those need a C library as new as the system's. So
 * the archive's own C library is used only where the system's is too old for assay, or missing. */
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static _Noreturn void give_up(const char* what) {
  fprintf(stderr, "error: assay's archive cannot start %s: %m\n", what);
  exit(2);
}

static char* joined(const char* first, const char* second) {
  char* text = NULL;
  if (asprintf(&text, "%s%s", first, second) < 0) give_up(PROGRAM);
  return text;
}

static int succeeds(char* program) {
  /* If it were ignored, the exit code would be lost. */
  const sighandler_t inherited = signal(SIGCHLD, SIG_DFL);
  const pid_t child = fork();
  if (child == 0) {
    close(STDERR_FILENO); /* the loader's complaint is an answer, not an error */
    execve(program, (char*[]){program, NULL}, (char*[]){NULL});
    _exit(1);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0) give_up(program);
  signal(SIGCHLD, inherited);
  return status == 0;
}

int main(int argc, char** argv) {
  char folder[PATH_MAX];
  if (realpath("/proc/self/exe", folder) == NULL) give_up("without /proc");
  *strrchr(folder, '/') = '\0';
  char* program = joined(folder, "/" RUNTIME "/" PROGRAM);
  if (succeeds(joined(folder, "/" RUNTIME "/probe"))) {
    execv(program, argv);
    give_up(program);
  }

  /* This replaces LD_LIBRARY_PATH. The host takes that variable in, since it names what a script is
   * to test, but libc.so.6 must be the loader's own. An empty part would mean the current folder.
   */
  const char* chosen = strcmp(PROGRAM, "assay") != 0 ? getenv("LD_LIBRARY_PATH") : NULL;
  const char* between = chosen != NULL && *chosen != '\0' ? joined(chosen, ":") : "";
  char* path = joined("$ORIGIN/libc:", joined(between, "$ORIGIN/system"));
  char* loader = joined(folder, "/" RUNTIME "/assay-loader");
  char* first[] = {loader, "--library-path", path, "--argv0", argv[0], program};
  const size_t count = sizeof first / sizeof *first;
  char** all = (char**)calloc(count + argc, sizeof *all);
  if (all == NULL) give_up(program);
  for (size_t i = 0; i + 1 < count + argc; ++i) all[i] = i < count ? first[i] : argv[i - count + 1];
  execv(loader, all);
  give_up(loader);
}
