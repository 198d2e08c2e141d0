#include "formats/expectation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/launch.hpp"
#include "formats/reference_glob.hpp"
#include "settings/core_keys.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

// What the test reads or writes, and the references that its other outputs name.
std::vector<std::string> other_files(const Test& test, std::span<const std::string> templates) {
  std::vector<std::string> paths = named_inputs(test);
  Texts named = core_keys.references.of(test);
  for (const auto& [output, references] : core_keys.outputs.of(test)) {
    paths.push_back(absolute_path(expand_text(output, test, {}), folder_of(test.path)));
    named.insert(named.end(), references.begin(), references.end());
  }
  for (const std::string& text : named) {
    if (std::ranges::count(templates, text) == 0) paths.push_back(expand_path(text, test));
  }
  return paths;
}

void add_matching_files(const std::string& pattern, const Test& test,
                        std::span<const std::string> own, std::vector<std::string>& paths) {
  const auto is_another_variants = [&](const std::string& path) {
    const std::string marks = lower(file_name(path)) + ".";
    return std::ranges::any_of(core_keys.variants.of(test), [&](const std::string& variant) {
      const std::string mark = "." + lower(variant) + ".";
      return !equal_nocase(variant, test.variant) && contains(marks, mark) &&
             !contains(lower(file_name(pattern)) + ".", mark);
    });
  };
  for (std::string& path : files_matching(pattern, test)) {
    if (is_another_variants(path)) continue;
    // Beside a reference lies its known bug, which the same glob may well match.
    const bool known_bug = ends_with_nocase(path, ".diff") && !pattern.ends_with(".diff");
    if (!known_bug && std::ranges::count(own, path) == 0) paths.push_back(std::move(path));
  }
}

const std::shared_ptr<const Content>* edit_of(const Preview& files, const std::string& path) {
  if (files.edited.empty()) return nullptr;
  auto found = files.edited.find(real_place(path));
  if (found == files.edited.end()) found = files.edited.find(real_path(path));
  return found != files.edited.end() ? &found->second : nullptr;
}

}  // namespace

bool Preview::has(const std::string& path) const {
  const auto* edit = edit_of(*this, path);
  return edit != nullptr ? *edit != nullptr : exists(path);
}

std::shared_ptr<const Content> Preview::content_of(const std::string& path) const {
  if (const auto* edit = edit_of(*this, path)) return *edit;
  std::optional<Content> content = Content::if_present(path);
  return content ? std::make_shared<Content>(std::move(*content)) : nullptr;
}

std::vector<References> candidates_of(const Expectation& expectation, const Preview& files) {
  const std::string& own = expectation.variant_reference;
  std::vector<std::string> paths = expectation.references;
  if (paths.size() > 1)
    std::erase_if(paths, [&](const std::string& path) { return !files.has(path); });
  if (paths.empty()) paths = {expectation.references.front()};
  if (!own.empty() && files.has(own)) paths = {own};

  std::vector<References> candidates;
  for (const std::string& path : paths) {
    const std::string known_bug = with_extension(path, "diff");
    const std::string own_bug = own.empty() ? known_bug : with_extension(own, "diff");
    candidates.push_back({path, own.empty() || files.has(own_bug) ? own_bug : known_bug,
                          own.empty() ? path : own, own_bug});
  }
  return candidates;
}

std::vector<std::string> expand_references(std::span<const std::string> templates,
                                           const Test& test) {
  std::vector<std::string> paths;
  for (const std::string& text : templates) {
    if (!is_reference_glob(text, test)) {
      paths.push_back(expand_path(text, test));
    } else {
      add_matching_files(expand_glob(text, test), test, other_files(test, templates), paths);
    }
  }
  if (paths.empty()) {
    throw Error(fmt::format("no reference: nothing matches {}",
                            project_path(test, expand_path(templates.front(), test))));
  }
  return paths;
}

std::string variant_file(const Test& test, std::string_view reference) {
  if (test.variant.empty()) return {};
  const std::string_view extension = extension_of(reference);
  return fmt::format("{}.{}{}", reference.substr(0, reference.size() - extension.size()),
                     test.variant, extension);
}

std::string with_extension(const std::string& base, const std::string& extension) {
  std::string upper = extension;
  std::ranges::transform(upper, upper.begin(), [](unsigned char c) { return std::toupper(c); });
  std::string path = fmt::format("{}.{}", base, extension);
  if (exists(path)) return path;
  for (const std::string& other : {lower(extension), upper}) {
    std::string respelt = fmt::format("{}.{}", base, other);
    if (other != extension && exists(respelt)) return respelt;
  }
  return path;
}

std::string short_name(const Test& test, const std::string& path) {
  if (folder_of(path) == folder_of(test.path)) return std::string(file_name(path));
  return project_path(test, path);
}

}  // namespace assay
