#include "formats/board/suite_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/board/options.hpp"
#include "settings/core_keys.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::board {
namespace {

// Paths are meant from where the engine is started. From elsewhere, the suite is still found by way
// of the project root, or of its own folder or one above that.
std::string base_of(const JsonValue& document, const Test& file) {
  std::string relative = ".";
  std::vector<std::string> names;
  for (const JsonValue& member : document.members()) {
    if (member.key() == "relative-path") relative = member.string();
    if (std::ranges::count(suite_keys, member.key()) != 0)
      std::ranges::move(member.strings(), std::back_inserter(names));
  }
  std::vector<std::string_view> starts{start_folder(), file.settings->root};
  for (std::string_view folder = file.path; folder != "/";)
    starts.push_back(folder = folder_of(folder));
  for (const std::string_view start : starts) {
    std::string base = absolute_path(relative, start);
    if (std::ranges::any_of(names,
                            [&](const std::string& name) { return exists(join(base, name)); }))
      return base;
  }
  return absolute_path(relative);
}

std::string line_of(const JsonValue& value) {
  return fmt::format("{}:{}", value.place().file, value.place().line);
}

class SuiteReader {
 public:
  SuiteReader(Test file, CaseMarks marks, const Warn& warn)
      : model_(std::move(file)),
        marks_(std::move(marks)),
        warn_(warn),
        document_(JsonValue::read(model_.path)),
        base_(base_of(document_, model_)) {
    Settings& settings = own_settings(model_);
    for (const JsonValue& member : document_.members()) {
      const bool is_option = read_option(member, OptionsOf::suite, settings);
      if (!is_option) read_key(member);
      if ((is_option || member.key() == "name") && !member.text().empty()) {
        summary_ +=
            fmt::format("{}{} {}", summary_.empty() ? "" : ", ", member.key(), member.text());
      }
    }
    if (cases_.empty())
      document_.fail(fmt::format("the suite has no test cases in {}", shown_path(base_)));
  }

  void add_to(std::vector<Test>& tests) const {
    for (const auto& [path, item] : cases_) {
      Test test = model_;
      test.path = path;
      test.entry = std::make_shared<const ContainerEntry>(
          ContainerEntry{model_.path, relative_path(path, base_), item->place().line, summary_});
      add_case(std::move(test), marks_, tests, warn_);
      if (exists(path) || !core_keys.skip.of(tests.back()).empty()) continue;
      own_settings(tests.back()).problem =
          item->place(fmt::format("{}: no such test case", shown_path(path)));
    }
  }

 private:
  void read_key(const JsonValue& member) {
    const std::string& key = member.key();
    if (key == "name") {
      member.string();
    } else if (key == "test-cases") {
      for (const JsonValue& item : member.items()) add(absolute_path(item.string(), base_), item);
    } else if (key == "test-dirs") {
      for (const JsonValue& item : member.items()) add_folder(item);
    } else if (std::ranges::count(CaseMarks::keys, key) != 0) {
      for (const JsonValue& item : member.items()) add_mark(item);
    } else if (key != "relative-path") {
      std::vector<std::string_view> keys{"name", "test-cases", "test-dirs", "relative-path"};
      keys.insert(keys.end(), CaseMarks::keys.begin(), CaseMarks::keys.end());
      warn_of_option(member, OptionsOf::suite, std::move(keys), warn_);
    }
  }

  void add(const std::string& path, const JsonValue& item) {
    if (seen_.insert(path).second) cases_.emplace_back(path, &item);
  }

  // Git keeps no empty folder, so real suites name some that are missing.
  void add_folder(const JsonValue& item) {
    const std::string folder = absolute_path(item.string(), base_);
    if (!is_folder(folder)) {
      warn_(fmt::format("{}: {}: no such folder", line_of(item), shown_path(folder)));
      return;
    }
    for (const std::string& path : cases_in(folder, warn_)) add(path, item);
  }

  void add_mark(const JsonValue& item) {
    const std::string& name = item.string();
    try {
      marks_.add(item.key(), name, base_, line_of(item), warn_);
    } catch (const Error& error) {
      item.fail(error.what());
    }
  }

  Test model_;
  CaseMarks marks_;
  const Warn& warn_;
  JsonValue document_;
  std::string base_;
  std::string summary_;
  std::set<std::string> seen_;
  std::vector<std::pair<std::string, const JsonValue*>> cases_;
};

}  // namespace

void add_suite(Test file, CaseMarks marks, std::vector<Test>& tests, const Warn& warn) {
  try {
    SuiteReader(file, std::move(marks), warn).add_to(tests);
  } catch (const Error& error) {
    own_settings(file).problem = error.diagnostic();
    tests.push_back(std::move(file));
  }
}

}  // namespace assay::board
