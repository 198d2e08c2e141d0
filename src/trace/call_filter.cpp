#include "trace/call_filter.hpp"

#include <seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <cstring>
#include <memory>

#include "model/diagnostic.hpp"
#include "sys/content.hpp"
#include "sys/library.hpp"

namespace assay {
namespace {

// NOLINTBEGIN(bugprone-macro-parentheses): it names a member
#define ASSAY_SECCOMP_FUNCTION(name) \
  decltype(&seccomp_##name) name = library.function<decltype(seccomp_##name)>("seccomp_" #name)
// NOLINTEND(bugprone-macro-parentheses)

struct Libseccomp {
  Library library{"libseccomp.so.2"};
  ASSAY_SECCOMP_FUNCTION(arch_native);
  ASSAY_SECCOMP_FUNCTION(attr_set);
  ASSAY_SECCOMP_FUNCTION(export_bpf);
  ASSAY_SECCOMP_FUNCTION(init);
  ASSAY_SECCOMP_FUNCTION(release);
  ASSAY_SECCOMP_FUNCTION(rule_add_array);
  ASSAY_SECCOMP_FUNCTION(syscall_resolve_name);
};

// From Linux 5.19 on.
constexpr unsigned long wait_killably = 1UL << 5U;

void require_done(int result) {
  if (result < 0) throw_errno("make", "a seccomp filter", -result);
}

scmp_arg_cmp comparison_for(const CallCondition& condition) {
  using Check = CallCondition::Check;
  if (condition.check == Check::is_not_zero) return {condition.argument, SCMP_CMP_NE, 0, 0};
  const std::uint64_t mask = condition.check == Check::equals ? UINT32_MAX : condition.value;
  return {condition.argument, SCMP_CMP_MASKED_EQ, mask, condition.value};
}

}  // namespace

const CallFilter& CallFilter::instance() {
  static const CallFilter filter;
  return filter;
}

CallFilter::CallFilter() : calls_(last_unnamed_call + 1) {
  // Before that, a listener cannot let a call go on.
  if (utsname system{}; uname(&system) != 0 || strverscmp(system.release, "5.5") < 0)
    throw Error("it needs Linux 5.5 or later");
  const Libseccomp seccomp;
  architecture_ = seccomp.arch_native();
  if (architecture_ != SCMP_ARCH_X86_64 && architecture_ != SCMP_ARCH_AARCH64)
    throw Error("it works only on x86-64 and arm64");
  const std::unique_ptr<void, void (*)(void*)> rules(seccomp.init(SCMP_ACT_ALLOW), seccomp.release);
  require_done(seccomp.attr_set(rules.get(), SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_NOTIFY));
  const auto watch = [&](int number, const WatchedCall* call) {
    if (number < 0 || call == nullptr) return;
    calls_.at(number) = call;
    const scmp_arg_cmp comparison = comparison_for(call->condition);
    const unsigned count = call->condition.check == CallCondition::Check::none ? 0 : 1;
    require_done(seccomp.rule_add_array(rules.get(), SCMP_ACT_NOTIFY, number, count, &comparison));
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
