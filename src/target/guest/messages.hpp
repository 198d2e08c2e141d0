// What passes between assay and its agent in a guest. Each message is a frame: a Topic, and a body.
#pragma once

#include "model/frames.hpp"
#include "target/target.hpp"

namespace assay {

// The flag that makes assay a guest's first process.
inline constexpr std::string_view guest_flag = "--be-guest";
inline constexpr std::string_view guest_port = "assay";
// On the console, it starts the agent's reason for giving up.
inline constexpr std::string_view guest_complaint = "assay in the guest: ";

enum class Topic : char {
  // To the guest.
  job = 'J',
  stop = 'S',    // the body is "late" if the time is up
  answer = 'A',  // to expects_more: "yes" or nothing
  look = 'L',    // for the kernel's taints, and its last messages
  // From the guest.
  hello = 'h',
  out = 'o',
  err = 'e',
  // The number of an output, the path within that, a null byte, and more of its content. With none,
  // it starts anew.
  file = 'f',
  kernel = 'k',
  taints = 't',
  pulse = 'p',
  expects_more = '?',
  ended = 'x',
  error = '!',
};

std::string guest_frame(Topic topic, std::string_view body = {});

// It is in the initramfs, as /plan.
struct BootPlan {
  struct Module {
    std::string name;  // its file is /modules/NAME
    std::string parameters;
    bool is_early = false;  // home's files need it
  };

  std::vector<Module> modules;
  std::string modules_folder;
  // As assay has them at home.
  Texts environment;
  std::string start_folder;
  std::uint64_t open_files = 0;
};

struct GuestJob {
  Errand errand;
  std::optional<std::string> input;
  bool has_err = false;
  Limits limits;
  NamedTexts files;  // those of its inputs that the guest cannot see
  Texts discarded;   // folders of earlier jobs
};

struct GuestEnding {
  Ending ending;
  std::vector<Difference> hang;
};

std::string encode(const BootPlan& plan);
std::string encode(const GuestJob& job);
std::string encode(const GuestEnding& ended);

// They throw Error if the bytes are damaged.
BootPlan decode_boot_plan(std::string_view bytes);
GuestJob decode_guest_job(std::string_view bytes);
GuestEnding decode_guest_ending(std::string_view bytes);

}  // namespace assay
