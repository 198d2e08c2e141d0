#include "trace/calls.hpp"

#include <sys/prctl.h>
#include <sys/socket.h>

#include <array>

namespace assay {
namespace {

namespace call_table {

using Check = CallCondition::Check;
using enum CallKind;

constexpr WatchedCall plain(const char* name, CallKind kind, int extra = 0) {
  return {.name = name, .kind = kind, .extra = extra};
}

constexpr WatchedCall at(const char* name, CallKind kind, int extra = 0) {
  return {.name = name, .kind = kind, .path = 1, .extra = extra, .has_folder = true};
}

constexpr WatchedCall on_link(WatchedCall call) {
  call.follows = false;
  return call;
}

constexpr WatchedCall other(const char* name, CallKind kind, std::string_view deed,
                            CallCondition condition = {}) {
  return {.name = name, .kind = kind, .deed = deed, .condition = condition};
}

constexpr std::string_view mounts = "changed the mounts or the root folder";
constexpr std::string_view changes_kernel = "used the kernel's own state";
constexpr std::string_view shares_memory =
    "used memory, a queue or a semaphore that any process can reach";
constexpr std::string_view uses_seccomp = "used seccomp";
constexpr CallCondition has_key{Check::is_not_zero, 0};

constexpr auto calls = std::to_array<WatchedCall>({
    plain("stat", look),
    plain("lstat", look),
    plain("access", look),
    plain("readlink", look),
    plain("statfs", look),
    plain("chdir", look),
    plain("getxattr", look),
    plain("lgetxattr", look),
    plain("listxattr", look),
    plain("llistxattr", look),
    at("newfstatat", look),
    at("statx", look),
    at("faccessat", look),
    at("faccessat2", look),
    at("readlinkat", look),
    at("name_to_handle_at", look),
    {.name = "inotify_add_watch", .kind = look, .path = 1},
    plain("open", open, 1),
    at("openat", open, 2),
    at("openat2", open_how, 2),
    plain("creat", creat),
    plain("execve", execute),
    at("execveat", execute),
    plain("getdents", list),
    plain("getdents64", list),
    plain("mkdir", make),
    at("mkdirat", make),
    plain("mknod", make),
    at("mknodat", make),
    {.name = "symlink", .kind = make, .path = 1},
    {.name = "symlinkat", .kind = make, .path = 2, .has_folder = true},
    plain("unlink", remove),
    at("unlinkat", remove),
    plain("rmdir", remove),
    plain("truncate", modify),
    plain("chmod", modify),
    at("fchmodat", modify),
    plain("chown", modify),
    on_link(plain("lchown", modify)),
    at("fchownat", modify),
    plain("utime", modify),
    plain("utimes", modify),
    at("futimesat", modify),
    at("utimensat", modify),
    plain("setxattr", modify),
    on_link(plain("lsetxattr", modify)),
    plain("removexattr", modify),
    on_link(plain("lremovexattr", modify)),
    plain("link", link, 1),
    at("linkat", link, 3),
    plain("rename", rename, 1),
    at("renameat", rename, 3),
    at("renameat2", rename, 3),
    plain("socket", socket),
    plain("bind", bind, 1),
    plain("listen", listen),
    plain("connect", connect, 1),
    {.name = "sendto", .kind = connect, .extra = 4, .condition = {Check::is_not_zero, 4}},
    other("sendmsg", unseen, "used the network", {Check::has_bits, 2, MSG_FASTOPEN}),
    other("io_uring_setup", unseen, "used io_uring"),
    other("open_by_handle_at", unseen, "opened a file without a path"),
    other("pidfd_getfd", unseen, "opened a file without a path"),
    other("shmget", unseen, shares_memory, has_key),
    other("semget", unseen, shares_memory, has_key),
    other("msgget", unseen, shares_memory, has_key),
    other("mq_open", unseen, shares_memory),
    other("bpf", unseen, changes_kernel),
    other("perf_event_open", unseen, changes_kernel),
    other("init_module", unseen, changes_kernel),
    other("finit_module", unseen, changes_kernel),
    other("delete_module", unseen, changes_kernel),
    other("syslog", unseen, changes_kernel),
    other("add_key", unseen, changes_kernel),
    other("request_key", unseen, changes_kernel),
    other("keyctl", unseen, changes_kernel),
    other("fanotify_init", unseen, changes_kernel),
    other("swapon", unseen, changes_kernel),
    other("quotactl", unseen, changes_kernel),
    other("acct", unseen, changes_kernel),
    other("ioperm", unseen, changes_kernel),
    other("iopl", unseen, changes_kernel),
    other("mount", remount, mounts),
    other("umount2", remount, mounts),
    other("open_tree", remount, mounts),
    other("move_mount", remount, mounts),
    other("fsopen", remount, mounts),
    other("fspick", remount, mounts),
    other("chroot", remount, mounts),
    other("pivot_root", remount, mounts),
    other("setns", remount, mounts),
    other("seccomp", confine, uses_seccomp),
    other("prctl", confine, uses_seccomp, {Check::equals, 0, PR_SET_SECCOMP}),
    other("prctl", confine, uses_seccomp, {Check::equals, 0, PR_GET_SECCOMP}),
    other("prctl", confine, uses_seccomp, {Check::equals, 0, PR_GET_NO_NEW_PRIVS}),
});

}  // namespace call_table

}  // namespace

std::span<const WatchedCall> watched_calls() { return call_table::calls; }

const WatchedCall* unnamed_call(int number) {
  static constexpr WatchedCall looks = call_table::at(nullptr, CallKind::look);
  static constexpr WatchedCall modifies = call_table::at(nullptr, CallKind::modify);
  static constexpr WatchedCall unknown =
      call_table::other(nullptr, CallKind::unseen, "made a system call that assay does not know");
  switch (number) {
    case 453:                    // map_shadow_stack
    case 454:                    // futex_wake
    case 455:                    // futex_wait
    case 456:                    // futex_requeue
    case 462: return nullptr;    // mseal
    case 464:                    // getxattrat
    case 465: return &looks;     // listxattrat
    case 452:                    // fchmodat2
    case 463:                    // setxattrat
    case 466: return &modifies;  // removexattrat
    default: return &unknown;
  }
}

}  // namespace assay
