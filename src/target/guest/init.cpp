#include "target/guest/init.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <net/if.h>
#include <sys/ioctl.h>
#include <sys/klog.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include <cstring>

#include <sys/resource.h>
#include <system_error>
#include "sys/clock.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"
#include "target/guest/agent.hpp"
#include "target/guest/messages.hpp"

namespace assay {
namespace {

bool try_mount(const char* type, const std::string& place, const char* options = nullptr) {
  return mount(type, place.c_str(), type, 0, options) == 0;
}

[[noreturn]] void throw_lack(std::string_view what, std::string_view options) {
  throw Error(fmt::format(
      "it lacks {} ({}); if it has modules, name their folder with --vm-modules", what, options));
}

// An oops kills the process that loads the module. The messages then fail the boot's own test.
void load(const BootPlan::Module& module, const Fd& file, KernelLog& log, std::string& messages) {
  const pid_t loader = vfork();  // NOLINT(bugprone-unsafe-functions)
  if (loader == 0)
    _exit(syscall(SYS_finit_module, file.get(), module.parameters.c_str(), 0) == 0 ? 0 : errno);
  int status = 0;
  if (loader < 0 || waitpid(loader, &status, 0) < 0) throw_errno("load the module", module.name);
  const int error = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
  const std::string words = log.new_messages();
  messages += words;
  if (error == 0 || error == EEXIST) return;
  throw Error(fmt::format(
      "cannot load the module {}: {}{}", module.name,
      error == ENOEXEC ? "it is not of this kernel" : std::generic_category().message(error),
      words.empty() ? "" : fmt::format(" ({})", last_line(words))));
}

// The host names it a moment after the driver has found it.
Fd open_port() {
  constexpr double longest_wait = 20;
  const std::string ports = "/sys/class/virtio-ports";
  if (!is_folder(ports)) throw_lack("virtio's serial ports", "CONFIG_VIRTIO_CONSOLE");
  for (const double start = run_time(); run_time() < start + longest_wait; sleep_seconds(0.005)) {
    for (const FolderEntry& port : list_folder(ports)) {
      if (trim(text_if_readable(fmt::format("{}/{}/name", ports, port.name))) != guest_port)
        continue;
      if (Fd file(open(join("/dev", port.name).c_str(), O_RDWR | O_CLOEXEC)); file) return file;
    }
  }
  throw_lack("virtio's serial ports", "CONFIG_VIRTIO_CONSOLE");
}

void enter_home() {
  if (mount("home", "/home", "9p", MS_RDONLY,
            "trans=virtio,version=9p2000.L,cache=loose,msize=512000,access=any") != 0)
    throw_lack("9P over virtio, through which it sees this machine's files",
               "CONFIG_9P_FS, CONFIG_NET_9P_VIRTIO, CONFIG_VIRTIO_PCI");
  if (!try_mount("tmpfs", "/changes", "mode=755")) throw_lack("tmpfs", "CONFIG_TMPFS");
  for (const char* folder : {"/changes/upper", "/changes/work"}) make_folders(folder);
  if (!try_mount("overlay", "/new",
                 "lowerdir=/home,upperdir=/changes/upper,workdir=/changes/work,redirect_dir=on"))
    throw_lack("overlayfs", "CONFIG_OVERLAY_FS");
  for (const std::string folder : {"/dev", "/proc", "/sys"}) {
    if (mount(folder.c_str(), ("/new" + folder).c_str(), nullptr, MS_MOVE, nullptr) != 0)
      throw_errno("mount", folder);
  }
  // The kernel shares this process's root, and so finds modprobe and firmware. With only chroot, no
  // test could make a user namespace.
  if (chdir("/new") != 0 || mount(".", "/", nullptr, MS_MOVE, nullptr) != 0 || chroot(".") != 0 ||
      chdir("/") != 0)
    throw_errno("enter", "the new root");
}

// Whatever of this a kernel lacks, its tests do without.
void furnish(const BootPlan& plan) {
  for (const char* folder : {"/dev/pts", "/dev/shm"}) make_folders(folder);
  try_mount("devpts", "/dev/pts", "mode=620,ptmxmode=666");
  try_mount("tmpfs", "/dev/shm");
  try_mount("debugfs", "/sys/kernel/debug");
  try_mount("tracefs", "/sys/kernel/tracing");
  for (const auto& [name, target] :
       NamedTexts{{"fd", ""}, {"stdin", "/0"}, {"stdout", "/1"}, {"stderr", "/2"}})
    std::ignore = symlink(("/proc/self/fd" + target).c_str(), join("/dev", name).c_str());

  const Fd network(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  ifreq loopback{};
  std::string_view("lo").copy(loopback.ifr_name, IFNAMSIZ);
  loopback.ifr_flags = IFF_UP;
  ioctl(network.get(), SIOCSIFFLAGS, &loopback);
  std::ignore = sethostname("localhost", std::strlen("localhost"));

  if (!plan.modules_folder.empty()) {
    utsname system{};
    uname(&system);
    const std::string place = join("/lib/modules", system.release);
    make_folders(place);
    mount(plan.modules_folder.c_str(), place.c_str(), nullptr, MS_BIND, nullptr);
  }
  const rlimit files{plan.open_files, plan.open_files};
  setrlimit(RLIMIT_NOFILE, &files);
  clearenv();
  for (const std::string& entry : plan.environment) {
    const std::size_t equals = entry.find('=');
    if (equals != std::string::npos)
      setenv(entry.substr(0, equals).c_str(), entry.substr(equals + 1).c_str(), 1);
  }
}

void prepare_and_serve() {
  const BootPlan plan = decode_boot_plan(read_file("/plan"));
  if (!try_mount("devtmpfs", "/dev")) throw_lack("devtmpfs", "CONFIG_DEVTMPFS");
  if (!try_mount("proc", "/proc") || !try_mount("sysfs", "/sys"))
    throw_lack("/proc or /sys", "CONFIG_PROC_FS, CONFIG_SYSFS");
  KernelLog log(KernelLog::From::boot);
  std::string messages = log.new_messages();
  std::vector<Fd> files;
  files.reserve(plan.modules.size());
  for (const BootPlan::Module& module : plan.modules)
    files.push_back(open_to_read(join("/modules", module.name)));
  const auto load_all = [&](bool early) {
    for (std::size_t i = 0; i < files.size(); ++i) {
      if (plan.modules[i].is_early == early) load(plan.modules[i], files[i], log, messages);
    }
  };
  load_all(true);
  enter_home();
  furnish(plan);
  constexpr int set_console_level = 8;
  klogctl(set_console_level, nullptr, 7);
  load_all(false);
  files.clear();
  Fd port = open_port();
  // Only a child can die without a panic that would hide the reason.
  const pid_t agent = fork();
  if (agent < 0) throw_errno("start", "a process");
  if (agent == 0) {
    start_in(plan.start_folder);
    serve_in_guest(std::move(port), std::move(log), messages);
  }
  int status = 0;
  for (pid_t ended = 0; ended != agent && (ended >= 0 || errno == EINTR);) ended = wait(&status);
  if (status != 0) throw Error("assay's agent in the guest " + ending_text(ending_of(status)));
}

void complain(std::string_view reason) {
  write_all(STDERR_FILENO,
            fmt::format("\n{}{}\n", guest_complaint, replace_all(reason, "\n", " ")));
  tcdrain(STDERR_FILENO);
}

}  // namespace

int be_guest() {
  if (getpid() != 1 || !is_file("/plan"))
    throw Error(fmt::format("{} is for assay's own use", guest_flag));
  try {
    prepare_and_serve();
  } catch (const std::exception& error) {
    complain(error.what());
  }
  return reboot(RB_AUTOBOOT);  // which ends QEMU
}

}  // namespace assay
