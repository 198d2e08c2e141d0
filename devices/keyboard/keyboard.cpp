// The stubs of KEYBOARD.GRA.
#include <poll.h>

#include <array>
#include <cctype>
#include <chrono>

#include "keyboard/input_device.hpp"
#include "support/handles.hpp"

using namespace devices;

namespace {

Handles<InputDevice> keyboards("KBDHANDLE");

// By the kernel's name, with or without its prefix: "KEY_A" or "a", "LED_CAPSL" or "capsl".
unsigned code_of(const Kwd_List& param, const InputDevice& keyboard, unsigned type) {
  const std::string keyword = type == EV_KEY ? "KEY" : "LED";
  std::string name = param[keyword].str();
  for (char& c : name) c = static_cast<char>(std::toupper(c));
  const std::array spellings{name, keyword + "_" + name};
  for (const std::string& whole : spellings) {
    if (const int code = libevdev_event_code_from_name(type, whole.c_str()); code >= 0) return code;
  }
  fail(keyboard.file().path(), "no " + keyword + " is called " + name, EINVAL);
}

unsigned led_of(const Kwd_List& param, const InputDevice& keyboard) {
  const unsigned led = code_of(param, keyboard, EV_LED);
  if (libevdev_has_event_code(keyboard.evdev(), EV_LED, led) == 0)
    fail(keyboard.file().path(), "it has no such LED", EINVAL);
  return led;
}

int count_codes(const InputDevice& keyboard, unsigned type) {
  int count = 0;
  for (int code = libevdev_event_type_get_max(type); code >= 0; --code)
    count += libevdev_has_event_code(keyboard.evdev(), type, code);
  return count;
}

std::string event_text(const input_event& event) {
  const char* name = libevdev_event_code_get_name(EV_KEY, event.code);
  const char* action = event.value == 0 ? " up" : event.value == 1 ? " down" : " repeat";
  return (name != nullptr ? name : std::to_string(event.code)) + action;
}

input_event next_key(const InputDevice& keyboard, double seconds, bool repeats) {
  using std::chrono::steady_clock;
  const auto start = steady_clock::now();
  while (true) {
    input_event event{};
    const int result = libevdev_next_event(keyboard.evdev(), LIBEVDEV_READ_FLAG_NORMAL, &event);
    if (result == LIBEVDEV_READ_STATUS_SYNC)
      fail(keyboard.file().path(), "events were lost", EOVERFLOW);
    if (result == 0 && event.type == EV_KEY && (repeats || event.value != 2)) return event;
    if (result == 0) continue;
    if (result != -EAGAIN) keyboard.check(result, "cannot read it");
    if (!(std::chrono::duration<double>(steady_clock::now() - start).count() < seconds))
      fail(keyboard.file().path(), "no key came", ETIMEDOUT);
    pollfd input{keyboard.file().fd(), POLLIN};
    poll(&input, 1, 10);
  }
}

APIRET with_keyboard(Kwd_List& param, std::initializer_list<const char*> outputs,
                     const std::function<void(const InputDevice&)>& work) {
  return attempt(param, outputs, [&] { work(*keyboards.of(param)); });
}

APIRET send_key(Kwd_List& param, int value) {
  return with_keyboard(param, {}, [&](const InputDevice& keyboard) {
    keyboard.inject(code_of(param, keyboard, EV_KEY), value);
  });
}

APIRET set_grab(Kwd_List& param, libevdev_grab_mode mode) {
  return with_keyboard(param, {}, [&](const InputDevice& keyboard) {
    keyboard.check(libevdev_grab(keyboard.to_change(), mode), "cannot change the grab");
  });
}

}  // namespace

APIRET _export KBD_OPEN(Kwd_List& param) {
  return attempt(param, {"KBDHANDLE"}, [&] {
    const std::string device = device_of(param);
    keyboards.add(param, std::make_shared<InputDevice>(device, opens_to_write(param, device)));
  });
}

APIRET _export KBD_CREATE(Kwd_List& param) {
  return attempt(param, {"KBDHANDLE", "NODE"}, [&] {
    require_permission(param, device_of(param));
    const auto keyboard = std::make_shared<InputDevice>(device_of(param));
    param.set("NODE", keyboard->file().path());
    keyboards.add(param, keyboard);
  });
}

