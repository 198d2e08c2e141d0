// assay.toml: the suites of a project and their settings.
#pragma once

#include "model/history.hpp"
#include "settings/layer.hpp"
#include "suite/daily_settings.hpp"
#include "suite/path_pattern.hpp"

namespace assay {

inline constexpr std::string_view project_file = "assay.toml";

struct PlacedPattern {
  PathPattern pattern;
  std::string text;
  Diagnostic place;

  [[noreturn]] void fail(std::string message) const;
};

// A [[suite]] or one of its [[suite.override]] tables.
struct Section {
  std::vector<PlacedPattern> tests;
  std::vector<PlacedPattern> exclude;
  Layer layer;
  std::map<std::string, Layer> variants;  // by lower-case name

  bool excludes(std::string_view path) const;
};

// A [[suite.test]] table: a test that has a name and a command, but no file.
struct NamedTest {
  std::string name;
  Diagnostic place;
  Section section;
};

struct Suite {
  std::string name;
  Section section;
  std::vector<NamedTest> named_tests;
  std::vector<Section> overrides;
  std::vector<std::vector<PlacedPattern>> stages;
};

struct Project {
  std::string root;  // absolute
  std::vector<Suite> suites;
  std::vector<std::string> variants;  // every one that the file names, in lower case
  Retention retention;
  std::optional<DailySettings> daily;
};

// `file` is the name for messages.
Project parse_project(std::string_view text, const std::string& file, const std::string& root);

// The folder of the nearest assay.toml, else the current one.
std::string project_root();

// With no assay.toml, a project without suites.
Project load_project(const std::string& root = project_root());

}  // namespace assay
