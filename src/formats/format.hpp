// What a kind of test must provide. A format never prints: it returns values that reporters draw.
#pragma once

#include <stop_token>

#include "formats/expectation.hpp"
#include "formats/inputs.hpp"
#include "model/coverage.hpp"
#include "model/run_options.hpp"
#include "model/verdict.hpp"
#include "settings/core_keys.hpp"
#include "sys/command.hpp"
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

class BuildFormat;
class Framework;
class Views;
class Visit;
class Witness;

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

// It may change each of a test's commands just before that starts. It also gets what the command
// will read from a pipe, if anything.
using Interceptor = std::function<void(Command&, std::optional<std::string_view>)>;

// One execution of one test. With an empty `stem` it is only described, and no folder is made.
struct Attempt {
  std::string stem;  // this attempt's own path in the run's folder: add ".out" or the like
  std::string tmp;
  std::string suite_tmp;
  EnvChanges env;  // from the runner: the display, say
  std::stop_token stop;
  const RunOptions* options = &default_run_options;
  Sink echo;  // in an interactive run, it shows the output as it comes
  Views* views = nullptr;
  DevicePool* pool = nullptr;  // that of its DeviceNeed
  Witness* witness = nullptr;  // if given, it is told what the test's processes show
  Interceptor intercept;       // may be empty
  Visit* visit = nullptr;      // if given, its processes run on that target
  // Of its whole suite; see early_baggage(). It may be null.
  std::shared_ptr<const Texts> early_inputs;

  // Also that of a test that passes.
  bool keeps_output() const { return options->verbose && !options->interactive; }
  bool shows_output_after(const Verdict& verdict) const {
    return keeps_output() || verdict.outcome.status == Status::fail;
  }
};

// How to start a program that may hold a framework's cases.
struct CaseProgram {
  std::string file;  // absolute; the one that would hold the framework
  Command command;   // up to the program's name
  Texts arguments;
  std::optional<double> timeout;  // its harness's
};

// What a format says of itself.
struct FormatFacts {
  std::string_view name;
  const KeyTable* keys = nullptr;  // the settings that are its own
  // The core keys that it heeds, of those that some other format does not.
  std::vector<const AnyKey*> optional_keys;
  std::vector<const AnyKey*> coverage_keys;  // those whose flags `assay coverage` needs
  std::string_view looked_for;               // its files, for "no tests found"; may be empty
  // A variant cannot have such a name, since a variant's references end in its name.
  std::vector<std::string_view> reserved_extensions;
  // On the command line, a file may be named without it. It has no dot.
  std::string_view default_extension;
  bool has_fragments = false;  // so fragments_among() is worth asking
  // A folder that holds a file of this name is one test, and is not searched further.
  std::string_view folder_mark;
  // recognises() is asked only about a program that would be a golden test, but has no reference.
  bool takes_bare_programs = false;
  bool has_unknown_sources = false;  // so any change concerns its tests
  bool is_own_reference = false;     // so `accept` may rewrite the test itself
  bool indented_comments = true;     // an indented line may set a key
  // Its tests can run in a guest, which sees the files here, or on a bare target too.
  enum class Travels { nowhere, to_guests, anywhere };
  Travels travels = Travels::nowhere;
};

class Format {
 public:
  explicit Format(FormatFacts its_facts) : facts(std::move(its_facts)) {}
  Format(const Format&) = delete;
  Format& operator=(const Format&) = delete;
  virtual ~Format() = default;

  const FormatFacts facts;
  std::string_view name() const { return facts.name; }

  // Finding its tests.

  // Null unless its tests are the entries of build folders.
  virtual const BuildFormat* as_build_format() const { return nullptr; }

  // Null unless its tests are the cases of programs.
  virtual const Framework* as_framework() const { return nullptr; }

  // Nothing unless the test is just one program, and is judged by nothing but its exit code. Only
  // then do the verdicts on its cases add up to its own.
  virtual std::optional<CaseProgram> program_of(const Test& /*test*/,
                                                const Attempt& /*attempt*/) const {
    return std::nullopt;
  }

  // Called for every file of a search, so it should go by names.
  virtual Claim claim(const FoundFile& /*file*/) const { return Claim::none; }
  // Whether a search of that folder takes the file, if a setting or a flag gives this format.
  virtual bool finds_when_chosen(const FoundFile& /*file*/, std::string_view /*searched*/) const {
    return false;
  }

