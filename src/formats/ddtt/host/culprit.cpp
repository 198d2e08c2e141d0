#include "formats/ddtt/host/culprit.hpp"

#include <pthread.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace assay::ddtt {
namespace {

thread_local Activity* own_activity = nullptr;

void on_crash(int signal) {
  if (own_activity != nullptr) own_activity->ended_process = true;
  raise(signal);
}

void on_early_exit(int code, void* /*unused*/) {
  if (own_activity == nullptr) return;
  own_activity->ended_process = true;
  std::fflush(stdout);
  _exit(code);
}

}  // namespace

void watch_for_crashes() {
  struct sigaction action{};
  action.sa_handler = on_crash;
  action.sa_flags = static_cast<int>(SA_ONSTACK | SA_RESETHAND);
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS, SIGPIPE}) {
    sigaction(signal, &action, nullptr);
  }
  // How a stub's own child ends is the stub's affair.
  pthread_atfork(nullptr, nullptr, [] { own_activity = nullptr; });
}

void watch_for_exit() { on_exit(on_early_exit, nullptr); }

Suspect::Suspect(Activity& activity) : stack_(64 * kibibyte) {
  const stack_t stack{.ss_sp = stack_.data(), .ss_size = stack_.size()};
  sigaltstack(&stack, &former_stack_);
  own_activity = &activity;
}

Suspect::~Suspect() {
  own_activity = nullptr;
  sigaltstack(&former_stack_, nullptr);
}

}  // namespace assay::ddtt
