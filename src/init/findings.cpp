#include "init/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "formats/registry.hpp"
#include "formats/script.hpp"
#include "match/glob.hpp"
#include "suite/walk.hpp"
#include "sys/path.hpp"

namespace assay::init {
namespace {

constexpr auto reference_extensions =
    std::to_array<std::string_view>({".expected", ".expect", ".exp", ".golden", ".gold", ".good",
                                     ".ok", ".result", ".stdout", ".out"});

struct Folder {
  std::map<std::string, const Format*> files;  // null for one that is no test
  std::set<const Format*> formats;             // of the tests in it and below it
  bool is_test = false;                        // as a whole
};

// By path from the root, which is ".".
using Tree = std::map<std::string, Folder, std::less<>>;

std::string below(const std::string& folder, std::string_view name) {
  return folder == "." ? std::string(name) : join(folder, name);
}

Tree tree_of(const std::string& root, const Warn& warn) {
  Tree tree;
  const auto defaults = std::make_shared<const Settings>(Settings{.root = root});
  Walker().walk(root, [&](FoundFile file) {
    file.warn = warn;
    std::string path = relative_path(file.folder, root);
    const Format* format = format_claiming(file);
    if (format != nullptr) {
      Test test{.path = join(file.folder, file.name),
                .format = std::string(format->name()),
                .settings = defaults};
      format = &format_by_content(test, read_head(test.path), warn);
    }
    tree[path].files.emplace(file.name, format);
    tree[path].is_test = marks_test_folder(file.name);
    for (; format != nullptr; path = std::string(folder_of(path))) {
      tree[path].formats.insert(format);
      if (path == ".") break;
    }
  });
  return tree;
}

// Folders with one format are named whole, so that tests which come later are found too.
void add_tests(const Tree& tree, const std::string& path, Findings& findings) {
  const auto is_named_whole = [&](std::string_view folder) {
    return folder != "." && tree.find(folder)->second.formats.size() == 1;
  };
  const Folder& folder = tree.at(path);
  if (folder.formats.empty()) return;
  if (is_named_whole(path) && !is_named_whole(folder_of(path)))
    findings.by_format[std::string((*folder.formats.begin())->name())].globs.push_back(
        glob_quote(path));
  for (const auto& file : folder.files) {
    if (file.second == nullptr) continue;
    Found& found = findings.by_format[std::string(file.second->name())];
    ++found.count;
    if (is_named_whole(path)) continue;
    const std::string_view extension = extension_of(file.first);
    const std::string wide = below(glob_quote(path), "*" + glob_quote(extension));
    if (std::ranges::count(found.globs, wide) != 0) continue;
    const bool all_alike =
        !extension.empty() && !folder.is_test &&
        std::ranges::all_of(folder.files, [&](const auto& other) {
          return extension_of(other.first) != extension || other.second == file.second;
        });
    found.globs.push_back(all_alike ? wide : glob_quote(below(path, file.first)));
  }
}

bool has_interpreter(const std::string& path) try {
  return !read_script_head(path).interpreter.empty();
} catch (const Error&) {
  return false;
}

Pairs pairs_of(const std::string& root, const std::string& path, const Folder& folder,
               std::string_view extension, std::string_view reference) {
  Pairs pairs{path, std::string(extension), std::string(reference)};
  for (const auto& [name, format] : folder.files) {
    if (extension_of(name) != extension) continue;
    const std::string stem(stem_of(name));
    if (format != nullptr || !folder.files.contains(stem + pairs.reference_extension)) {
      pairs.unpaired.push_back(name);
      continue;
    }
    ++pairs.count;
    pairs.have_input = pairs.have_input || folder.files.contains(stem + ".in");
    pairs.run_themselves = pairs.run_themselves && has_interpreter(join(root, below(path, name)));
  }
  return pairs;
}

// The kind of pair that the folder has most of. X.in is the test only if nothing else is.
void add_pairs(const std::string& root, const std::string& path, const Folder& folder,
               Findings& findings) {
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> counts;
  for (const auto& [name, format] : folder.files) {
    const std::string_view extension = extension_of(name);
    if (format != nullptr || extension.empty() ||
        std::ranges::count(reference_extensions, extension) != 0)
      continue;
    for (const std::string_view reference : reference_extensions) {
      if (folder.files.contains(fmt::format("{}{}", stem_of(name), reference)))
        counts[{extension, reference}] += extension == ".in" ? 2 : 3;
    }
  }
  const auto best =
      std::ranges::max_element(counts, {}, [](const auto& each) { return each.second; });
  if (best != counts.end())
    findings.pairs.push_back(pairs_of(root, path, folder, best->first.first, best->first.second));
}

}  // namespace

Findings findings_in(const std::string& root, const Warn& warn) {
  const Tree tree = tree_of(root, warn);
  Findings findings{root};
  for (const auto& [path, folder] : tree) {
    add_tests(tree, path, findings);
    add_pairs(root, path, folder, findings);
  }
  return findings;
}

}  // namespace assay::init
