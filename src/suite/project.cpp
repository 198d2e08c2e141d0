#include "suite/project.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/registry.hpp"
#include "settings/readers.hpp"
#include "settings/toml_value.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

bool any_covers(const std::vector<PlacedPattern>& patterns, std::string_view path) {
  return std::ranges::any_of(patterns,
                             [&](const PlacedPattern& each) { return each.pattern.covers(path); });
}

bool is_test_name(const std::string& name) {
  const auto is_odd = [](unsigned char c) { return c < ' ' || c == ':'; };
  return !name.empty() && absolute_path(name, "/") == "/" + name &&
         std::ranges::none_of(name, is_odd);
}

class ProjectReader {
 public:
  explicit ProjectReader(const std::string& root) : project_{.root = root} {}

  Project read(const TomlValue& document) {
    // A setting at the top is known but misplaced, which deserves its own message.
    std::vector<std::string_view> keys =
        keys_with({"suite", "history", "daily", "name", "tests", "exclude", "stages"});
    for (const TomlValue& member : document.members(keys)) {
      if (member.key() == "suite") {
        for (const TomlValue& table : member.items()) project_.suites.push_back(read_suite(table));
      } else if (member.key() == "history") {
        read_retention(member);
      } else if (member.key() == "daily") {
        project_.daily = read_daily(member, project_.root);
      } else {
        member.fail(fmt::format(R"("{}" belongs under a [[suite]] line)", member.key()));
      }
    }
    return std::move(project_);
  }

 private:
  static std::vector<std::string_view> keys_with(std::vector<std::string_view> keys) {
    for (const std::string_view key : setting_keys()) keys.push_back(key);
    return keys;
  }

  void read_retention(const TomlValue& table) {
    static constexpr std::array<std::string_view, 2> keys{"keep-runs", "keep-outputs"};
    Retention& retention = project_.retention;
    for (const TomlValue& member : table.members(keys))
      (member.key() == "keep-runs" ? retention.runs : retention.outputs) = read_count(member);
  }

  Suite read_suite(const TomlValue& table) {
    Suite suite{.name = fmt::format("suite{}", project_.suites.size() + 1)};
    for (const TomlValue& member : table.members(
             keys_with({"name", "tests", "exclude", "variant", "test", "override", "stages"}))) {
      if (member.key() == "name") {
        suite.name = member.string();
        if (suite.name.empty() || contains(suite.name, ':'))
          member.must_be("a name without a colon");
        if (std::ranges::count(project_.suites, suite.name, &Suite::name) != 0) {
          member.fail(fmt::format(R"(there is already a suite called "{}")", suite.name));
        }
      } else if (member.key() == "test") {
        // `test = "*.t"` is a slip for `tests`.
        for (const TomlValue& item : member.items()) {
          if (!item.node().is_table())
            item.fail(R"("test" takes [[suite.test]] tables; globs go in "tests")");
          suite.named_tests.push_back(read_named_test(item));
        }
      } else if (member.key() == "override") {
        for (const TomlValue& item : member.items()) suite.overrides.push_back(read_override(item));
      } else if (member.key() == "stages") {
        for (const TomlValue& stage : member.items()) suite.stages.push_back(read_patterns(stage));
      } else {
        read_member(member, suite.section, Scope::suite);
      }
    }
    if (suite.section.tests.empty() && suite.named_tests.empty()) {
      table.fail(fmt::format(R"(the suite "{}" needs "tests": a list of globs)", suite.name));
    }
    return suite;
  }

  NamedTest read_named_test(const TomlValue& table) {
    NamedTest test;
    for (const TomlValue& member : table.members(keys_with({"name", "variant"}))) {
      if (member.key() != "name") {
        read_member(member, test.section, Scope::some_tests);
        continue;
      }
      test.name = member.string();
      test.place = member.place();
      if (!is_test_name(test.name))
        member.must_be(R"(a name like a relative path, without ":" or "..")");
    }
    if (test.name.empty()) table.fail(R"(a [[suite.test]] needs a "name")");
    return test;
  }

  Section read_override(const TomlValue& table) {
    Section section;
    for (const TomlValue& member : table.members(keys_with({"tests", "exclude", "variant"}))) {
      read_member(member, section, Scope::some_tests);
    }
    if (section.tests.empty()) table.fail(R"(an override needs "tests": a list of globs)");
    return section;
  }

  void read_member(const TomlValue& member, Section& section, Scope scope) {
    if (member.key() == "tests") {
      section.tests = read_patterns(member);
    } else if (member.key() == "exclude") {
      section.exclude = read_patterns(member);
    } else if (member.key() == "variant") {
      for (const TomlValue& variant : member.members()) read_variant(variant, section, scope);
    } else {
      read_key(member, scope, section.layer);
      if (member.key() != "variants") return;
      for (const TomlValue& name : member.items()) note_variant(name.string(), name);
    }
  }

  static void read_key(const TomlValue& member, Scope scope, Layer& layer) {
    read_setting(member, scope, layer);
    if (member.key() == "format") member.blame_for([&] { format_named(member.string()); });
  }

  const std::string& note_variant(std::string_view name, const TomlValue& place) {
    if (std::string problem = variant_name_problem(name); !problem.empty()) place.fail(problem);
    return project_.variants.emplace_back(lower(name));
  }

  void read_variant(const TomlValue& table, Section& section, Scope scope) {
    Layer& layer = section.variants[note_variant(table.key(), table)];
    std::vector<std::string_view> keys = setting_keys();
    std::erase(keys, "variants");
    for (const TomlValue& member : table.members(keys)) read_key(member, scope, layer);
  }

  std::vector<PlacedPattern> read_patterns(const TomlValue& list) const {
    std::vector<PlacedPattern> patterns;
    for (const TomlValue& item : list.items()) {
      const std::string text = item.string();
      if (text.empty()) item.must_be("a glob");
      item.blame_for([&] { patterns.push_back({{text, project_.root}, text, item.place()}); });
    }
    return patterns;
  }

  Project project_;
};

}  // namespace

void PlacedPattern::fail(std::string message) const {
  Diagnostic blame = place;
  blame.message = std::move(message);
  throw Error(std::move(blame));
}

bool Section::excludes(std::string_view path) const { return any_covers(exclude, path); }

Project parse_project(std::string_view text, const std::string& file, const std::string& root) {
  const TomlFile source{file, split_lines(without_bom(text))};
  const toml::table document = source.parse(text);
  return ProjectReader(root).read(TomlValue(source, document, project_file));
}

std::string project_root() {
  for (std::string_view folder = start_folder();; folder = folder_of(folder)) {
    if (exists(join(folder, project_file))) return std::string(folder);
    if (folder == "/") return start_folder();
  }
}

Project load_project(const std::string& root) {
  const std::string path = join(root, project_file);
  if (!exists(path)) return {.root = root};
  return parse_project(read_file(path), relative_path(path, start_folder()), root);
}

}  // namespace assay
