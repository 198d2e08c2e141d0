#include "formats/board/test_case.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "boards/keys.hpp"
#include "boards/raw_repl.hpp"
#include "formats/board/options.hpp"
#include "formats/board/protocol.hpp"
#include "match/console.hpp"
#include "match/regex_lines.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::board {
namespace {

Member member_of(const Test& test, std::string_view folder, std::string_view protocol) {
  return {.test = test, .protocol = &protocol_named(protocol), .folder = std::string(folder)};
}

// The choices that are left when a member names no expected value of its own.
void expect_by_name(Member& member, std::initializer_list<std::string> names) {
  const bool named_a_file = !member.expected_file.empty();
  for (const std::string& name : names) {
    const std::string path = with_extension(join(member.folder, name), "exp");
    if (exists(path) || exists(variant_file(member.test, path))) {
      member.expects = Member::Expects::file;
      member.expected_file = path;
      return;
    }
    if (member.expected_file.empty()) member.expected_file = path;
  }
  if (member.protocol->takes_scripts && board_keys.host_expect.of(member.test)) {
    member.expects = Member::Expects::host;
  } else if (named_a_file) {
    member.expects = Member::Expects::file;  // and so fails, for want of it
  }
}

class MemberReader {
 public:
  MemberReader(const JsonValue& object, Member member, const Warn& warn)
      : object_(object), member_(std::move(member)) {
    Settings& settings = own_settings(member_.test);
    for (const JsonValue& value : object.members()) {
      if (!read_option(value, OptionsOf::test_case, settings)) read_key(value, warn);
    }
    read_steps();
  }

  Member single(std::string_view file) {
    member_.name = file;
    choose_expected({member_.name});
    return std::move(member_);
  }

  Member in_job(std::size_t number) {
    if (!object_.has("protocol")) object_.fail(R"(a job's test needs a "protocol")");
    if (member_.name.empty() && member_.protocol->takes_scripts && member_.steps.size() == 1) {
      member_.name = steps_->items().front().string();
    }
    if (!member_.name.empty()) {
      choose_expected({member_.name});
    } else {
      member_.name = fmt::format("job-{}-sub-test-{}",
                                 member_.protocol->needs_board ? "node" : "host", number);
      choose_expected({member_.name, fmt::format("job-sub-test-{}", number)});
    }
    return std::move(member_);
  }

 private:
  void read_key(const JsonValue& value, const Warn& warn) {
    const std::string& key = value.key();
    if (key == "tst-proc" || key == "commands") {
      steps_ = &value;
    } else if (key == "exp-value") {
      expected_ = &value;
      for (const std::string& line : value.strings()) member_.expected_value += line + "\n";
    } else if (key == "exp-file") {
      if (!value.string().empty())
        member_.expected_file = absolute_path(value.string(), member_.folder);
    } else if (key == "name") {
      member_.name = value.string();
    } else if (key == "shell") {
      member_.shell = value.boolean();
    } else if (key == "protocol") {
      const std::string& name = value.string();
      try {
        member_.protocol = &protocol_named(name);
      } catch (const Error& error) {
        value.fail(error.what());
      }
    } else {
      warn_of_option(value, OptionsOf::test_case,
                     {"tst-proc", "commands", "exp-value", "exp-file", "name", "shell", "protocol"},
                     warn);
    }
  }

  void read_steps() {
    if (steps_ == nullptr)
      object_.fail(R"(a test needs "tst-proc": a list of commands or scripts)");
    member_.steps = steps_->strings();
    if (member_.steps.empty()) steps_->fail(fmt::format(R"("{}" is empty)", steps_->key()));
    for (std::size_t i = 0; i < member_.steps.size() && member_.protocol->takes_scripts; ++i) {
      std::string& path = member_.steps[i];
      path = absolute_path(path, member_.folder);
      if (!is_file(path) && !member_.is_skipped())
        steps_->items()[i].fail(fmt::format("{}: no such script", shown_path(path)));
    }
  }

  void choose_expected(std::initializer_list<std::string> names) {
    if (exists(member_.expected_file)) {
      member_.expects = Member::Expects::file;
    } else if (!tidy_console(member_.expected_value).empty()) {
      member_.expects = Member::Expects::value;
      check_patterns();
    } else {
      expect_by_name(member_, names);
    }
  }

  // One at a time, so that a bad one is blamed at its place in the JSON.
  void check_patterns() const {
    if (!core_keys.regex.of(member_.test) || member_.is_skipped()) return;
    for (const JsonValue& line : expected_->items()) {
      try {
        const RegexLines checked(Content(line.string()), "", {});
      } catch (const Error& error) {
        line.fail(error.diagnostic().message);
      }
    }
  }

  const JsonValue& object_;
  Member member_;
  const JsonValue* steps_ = nullptr;
  const JsonValue* expected_ = nullptr;
};

Case load_job(Test test, const Warn& warn) {
  // What is said of the whole job is not said again of each member.
  Settings& settings = own_settings(test);
  core_keys.skip.unset(settings);
  core_keys.ignore.set(settings, false);
  Case job{.is_job = true};
  const JsonValue document = JsonValue::read(join(test.path, job_file));
  for (const JsonValue& value : document.members()) {
    if (value.key() != "job-tests") {
      value.warn_of_unknown_key(std::array<std::string_view, 1>{"job-tests"}, warn);
      continue;
    }
    for (const JsonValue& item : value.items()) {
      job.members.push_back(MemberReader(item, member_of(test, test.path, raw_protocol), warn)
                                .in_job(job.members.size() + 1));
    }
  }
  if (job.members.empty()) document.fail(R"(a job needs "job-tests": a list of tests)");
  return job;
}

}  // namespace

Expectation Member::expectation() const {
  Expectation expectation{
      "output", {expected_file}, variant_file(test, expected_file), match_rules(test)};
  expectation.rules.console = true;
  return expectation;
}

std::size_t Case::boards() const {
  return std::ranges::count_if(members, [](const Member& member) {
    return member.protocol->needs_board && !member.is_skipped();
  });
}

Case load_case(const Test& test, const Warn& warn) {
  if (is_folder(test.path)) return load_job(test, warn);
  const std::string_view folder = folder_of(test.path);
  if (ends_with_nocase(test.path, ".json")) {
    const JsonValue document = JsonValue::read(test.path);
    return {.members = {MemberReader(document, member_of(test, folder, friendly_protocol), warn)
                            .single(file_name(test.path))}};
  }
  if (!is_file(test.path)) throw Error(fmt::format("{}: no such test case", shown_path(test.path)));
  Member member = member_of(test, folder, raw_protocol);
  member.name = file_name(test.path);
  member.steps = {test.path};
  expect_by_name(member, {member.name});
  return {.members = {std::move(member)}};
}

std::string script_of(const Member& member) {
  std::string script;
  for (const std::string& path : member.steps) script += script_for_board(path);
  return script;
}

std::size_t boards_needed(const Test& test) try {
  return test.settings->problem ? 0 : load_case(test).boards();
} catch (const Error&) {
  return 0;
}

}  // namespace assay::board
