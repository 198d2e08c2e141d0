// What a kind of test must provide. A format never prints: it returns values that reporters draw.
#pragma once

#include <stop_token>

#include "formats/expectation.hpp"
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
  bool globbed = false;  // a suite's glob names it
  Warn warn;             // may be empty
};

// Why a format takes a file to be its test. The strongest claim wins.
enum class Claim { none, last_resort, by_being_named, by_neighbour, by_extension };

class Views;

// What a format holds for a whole run and shares out among its tests, such as boards.
class Equipment {
 public:
  virtual ~Equipment() = default;

  // How many there are of each resource that it adds.
  virtual std::map<std::string, std::size_t> capacities() const = 0;
  virtual void adjust(const Test& test, Needs& needs) const = 0;
};

// One execution of one test. With an empty `stem` it is only described, and no folder is made.
struct Attempt {
  std::string stem;  // this attempt's own path in the run's folder: add ".out" or the like
  std::string suite_tmp;
  EnvChanges env;  // from the runner: the display, say
  std::stop_token stop;
  bool keep_output = false;  // also of a test that passes
  // If set, the test gets the terminal's input, and this shows its output as it comes.
  Sink interactive;
  Views* views = nullptr;
  Equipment* equipment = nullptr;  // the format's own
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

  // A folder that holds a file of this name is one test, and is not searched further.
  virtual std::string_view folder_mark() const { return {}; }

  // Adds the tests that a file stands for. One that is broken is a test that fails.
  virtual void expand(Test file, std::vector<Test>& tests, const Warn& /*warn*/) const {
    tests.push_back(std::move(file));
  }

  virtual bool needs_equipment(const Test& /*test*/) const { return false; }

  // Called before the run with the tests that need it and are not skipped. An Error stops the run.
  virtual std::unique_ptr<Equipment> equip(std::span<const Test* const> /*tests*/,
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

  // That by which the output of this name, in a Recording, was judged.
  virtual Expectation expectation(const Test& /*test*/, const std::string& /*output*/) const {
    throw Error("this format has no references");
  }
};

}  // namespace assay
