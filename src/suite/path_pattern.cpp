#include "suite/path_pattern.hpp"

#include <algorithm>

#include "sys/path.hpp"

namespace assay {

PathPattern::PathPattern(std::string_view pattern, const std::string& root) {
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

bool PathPattern::covers(std::string_view path) const {
  if (!is_within(path, base_)) return false;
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
