#include "diagnosis/tracing_rights.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include <system_error>

#include "model/diagnostic.hpp"

namespace assay {
namespace {

bool is_ptrace_fatal() {
  if (prctl(PR_GET_SECCOMP) == 0) return false;
  const pid_t probe = fork();
  if (probe == 0) {
    prctl(PR_SET_DUMPABLE, 0);
    ptrace(PTRACE_CONT, 0, nullptr, nullptr);
    _exit(0);
  }
  int status = 0;
  return probe < 0 || waitpid(probe, &status, 0) != probe || status != 0;
}

}  // namespace

std::string tracing_refusal(int error) {
  return fmt::format(
      "ptrace is refused ({}); a container may forbid it, or the process may be protected or "
      "traced already",
      std::generic_category().message(error));
}

void require_harmless_ptrace() {
  static const bool is_fatal = is_ptrace_fatal();
  if (is_fatal) throw Error("ptrace is refused by a filter of system calls");
}

}  // namespace assay
