#include "keyboard/input_device.hpp"

#include <linux/major.h>
#include <sys/sysmacros.h>

#include <array>
#include <climits>

namespace devices {
namespace {

constexpr unsigned uinput_minor = 223;

}  // namespace

InputDevice::InputDevice(const std::string& path, bool writes) : writes_(writes) {
  const struct stat node = status_of(path);
  if (!S_ISCHR(node.st_mode) || major(node.st_rdev) != INPUT_MAJOR)
    fail(path, "it is no event device", ENOTTY);
  open_node(path);
  if (!writes) return;
  check(libevdev_grab(evdev(), LIBEVDEV_GRAB), "another program has grabbed it");
  check(libevdev_grab(evdev(), LIBEVDEV_UNGRAB), "cannot let go of it");
}

InputDevice::InputDevice(const std::string& uinput) : writes_(true) {
  const struct stat node = status_of(uinput);
  if (!S_ISCHR(node.st_mode) || node.st_rdev != makedev(MISC_MAJOR, uinput_minor))
    fail(uinput, "it is not uinput", ENOTTY);
  uinput_file_.emplace(uinput, O_RDWR);
  const decltype(evdev_) model(libevdev_new(), libevdev_free);
  libevdev_set_name(model.get(), "assay keyboard");
  // Those of a PC keyboard, but not SysRq, on which the kernel itself acts.
  for (unsigned key = KEY_ESC; key <= KEY_COMPOSE; ++key) {
    if (key != KEY_SYSRQ && key != KEY_POWER)
      libevdev_enable_event_code(model.get(), EV_KEY, key, nullptr);
  }
  for (const unsigned led : {LED_NUML, LED_CAPSL, LED_SCROLLL})
    libevdev_enable_event_code(model.get(), EV_LED, led, nullptr);
  libevdev_enable_event_type(model.get(), EV_REP);
  libevdev_uinput* made = nullptr;
  if (const int result = libevdev_uinput_create_from_device(model.get(), uinput_file_->fd(), &made);
      result < 0)
    fail(uinput, "cannot make a keyboard", -result);
  uinput_.reset(made);
  const char* path = libevdev_uinput_get_devnode(made);
  if (path == nullptr) fail(uinput, "the new keyboard has no event device", ENODEV);
  open_node(path);
  check(libevdev_grab(evdev(), LIBEVDEV_GRAB), "cannot grab it");
}

void InputDevice::open_node(const std::string& path) {
  file_.emplace(path, (writes_ ? O_RDWR : O_RDONLY) | O_NONBLOCK);
  check(libevdev_set_fd(evdev(), file_->fd()), "it is no event device");
}

libevdev* InputDevice::to_change() const {
  require_writing(writes_, file_->path());
  return evdev();
}

void InputDevice::check(int result, const char* what) const {
  if (result < 0) fail(file_->path(), what, -result);
}

void InputDevice::inject(unsigned key, int value) const {
  // The kernel would drop it without a word.
  if (libevdev_has_event_code(to_change(), EV_KEY, key) == 0)
    fail(file_->path(), "it has no such key", EINVAL);
  const std::array<input_event, 2> events{
      {{.type = EV_KEY, .code = static_cast<std::uint16_t>(key), .value = value},
       {.type = EV_SYN, .code = SYN_REPORT}}};
  if (write((uinput_ ? uinput_file_ : file_)->fd(), events.data(), sizeof events) < 0)
    fail(file_->path(), "cannot inject the key");
}

// Asking through this descriptor would drop the events of that type which wait in it.
bool InputDevice::is_on(unsigned type, unsigned code) const {
  std::array<unsigned long, KEY_CNT / LONG_BIT> bits{};
  File(file_->path(), O_RDONLY | O_NONBLOCK)
      .control("cannot get its state",
               type == EV_KEY ? EVIOCGKEY(sizeof bits) : EVIOCGLED(sizeof bits), bits.data());
  return (bits.at(code / LONG_BIT) >> (code % LONG_BIT) & 1U) != 0;
}

}  // namespace devices
