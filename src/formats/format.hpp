// What a kind of test must provide. A format never prints: it returns values that reporters draw.
#pragma once

#include <stop_token>

#include "model/verdict.hpp"
#include "sys/content.hpp"

namespace assay {

// A file that discovery came across.
struct Sighting {
  std::string_view folder;
  std::string_view name;
  bool named = false;  // on the command line, and not just found in a folder
  // Whether the folder also holds this name.
  std::function<bool(std::string_view)> beside;
};

// Why a format takes a file to be its test. The strongest claim wins.
enum class Claim { none, last_resort, by_neighbour, by_extension };

// One execution of one test.
struct Attempt {
  std::string stem;  // this attempt's own path in the run's folder: add ".out" or the like
  std::string suite_tmp;
  EnvChanges env;  // from the runner: the display, say
  std::stop_token stop;
  bool keep_output = false;  // also of a test that passes
  // If set, the test gets the terminal's input, and this shows its output as it comes.
  Sink interactive;
};

enum class AcceptAs { reference, known_bug };

struct FileChange {
  std::string path;
  std::function<void(const Sink&)> write;  // if empty, the file is removed
};

// The output as it was judged: a daemon that the test started may have added to the file since.
inline Content output_of(const Recording& recording) {
  return Content::of_file(recording.output).first(recording.output_size);
}

// What must change on disk for a failed test's output to count as right.
struct Acceptance {
  std::vector<FileChange> changes;  // none if it already does
  Status status = Status::pass;     // of the test afterwards
  std::vector<std::string> warnings;
};

class Format {
 public:
  virtual ~Format() = default;

  virtual std::string_view name() const = 0;
  virtual Claim claim(const Sighting& file) const = 0;

  // If the file's name makes it a reference or the like, the name of the test that it serves,
  // which need not exist. `variants` are those that the user has named anywhere.
  virtual std::string_view owner_of(const Sighting& /*file*/,
                                    std::span<const std::string> /*variants*/) const {
    return {};
  }

  // Called from many threads. An Error fails the test with the cause `setup`.
  virtual Verdict run(const Test& test, const Attempt& attempt) const = 0;

  // Only plans; called for a result that can_accept(). An Error is the reason for a refusal.
  virtual Acceptance accept(const Result& /*result*/, AcceptAs /*as*/) const {
    throw Error("this format has no references");
  }
};

}  // namespace assay
