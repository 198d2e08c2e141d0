// What a kind of test must provide. A format never prints: it returns values that reporters draw.
#pragma once

#include <stop_token>

#include "formats/expectation.hpp"
#include "formats/inputs.hpp"
#include "model/verdict.hpp"
#include "settings/core_keys.hpp"
#include "sys/content.hpp"

namespace assay {

// A file that discovery came across.
struct FoundFile {
  std::string_view folder;
  std::string_view name;
  bool named = false;  // on the command line, and not just found in a folder
  // Whether the folder also holds this name.
  std::function<bool(std::string_view)> beside;
  bool globbed = false;  // a suite's glob names it
  Warn warn;             // may be empty
};

// Why a format takes a file to be its test. The strongest claim wins.
enum class Claim { none, last_resort, by_being_named, by_neighbour, by_extension };

class Views;

// What a machine holds for a whole run and shares out among the tests, such as a rack of boards.
class DevicePool {
 public:
  virtual ~DevicePool() = default;

  // How many of its units still work. Called from many threads.
  virtual std::size_t working() const = 0;
};

// Tests that name the same resource share one DevicePool. Such a test takes no CPU slot.
struct DeviceNeed {
  std::string resource;
  std::size_t count = 0;
};

// The machine on which tests run.
struct Host {
  std::string node;      // its name among the workers; empty in a local run
  bool is_first = true;  // it alone takes what all of them could reach
};

// One execution of one test. With an empty `stem` it is only described, and no folder is made.
struct Attempt {
  std::string stem;  // this attempt's own path in the run's folder: add ".out" or the like
  std::string tmp;
  std::string suite_tmp;
  EnvChanges env;  // from the runner: the display, say
  std::stop_token stop;
  bool keep_output = false;  // also of a test that passes
  // If set, the test gets the terminal's input, and this shows its output as it comes.
  Sink interactive;
  Views* views = nullptr;
  DevicePool* pool = nullptr;  // that of its DeviceNeed

  bool shows_output_after(const Verdict& verdict) const {
    return keep_output || verdict.outcome.status == Status::fail;
  }
};

class Format {
 public:
  virtual ~Format() = default;

  virtual std::string_view name() const = 0;
  // The settings that are its own; null if it has none.
  virtual const KeyTable* keys() const { return nullptr; }
  // The core keys that it heeds, of those that some other format does not.
  virtual std::vector<const AnyKey*> optional_keys() const = 0;

  virtual Claim claim(const FoundFile& file) const = 0;

  // If the file's name makes it a reference or the like, the name of the test that it serves,
  // which need not exist. `variants` are those that the user has named anywhere.
  virtual std::string_view owner_of(const FoundFile& /*file*/,
                                    std::span<const std::string> /*variants*/) const {
    return {};
  }

  // A variant cannot have such a name, since its references end in that name.
  virtual std::vector<std::string_view> reserved_extensions() const { return {}; }

  // A folder that holds a file of this name is one test, and is not searched further.
  virtual std::string_view folder_mark() const { return {}; }

  // Adds the tests that a file stands for. One that is broken is a test that fails.
  virtual void expand(Test file, std::vector<Test>& tests, const Warn& /*warn*/) const {
    tests.push_back(std::move(file));
  }

  virtual std::optional<DeviceNeed> device_need(const Test& /*test*/) const { return std::nullopt; }

  // Called before the run, once for each resource that is demanded. Throws Error if there is none.
  virtual std::unique_ptr<DevicePool> open_pool(const Test& /*test*/, const Host& /*host*/,
                                                const Warn& /*warn*/) const {
    return nullptr;
  }

  // Called from many threads. An Error fails the test with the cause `setup`.
  virtual Verdict run(const Test& test, const Attempt& attempt) const = 0;

  // What it would run, for `assay list -v`. May be empty.
  virtual std::string describe(const Test& /*test*/) const { return {}; }

  // Whether it reads any of these, besides those that its settings or its own name lead to.
  virtual bool reads(const Test& /*test*/, std::span<const std::string> /*paths*/) const {
    return false;
  }

  // The files that it is known to be made of or to read, other than its references.
  virtual std::vector<std::string> inputs(const Test& test) const { return named_inputs(test); }

  // The keys whose flags `assay coverage` needs.
  virtual std::vector<const AnyKey*> coverage_keys() const { return {}; }

  // The files that it is judged by, and that other tests could write too.
  virtual std::vector<std::string> shared_outputs(const Test& /*test*/) const { return {}; }

  // For all of its outputs that have references.
  virtual std::vector<Expectation> expectations(const Test& /*test*/) const { return {}; }

  // That by which the output of this name, in a Recording, was judged.
  virtual Expectation expectation(const Test& /*test*/, const std::string& /*output*/) const {
    throw Error("this format has no references");
  }
};

}  // namespace assay
