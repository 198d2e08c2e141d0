#include "target/guest/qemu.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include "settings/target_keys.hpp"
#include "sys/machine.hpp"
#include "sys/path.hpp"
#include "target/guest/initramfs.hpp"
#include "target/guest/kernel_image.hpp"
#include "target/guest/messages.hpp"

namespace assay {
namespace {

KernelImage usable_image(const std::string& kernel) {
  KernelImage image = kernel_image_at(kernel);
  if (!image.is_known) throw Error("it is no kernel image");
  if (!image.machine.empty() && image.machine != own_architecture()) {
    throw Error(
        fmt::format("it is for {}, and a guest runs this machine's programs, which are for {}; "
                    "boot it yourself, and use --target or --target-command",
                    image.machine, own_architecture()));
  }
  return image;
}

// Some cloud machines have a KVM without the processor's help, in which only special kernels boot.
bool may_use_kvm() {
  const std::string processors =
      own_architecture() == "x86_64" ? text_if_readable("/proc/cpuinfo") : " vmx";
  return (contains(processors, " vmx") || contains(processors, " svm")) &&
         access("/dev/kvm", R_OK | W_OK) == 0;
}

// A panic ends QEMU. The console is slow, so the agent makes it talkative only after the boot.
std::string kernel_line(const GuestPlan& plan) {
  return fmt::format(
      "console={} quiet panic=-1 no_timer_check log_buf_len=4M printk.devkmsg=on {} {}",
      own_architecture() == "aarch64" ? "ttyAMA0" : "ttyS0", fmt::join(plan.kernel_arguments, " "),
      init_arguments());
}

}  // namespace

Qemu::Qemu(const GuestPlan& plan) {
  const KernelImage image = usable_image(plan.kernel);
  write_initramfs(plan, image.release, initramfs_.fd());
  Command command{{plan.qemu.empty() ? "qemu-system-" + own_architecture() : plan.qemu},
                  plan.folder};
  const auto add = [&](const Texts& words) {
    command.argv.insert(command.argv.end(), words.begin(), words.end());
  };
  add({"-nodefaults", "-no-user-config", "-display", "none", "-no-reboot", "-cpu", "max", "-m",
       fmt::format("{}K", plan.memory / kibibyte), "-smp", std::to_string(plan.cpus)});
  if (own_architecture() != "x86_64") add({"-machine", "virt"});
  add({"-kernel", plan.kernel, "-initrd", initramfs_.path(), "-append", kernel_line(plan)});
  add({"-serial", "file:" + console_.path(), "-chardev", "stdio,id=assay,signal=off", "-device",
       "virtio-serial-pci", "-device",
       fmt::format("virtserialport,chardev=assay,name={}", guest_port)});
  add({"-fsdev", "local,id=home,path=/,security_model=none,readonly=on,multidevs=remap", "-device",
       "virtio-9p-pci,fsdev=home,mount_tag=home"});
  for (const std::string& disk : plan.disks) add({"-drive", drive_for(disk)});
  add(plan.qemu_arguments);
  // QEMU takes the first that works.
  if (may_use_kvm()) add({"-accel", "kvm"});
  // With a thread for each processor, QEMU 7 may run stale code after the kernel has patched
  // itself.
  add({"-accel", "tcg,thread=single"});
  if (find_program(command).empty())
    throw Error(fmt::format("{} is not on PATH; install QEMU", command.argv.front()));
  link_.emplace(command);
}

// An image never changes: what the guest writes is dropped.
std::string Qemu::drive_for(const std::string& disk) {
  if (const std::optional<std::uint64_t> size = parse_size(disk)) {
    const NamelessFile& file = disks_.emplace_back();
    if (ftruncate(file.fd().get(), static_cast<off_t>(*size)) != 0)
      throw_errno("make", "a scratch disk");
    return fmt::format("if=virtio,format=raw,cache=unsafe,file={}", file.path());
  }
  const bool is_qcow = Content::of_file(disk).read(0, 4) == "QFI\xfb";
  return fmt::format("if=virtio,format={},snapshot=on,file={}", is_qcow ? "qcow2" : "raw",
                     replace_all(disk, ",", ",,"));
}

std::string Qemu::console_from(std::uint64_t offset) const {
  const Content console = Content::of_file(console_.path());
  offset = std::max(offset, console.size() - std::min(console.size(), mebibyte));
  return replace_all(console.read(offset, console.size() - offset), "\r", "");
}

}  // namespace assay