  // For a file whose name starts with a dot: whether a search should not see it at all.
  virtual bool hides(const FoundFile& /*file*/) const { return false; }
  // Whether it takes over a selected file, for what that holds, from the format that its name gave
  // it. `head` is the file's start.
  virtual bool recognises(const Test& /*file*/, std::string_view /*head*/,
                          const Warn& /*warn*/) const {
    return false;
  }
  // If the file's name makes it a reference or the like, the name of the test that it serves,
  // which need not exist. `variants` are those that the user has named anywhere.
  virtual std::string_view owner_of(const FoundFile& /*file*/,
                                    std::span<const std::string> /*variants*/) const {
    return {};
  }
  // Adds the tests that a selected file stands for. After an Error, the file is one test that
  // fails.
  virtual void list_tests(Test file, std::vector<Test>& tests, const Warn& /*warn*/) const {
    tests.push_back(std::move(file));
  }
  // Its tests are other files. It is then listed even if it is not selected, since they may be.
  virtual bool lists_other_files(const Test& /*file*/) const { return false; }
  // Of some files that are all of this format, those that are no tests, but parts of the others.
  virtual std::vector<std::string> fragments_among(std::span<const Test* const> /*files*/) const {
    return {};
  }

  // For `assay init`: whether only its name makes it such a test, so that it may be another
  // harness's file. `head` is its start.
  virtual bool may_be_foreign(const Test& /*file*/, std::string_view /*head*/) const {
    return false;
  }
  // The lines that `assay init` adds to a suite of its tests.
  virtual std::string advice_for_init(const std::string& /*root*/) const { return {}; }

  // Running them.

  // Called before the run. Throws Error if the run must not start.
  virtual void check_beforehand(const Test& /*test*/) const {}

  virtual std::optional<DeviceNeed> device_need(const Test& /*test*/) const { return std::nullopt; }
  // Called before the run, once for each resource that is needed. Throws Error if there is none.
  virtual std::unique_ptr<DevicePool> open_pool(const Test& /*test*/, const Host& /*host*/,
                                                const Warn& /*warn*/) const {
    return nullptr;
  }
  // Called from many threads. An Error fails the test with the cause `setup`.
  virtual Verdict run(const Test& test, const Attempt& attempt) const = 0;
  // Starts the test's program for a debugger or a tracer, which intercepts it. Throws Error if
  // there is none.
  virtual void start_program(const Test& test, const Attempt& attempt) const { run(test, attempt); }

  // Why it must not run a second time just to be traced; empty if it may.
  virtual std::string why_only_once(const Test& /*test*/) const { return {}; }

  // The command that one would type to run it without assay, if there is one.
  virtual std::optional<Command> by_hand(const Test& /*test*/, const Attempt& /*attempt*/) const {
    return std::nullopt;
  }

  // Whether it may run in a private view of its folder.
  virtual bool is_isolated(const Test& test) const { return core_keys.isolate.of(test); }

  // What it would run, for `assay list -v`. May be empty.
  virtual std::string describe(const Test& test) const;
  // For the page: the entries of a transcript or a log that one of its verdicts holds.
  virtual std::vector<LogEntry> entries_of(const Excerpt& /*log*/) const { return {}; }

  // What they depend on, and what `accept` may write.

  // Whether it reads any of these, besides those that its settings or its own name lead to.
  virtual bool reads(const Test& /*test*/, std::span<const std::string> paths) const {
    return facts.has_unknown_sources && !paths.empty();
  }
  // The files that it is known to be made of or to read, other than its references.
  virtual std::vector<std::string> inputs(const Test& test) const { return named_inputs(test); }
  // The files that it is judged by, and that other tests could write too.
  virtual std::vector<std::string> shared_outputs(const Test& /*test*/) const { return {}; }
  // For all of its outputs that have references.
  virtual std::vector<Expectation> expectations(const Test& /*test*/) const { return {}; }
  // That by which the output of this name, in a Recording, was judged. A test with several
  // outputs needs its own.
  virtual Expectation expectation(const Test& test, const std::string& output) const;
  // What the test covers without saying so in a coverage block. Throws Error if it cannot be read.
  virtual coverage::Implied coverage_of(const Test& /*test*/) const { return {}; }
};

}  // namespace assay
