#include "target/shell/path_map.hpp"

#include <algorithm>

#include "sys/path.hpp"

namespace assay {
namespace {

bool is_of_name(char c) {
  return is_word(c) || contains("-+.~", c) || static_cast<unsigned char>(c) > 127;
}

// An option such as -I may come before a path, but no other part of one.
bool may_start_path(std::string_view before) {
  std::size_t start = before.size();
  while (start != 0 && is_of_name(before[start - 1])) --start;
  if (start == before.size()) return !before.ends_with('}') && !before.ends_with(')');
  return before[start] == '-' && (start == 0 || before[start - 1] != '/');
}

// How much of the text is that folder's path; 0 if it starts with another. In a script, all from a
// character that needs quotes on may be spelt in many ways.
std::size_t length_as(std::string_view folder, std::string_view text, bool is_script) {
  const std::size_t plain = is_script ? folder.find_first_of("'\"$`\\") : std::string_view::npos;
  if (folder.empty() || !text.starts_with(folder.substr(0, plain))) return 0;
  if (plain != std::string_view::npos) return plain > 1 ? plain : 0;
  return text.size() == folder.size() || !is_of_name(text[folder.size()]) ? folder.size() : 0;
}

}  // namespace

PathMap::PathMap(std::string top, const Errand& errand)
    : top_(std::move(top)), run_folder_(errand.run_folder), roots_(errand.roots) {
  const Exchange& exchange = errand.command.exchange;
  for (const Texts* paths : {&exchange.folders, &exchange.inputs}) {
    for (const std::string& path : *paths) {
      if (!covers(path)) roots_.push_back(path);
    }
  }
  std::erase(roots_, "/");
}

bool PathMap::covers(std::string_view path) const {
  const auto holds_it = [&](const std::string& root) {
    return root.size() > 1 && is_within(path, root);
  };
  return holds_it(run_folder_) || std::ranges::any_of(roots_, holds_it);
}

std::string PathMap::place_of(std::string_view path) const {
  return std::string(!run_folder_.empty() && is_within(path, run_folder_) ? "run" : "fs")
      .append(path);
}

std::string PathMap::path_there(std::string_view path) const {
  return covers(path) ? join(top_, place_of(path)) : std::string(path);
}

std::string PathMap::text_there(std::string_view text) const { return moved(text, false); }
std::string PathMap::script_there(std::string_view script) const { return moved(script, true); }

std::string PathMap::moved(std::string_view text, bool is_script) const {
  std::string result;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    std::size_t length = 0;
    if (rest.front() == '/' && may_start_path(text.substr(0, at))) {
      for (const std::string& root : roots_)
        length = std::max(length, length_as(root, rest, is_script));
      const std::size_t as_run = length_as(run_folder_, rest, is_script);
      // Both may be known only up to the same quote.
      const bool is_of_run =
          as_run > length ||
          (as_run != 0 && contains(rest.substr(0, 2 * run_folder_.size()),
                                   run_folder_.substr(run_folder_.find_last_of("'\"$`\\") + 1)));
      length = std::max(length, as_run);
      if (length != 0) result += top_ + (is_of_run ? "/run" : "/fs");
    }
    length = std::max<std::size_t>(length, 1);
    result += rest.substr(0, length);
    at += length;
  }
  return result;
}

void PathRestorer::add_rest(std::string_view bytes) {
  runs_.feed(bytes, sink_, [] {});
}

void PathRestorer::add(std::string_view bytes) {
  files_.feed(bytes, [this](std::string_view text) { add_rest(text); }, [] {});
}

void PathRestorer::finish() {
  add_rest(files_.finish());
  if (const std::string rest = runs_.finish(); !rest.empty()) sink_(rest);
}

}  // namespace assay
