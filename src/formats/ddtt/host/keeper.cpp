#include "formats/ddtt/host/keeper.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "formats/ddtt/protocol/ledger.hpp"
#include "sys/content.hpp"

namespace assay::ddtt {

int start_keeper(const std::string& ledger_file) {
  static const Ledger ledger;
  const pid_t script = fork();
  if (script < 0) throw_errno("start", "a process");
  if (script == 0) return ledger.id();
  std::signal(SIGTERM, SIG_IGN);  // at a timeout the script gets it too
  int status = SIGKILL;
  while (waitpid(script, &status, 0) < 0 && errno == EINTR) {
  }
  Content(ledger.saved()).save_as(ledger_file);
  if (WIFEXITED(status)) _exit(WEXITSTATUS(status));
  prctl(PR_SET_DUMPABLE, 0);
  std::signal(WTERMSIG(status), SIG_DFL);
  raise(WTERMSIG(status));
  _exit(1);
}

}  // namespace assay::ddtt
