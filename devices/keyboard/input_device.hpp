// An open event device, which may be one that the script made.
#pragma once

#include <libevdev/libevdev-uinput.h>
#include <libevdev/libevdev.h>

#include <memory>
#include <optional>

#include "support/file.hpp"

namespace devices {

class InputDevice {
 public:
  // Opens a real one. With `writes`, one that another program has grabbed is refused.
  InputDevice(const std::string& path, bool writes);
  // Makes a keyboard through uinput. It starts grabbed, so that its keys reach no one else.
  explicit InputDevice(const std::string& uinput);

  const File& file() const { return *file_; }
  libevdev* evdev() const { return evdev_.get(); }

  // The same, for a call that changes the device.
  libevdev* to_change() const;

  // libevdev returns 0, or a negated errno.
  void check(int result, const char* what) const;

  void inject(unsigned key, int value) const;

  // Whether a key is down or a LED lit, by the kernel's account and not by the events read so far.
  bool is_on(unsigned type, unsigned code) const;

 private:
  void open_node(const std::string& path);

  bool writes_;
  std::optional<File> uinput_file_;
  std::unique_ptr<libevdev_uinput, void (*)(libevdev_uinput*)> uinput_{nullptr,
                                                                       libevdev_uinput_destroy};
  std::optional<File> file_;
  std::unique_ptr<libevdev, void (*)(libevdev*)> evdev_{libevdev_new(), libevdev_free};
};

}  // namespace devices
