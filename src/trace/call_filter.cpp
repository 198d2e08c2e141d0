#include "trace/call_filter.hpp"

#include <fcntl.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <future>
#include <memory>

#include "model/diagnostic.hpp"
#include "sys/content.hpp"
#include "sys/library.hpp"

namespace assay {
namespace {

struct Libseccomp {
  Library library{"libseccomp.so.2"};
  ASSAY_LOADED_AS(arch_native, seccomp_arch_native);
  ASSAY_LOADED_AS(attr_set, seccomp_attr_set);
  ASSAY_LOADED_AS(export_bpf, seccomp_export_bpf);
  ASSAY_LOADED_AS(init, seccomp_init);
  ASSAY_LOADED_AS(release, seccomp_release);
  ASSAY_LOADED_AS(rule_add_array, seccomp_rule_add_array);
  ASSAY_LOADED_AS(syscall_resolve_name, seccomp_syscall_resolve_name);
};

// From Linux 5.19 on.
constexpr unsigned long wait_killably = 1UL << 5U;

void require_done(int result) {
  if (result < 0) throw_errno("make", "a seccomp filter", -result);
}

constexpr std::uint32_t within_page = 4095;

// Some releases of glibc do fstat() as newfstatat() of an empty path, and that is a third of all
// calls. A filter cannot read the path, but glibc's lies at the same place within its page in every
// process. This finds that place, with a filter that returns it as the error. 0 if there is none.
std::uint32_t place_of_empty_path() {
  return std::async(std::launch::async,
                    []() -> std::uint32_t {
                      auto code = std::to_array<sock_filter>({
                          {BPF_LD | BPF_W | BPF_ABS, 0, 0, offsetof(seccomp_data, nr)},
                          {BPF_JMP | BPF_JEQ | BPF_K, 1, 0, SYS_newfstatat},
                          {BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW},
                          {BPF_LD | BPF_W | BPF_ABS, 0, 0, offsetof(seccomp_data, args[1])},
                          {BPF_ALU | BPF_AND | BPF_K, 0, 0, within_page},
                          {BPF_ALU | BPF_OR | BPF_K, 0, 0, SECCOMP_RET_ERRNO},
                          {BPF_RET | BPF_A, 0, 0, 0},
                      });
                      const sock_fprog program{code.size(), code.data()};
                      struct stat status{};
                      const bool is_told =
                          prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
                          prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0 &&
                          fstat(STDIN_FILENO, &status) != 0;
                      return is_told ? errno : 0;
                    })
      .get();
}

// The filter of a container or a service may refuse these calls, or kill whoever makes one.
void require_own_calls() {
  if (prctl(PR_GET_SECCOMP) == 0) return;
  const pid_t child = fork();
  if (child == 0) {
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    std::uint32_t action = SECCOMP_RET_USER_NOTIF;
    syscall(SYS_pidfd_getfd, -1, 0, 0);
    const bool works = syscall(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0, &action) == 0 &&
                       process_vm_readv(getpid(), nullptr, 0, nullptr, 0, 0) == 0;
    _exit(works ? 0 : 1);
  }
  if (int status = 0; child < 0 || waitpid(child, &status, 0) < 0 || status != 0)
    throw Error("a filter of the system's forbids seccomp or process_vm_readv");
}

// A call is watched if it meets any of these.
std::vector<scmp_arg_cmp> unlike_fstat(std::uint32_t place) {
  std::vector<scmp_arg_cmp> comparisons{{3, SCMP_CMP_NE, AT_EMPTY_PATH, 0}};
  for (std::uint32_t bit = 1; bit < within_page; bit *= 2)
    comparisons.push_back({1, SCMP_CMP_MASKED_EQ, bit, ~place & bit});
  return comparisons;
}

scmp_arg_cmp comparison_for(const CallCondition& condition) {
  using Check = CallCondition::Check;
  if (condition.check == Check::is_not_zero) return {condition.argument, SCMP_CMP_NE, 0, 0};
  const std::uint64_t mask = condition.check == Check::equals ? UINT32_MAX : condition.value;
  return {condition.argument, SCMP_CMP_MASKED_EQ, mask, condition.value};
}

}  // namespace

const CallFilter& CallFilter::instance() {
  static const std::shared_future<CallFilter> made =
      std::async(std::launch::deferred, [] { return CallFilter(); });
  return made.get();  // which throws the same error each time
}

CallFilter::CallFilter() : calls_(last_unnamed_call + 1) {
  // Before that, a listener cannot let a call go on.
  if (utsname system{}; uname(&system) != 0 || strverscmp(system.release, "5.5") < 0)
    throw Error("it needs Linux 5.5 or later");
  require_own_calls();
  const Libseccomp seccomp;
  architecture_ = seccomp.arch_native();

  const std::unique_ptr<void, void (*)(void*)> rules(seccomp.init(SCMP_ACT_ALLOW), seccomp.release);
  require_done(seccomp.attr_set(rules.get(), SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_NOTIFY));
  const auto watch = [&](int number, const WatchedCall* call) {
    if (number < 0 || call == nullptr) return;
    calls_.at(number) = call;
    const auto add_rule = [&](unsigned count, const scmp_arg_cmp& comparison) {
      require_done(
          seccomp.rule_add_array(rules.get(), SCMP_ACT_NOTIFY, number, count, &comparison));
    };
    const std::uint32_t place = number == SYS_newfstatat ? place_of_empty_path() : 0;
    if (place == 0)
      return add_rule(call->condition.check == CallCondition::Check::none ? 0 : 1,
                      comparison_for(call->condition));
    for (const scmp_arg_cmp& comparison : unlike_fstat(place)) add_rule(1, comparison);
  };
  for (const WatchedCall& call : watched_calls())
    watch(seccomp.syscall_resolve_name(call.name), &call);
  for (int number = first_unnamed_call; number <= last_unnamed_call; ++number)
    watch(number, unnamed_call(number));

  // libseccomp can install a filter too, but knows too few of the flags.
  Fd file(memfd_create("filter", MFD_CLOEXEC));
  require_done(seccomp.export_bpf(rules.get(), file.get()));
  const Content program(std::move(file), "the filter");
  code_.resize(program.size() / sizeof(sock_filter));
  program.read(0, {reinterpret_cast<char*>(code_.data()), code_.size() * sizeof(sock_filter)});
}

CallListener CallFilter::install() const {
  const sock_fprog program{static_cast<std::uint16_t>(code_.size()),
                           const_cast<sock_filter*>(code_.data())};
  CallListener listener;
  // Returns the error.
  const auto attempt = [&] {
    const unsigned long flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW |
                                (listener.waits_killably ? wait_killably : 0);
    listener.fd =
        Fd(static_cast<int>(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program)));
    return listener.fd ? 0 : errno;
  };
  int error = attempt();
  if (error == EINVAL) {
    listener.waits_killably = false;
    error = attempt();
  }
  // Only an administrator may have a filter over setuid programs.
  if (error == EACCES) {
    listener.loses_rights = prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0;
    error = attempt();
  }
  if (error != 0) throw_errno("install", "a seccomp listener", error);
  return listener;
}

const WatchedCall* CallFilter::call_of(const seccomp_data& data) const {
  const auto number = static_cast<std::size_t>(data.nr);
  return data.arch == architecture_ && number < calls_.size() ? calls_[number] : nullptr;
}

}  // namespace assay
