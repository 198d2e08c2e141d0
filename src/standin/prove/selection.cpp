#include "standin/prove/selection.hpp"

#include <unistd.h>

#include <algorithm>
#include <random>
#include <set>

#include "suite/walk.hpp"
#include "sys/path.hpp"

namespace assay::prove {
namespace {

std::vector<std::string> tests_in(const std::string& folder, const ProveOptions& options) {
  std::vector<std::string> tests;
  // Without -r prove globs, which tidies the folder's name and leaves out hidden files.
  std::string_view shown = folder;
  while (!options.recurse && shown.size() > 2 && consume(shown, "./")) {
  }
  if (!options.recurse && (shown == "." || shown == "./")) shown = "";
  const auto visit = [&](const FoundFile& file) {
    const auto fits = [&](const std::string& extension) { return file.name.ends_with(extension); };
    if (std::ranges::none_of(options.extensions, fits)) return;
    if (options.recurse) {
      tests.push_back(join(file.folder, file.name));
    } else if (!file.name.starts_with('.')) {
      tests.push_back(join(shown, file.name));
    }
  };
  Walker::with_hidden_folders().walk(folder, visit, options.recurse ? SIZE_MAX : 0);
  std::ranges::sort(tests);
  return tests;
}

}  // namespace

std::vector<std::string> select_tests(const ProveOptions& options, const State& state) {
  std::vector<std::string> paths = options.paths;
  if (paths.empty() && !state.selects()) {
    paths = {options.recurse ? "." : "t"};
    if (!is_folder(paths.front())) throw Error("no tests are named, and there is no folder t");
  }
  if (std::erase(paths, "-") != 0) {
    const std::string input = read_all(STDIN_FILENO, "standard input");
    for (const std::string_view name : split_words(without_bom(input), "\r\n")) {
      paths.emplace_back(name);
    }
  }

  std::vector<std::string> tests = state.selected();
  for (const std::string& path : paths) {
    if (is_folder(path)) {
      for (std::string& test : tests_in(path, options)) tests.push_back(std::move(test));
    } else if (options.exec || options.dry || exists(path)) {
      tests.push_back(path);  // under --exec it is just an argument
    } else {
      throw Error(path + ": no such file or folder");
    }
  }
  std::set<std::string> seen;
  std::erase_if(tests, [&](const std::string& test) { return !seen.insert(test).second; });
  if (options.shuffle) std::ranges::shuffle(tests, std::mt19937(std::random_device{}()));
  if (options.reverse) std::ranges::reverse(tests);
  return tests;
}

}  // namespace assay::prove
