// Another machine, as long as one login or one boot lasts. It runs processes, and judges nothing.
#pragma once

#include <exception>

#include "model/verdict.hpp"
#include "sys/kernel_log.hpp"
#include "sys/process.hpp"

namespace assay {

// Many errands name such a list, which is looked through only once.
using SharedPaths = std::shared_ptr<const Texts>;

// One process. All paths are those of home.
struct Errand {
  Command command;
  std::string run_folder;
  Texts roots;     // what lies in these folders has a copy on a bare target
  Texts left_out;  // never copied
  Texts places;    // folders that must exist there, and that stay
  std::vector<SharedPaths> shared_inputs;

  // A file can seek, and a daemon can keep it open. But what a process erases there is lost.
  enum class Output { pipes, appended_files, files };
  Output output = Output::pipes;
  std::string out_name;  // if given, a path that is to lead to its standard output

  Texts source_places;  // if not empty, a guest looks into a hang
  std::function<void(std::vector<Difference>)> on_hang;
};

// The machine, or the way to it, has failed. It is no Error, so that no format makes a verdict of
// it.
struct TargetLost : std::exception {
  TargetLost(Cause its_cause, std::string its_message, std::string its_console = {})
      : cause(its_cause), message(std::move(its_message)), console(std::move(its_console)) {}
  const char* what() const noexcept override { return message.c_str(); }

  Cause cause;
  std::string message;
  std::string console;  // its last lines; may be empty
};

// Any thread may call it. Each function may throw TargetLost, and all do so from then on.
class Target {
 public:
  Target() = default;
  Target(const Target&) = delete;
  Target& operator=(const Target&) = delete;
  virtual ~Target() = default;

  // As far as is known.
  virtual bool is_lost() = 0;

  // How many processes it runs at once.
  virtual std::size_t slots() const = 0;

  // Copies what the process needs, runs it, and brings back its outputs. Throws Error if it cannot
  // start, or if its output could not be kept.
  virtual Ending run(const Errand& errand, const Streams& streams, const Limits& limits) = 0;

  // Removes the `folders` of the errand's Exchange, sooner or later. It never throws.
  virtual void discard(const Errand& errand) = 0;

  // A guest's first news are those of its boot. Elsewhere, the first call only starts the watch.
  virtual KernelNews kernel_news() = 0;
};

// Says when a process on a target is to be ended.
class LimitWatch {
 public:
  explicit LimitWatch(const Limits& limits);

  std::optional<Ending::Kind> passed_limit(std::uint64_t output_size);

 private:
  const Limits& limits_;
  double deadline_;
};

}  // namespace assay
