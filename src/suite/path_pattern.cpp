#include "suite/path_pattern.hpp"

#include <algorithm>

#include "sys/path.hpp"

namespace assay {

namespace {

// In a name, a slash is a character like any other.
std::string without_slashes(std::string_view text) { return replace_all(text, "/", "\x1f"); }

}  // namespace

PathPattern::PathPattern(std::string_view pattern, const std::string& root)
    : name_(pattern), whole_(pattern) {
  if (const std::size_t mark = pattern.find(entry_mark); mark != std::string_view::npos &&
                                                         mark < first_wildcard(pattern) &&
                                                         !exists(absolute_path(pattern, root))) {
    has_names_ = true;
    name_ = pattern.substr(mark + entry_mark.size());
    name_glob_.emplace(without_slashes(name_));
    pattern = pattern.substr(0, mark);
  }
  const std::size_t wildcard = first_wildcard(pattern);
  const std::size_t split =
      wildcard == std::string_view::npos ? pattern.size() : pattern.rfind('/', wildcard) + 1;
  lead_ = base_ = absolute_path(glob_unquote(pattern.substr(0, split)), root);
  if (split == pattern.size()) return;
  std::string_view rest = pattern.substr(split);
  if (rest.ends_with('/')) rest.remove_suffix(1);
  rest_.emplace(rest);
  lead_ = join(base_, glob_unquote(rest.substr(0, first_wildcard(rest))));
  if (!contains(rest, "**")) depth_ = std::ranges::count(rest, '/');
}

bool PathPattern::names(const Test& test) const {
  const ContainerEntry& entry = *test.entry;
  if (entry.name == whole_ || (is_plain() && covers(test.path))) return true;
  if (has_names_ && entry.file != base_) return false;
  if (!name_glob_) name_glob_.emplace(without_slashes(name_));
  return entry.is_called(name_) || name_glob_->matches(without_slashes(entry.name));
}

bool PathPattern::may_name_case_of(const Test& test) const {
  if (has_names_ && source_of(test) != base_) return false;
  if (!test.entry || test.entry->name.empty()) return has_names_ || test.entry != nullptr;
  const std::size_t wildcard = first_wildcard(name_);
  return name_.starts_with(test.entry->name + ":") ||
         (wildcard != std::string::npos && contains(name_.substr(wildcard), ':') &&
          test.entry->name.starts_with(name_.substr(0, wildcard)));
}

bool PathPattern::covers(std::string_view path) const {
  if (has_names_ || !is_within(path, base_)) return false;
  if (!rest_) return true;
  for (; path != base_; path = folder_of(path)) {
    if (rest_->matches(relative_path(path, base_))) return true;
  }
  return false;
}

void PathPattern::for_each_file(const std::string& skipped_folder,
                                const Walker::Visit& visit) const {
  if (!is_folder(base_)) {
    if (!rest_ && exists(base_)) visit(found_file_at(base_, false));
    return;
  }
  const auto visit_match = [&](const FoundFile& file) {
    if (!rest_ || rest_->matches(relative_path(join(file.folder, file.name), base_))) visit(file);
  };
  Walker(skipped_folder).walk(base_, visit_match, depth_);
}

}  // namespace assay
