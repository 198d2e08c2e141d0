#include "init/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "formats/registry.hpp"
#include "formats/script.hpp"
#include "match/glob.hpp"
#include "suite/candidate.hpp"
#include "suite/walk.hpp"
#include "sys/path.hpp"

namespace assay::init {
namespace {

struct Folder {
  FolderFiles files;
  std::set<const Format*> formats;  // of the tests in it and below it
  bool is_test = false;             // as a whole
};

// By path from the root, which is ".".
using Tree = std::map<std::string, Folder, std::less<>>;

std::string below(const std::string& folder, std::string_view name) {
  return folder == "." ? std::string(name) : join(folder, name);
}

struct SeenFile {
  std::string folder;  // from the root
  std::string name;
  const Format* by_name = nullptr;
  const Format* by_content = nullptr;
  bool may_be_foreign = false;
};

std::vector<SeenFile> files_in(const std::string& root, BuildSearch& search, const Warn& warn) {
  std::vector<SeenFile> files;
  const auto defaults = std::make_shared<const Settings>(Settings{.root = root});
  Walker walker;
  walker.with_folders_to([&](const FoundFile& folder) { search.see(folder); });
  walker.walk(root, [&](FoundFile file) {
    file.warn = warn;
    SeenFile& seen = files.emplace_back(
        SeenFile{relative_path(file.folder, root), std::string(file.name), format_claiming(file)});
    if (seen.by_name == nullptr) return;
    const Test test{.path = join(file.folder, file.name),
                    .format = std::string(seen.by_name->name()),
                    .settings = defaults};
    const std::string head = read_head(test.path);
    seen.by_content = &format_by_content(test, head, warn);
    seen.may_be_foreign = seen.by_content->may_be_foreign(test, head);
  });
  return files;
}

// No glob could tell a transcript from the TAP tests beside it. They get one suite, whose glob also
// finds those that come later, and a run tells them apart.
Tree tree_of(const std::vector<SeenFile>& files, Findings& findings) {
  std::set<std::pair<std::string_view, const Format*>> present;
  for (const SeenFile& file : files) present.emplace(file.folder, file.by_content);
  Tree tree;
  for (const SeenFile& file : files) {
    const Format* format =
        present.contains({file.folder, file.by_name}) ? file.by_name : file.by_content;
    tree[file.folder].files.emplace(file.name, format);
    tree[file.folder].is_test = marks_test_folder(file.name);
    if (format == nullptr) continue;
    findings.by_format[std::string(format->name())].may_be_foreign &= file.may_be_foreign;
    for (std::string path = file.folder;; path = std::string(folder_of(path))) {
      tree[path].formats.insert(format);
      if (path == ".") break;
    }
  }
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

bool has_tests(const FoundBuild& build, const std::string& root) try {
  const Test folder{.settings = std::make_shared<const Settings>(Settings{.root = root})};
  const BuildFormat& format = *build.format;
  return !format.open(build.folder, format.flavour_of(folder), or_silence({}))->entries.empty();
} catch (const Error&) {
  return true;  // a run says how to mend it
}

}  // namespace

Findings findings_in(const std::string& root, const Warn& warn) {
  BuildSearch search(root, nullptr);
  Findings findings{.root = root};
  const Tree tree = tree_of(files_in(root, search, warn), findings);
  findings.builds = search.builds();
  std::erase_if(findings.builds, [&](const FoundBuild& build) {
    return !build.is_whole || !has_tests(build, root);
  });
  for (const auto& [path, folder] : tree) {
    add_tests(tree, path, findings);
    if (std::optional<Pairs> pairs = pairs_in(root, path, folder.files))
      findings.pairs.push_back(std::move(*pairs));
  }
  return findings;
}

}  // namespace assay::init