APIRET _export KBD_CLOSE(Kwd_List& param) { return keyboards.close(param); }

APIRET _export CAPABILITIES(Kwd_List& param) {
  return with_keyboard(param, {"NAME", "KEYS", "LEDS"}, [&](const InputDevice& keyboard) {
    param.set("NAME", libevdev_get_name(keyboard.evdev()));
    param.set("KEYS", count_codes(keyboard, EV_KEY));
    param.set("LEDS", count_codes(keyboard, EV_LED));
    param.set("CAN_REPEAT", libevdev_has_event_type(keyboard.evdev(), EV_REP));
  });
}

APIRET _export HAS_KEY(Kwd_List& param) {
  return with_keyboard(param, {"PRESENT"}, [&](const InputDevice& keyboard) {
    param.set("PRESENT",
              libevdev_has_event_code(keyboard.evdev(), EV_KEY, code_of(param, keyboard, EV_KEY)));
  });
}

APIRET _export GRAB(Kwd_List& param) { return set_grab(param, LIBEVDEV_GRAB); }
APIRET _export UNGRAB(Kwd_List& param) { return set_grab(param, LIBEVDEV_UNGRAB); }
APIRET _export PRESS(Kwd_List& param) { return send_key(param, 1); }
APIRET _export RELEASE(Kwd_List& param) { return send_key(param, 0); }

APIRET _export READ_KEY(Kwd_List& param) {
  return with_keyboard(param, {"EVENT"}, [&](const InputDevice& keyboard) {
    param.set("EVENT", event_text(next_key(keyboard, param.getDouble("SECONDS"),
                                           param.getInt("REPEATS") != 0)));
  });
}

APIRET _export GET_MODIFIERS(Kwd_List& param) {
  struct Modifier {
    const char* name;
    unsigned left;
    unsigned right;
  };
  return with_keyboard(param, {"MODIFIERS"}, [&](const InputDevice& keyboard) {
    std::string held;
    for (const Modifier& each : {Modifier{"CTRL", KEY_LEFTCTRL, KEY_RIGHTCTRL},
                                 {"ALT", KEY_LEFTALT, KEY_RIGHTALT},
                                 {"SHIFT", KEY_LEFTSHIFT, KEY_RIGHTSHIFT},
                                 {"META", KEY_LEFTMETA, KEY_RIGHTMETA}}) {
      if (keyboard.is_on(EV_KEY, each.left) || keyboard.is_on(EV_KEY, each.right))
        held.append(held.empty() ? "" : "+").append(each.name);
    }
    param.set("MODIFIERS", held.empty() ? "NONE" : held);
  });
}

APIRET _export SET_LED(Kwd_List& param) {
  return with_keyboard(param, {}, [&](const InputDevice& keyboard) {
    const libevdev_led_value light =
        param.getInt("LIGHT") != 0 ? LIBEVDEV_LED_ON : LIBEVDEV_LED_OFF;
    keyboard.check(
        libevdev_kernel_set_led_value(keyboard.to_change(), led_of(param, keyboard), light),
        "cannot set the LED");
  });
}

APIRET _export GET_LED(Kwd_List& param) {
  return with_keyboard(param, {"LIT"}, [&](const InputDevice& keyboard) {
    param.set("LIT", keyboard.is_on(EV_LED, led_of(param, keyboard)) ? 1 : 0);
  });
}

APIRET _export SET_REPEAT(Kwd_List& param) {
  return with_keyboard(param, {}, [&](const InputDevice& keyboard) {
    keyboard.to_change();
    const auto ms = [&](const char* keyword) {
      return static_cast<unsigned>(number_of(param, keyword, INT32_MAX));
    };
    std::array rate{ms("DELAY"), ms("PERIOD")};
    keyboard.file().control("cannot set the repeat rate", EVIOCSREP, rate.data());
  });
}

APIRET _export GET_REPEAT(Kwd_List& param) {
  return with_keyboard(param, {"DELAY", "PERIOD"}, [&](const InputDevice& keyboard) {
    std::array<unsigned, 2> rate{};
    keyboard.file().control("cannot get the repeat rate", EVIOCGREP, rate.data());
    param.set("DELAY", rate[0]);
    param.set("PERIOD", rate[1]);
  });
}
