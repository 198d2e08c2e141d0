// Which tests of a whole project depend on which files.
#pragma once

#include <set>

#include "model/verdict.hpp"

namespace assay {

// A test that is judged by a file.
struct JudgedTest {
  TestId id;
  std::string label;
  std::string output;  // the name of the one that is compared with it
  bool own = false;    // and not what a variant falls back on
};

// Files are known by their real paths.
class FileUsers {
 public:
  // The first that is said of a label counts.
  void add(const Test& test);
  // For a stored test, which has lost its settings.
  void add(const Result& result);

  std::span<const JudgedTest> readers_of(const std::string& file) const;
  // The label of a test that names it as an input; empty if there is none.
  std::string consumer_of(const std::string& file) const;
  // The label of a test that is made of this file; empty if there is none.
  std::string owner_of(const std::string& file) const;

 private:
  void add_reader(const std::string& path, JudgedTest reader);

  std::set<std::string> labels_;
  std::map<std::string, std::vector<JudgedTest>> readers_;
  std::map<std::string, std::string> consumers_;
  std::map<std::string, std::string> owners_;
};

// The tests that `assay` would run in `root`, also under each of these variants. Without suites,
// the folder is searched only if `search` is set. Throws Error if assay.toml is at fault.
std::vector<Test> project_tests(const std::string& root, const std::set<std::string>& variants,
                                const std::string& state_folder, bool search);

// What the file is to the tests around it, such as "a test"; empty if it is nothing to them.
std::string role_of(const std::string& file);

// Throws unless the test may replace this file: an Error if a test is made of it, and a Doubt if
// a test reads it.
void require_no_source(const Test& test, const std::string& file, const FileUsers& users);

}  // namespace assay
