#include "formats/ddtt/log_entries.hpp"

#include "match/regex.hpp"
#include "model/text.hpp"

namespace assay::ddtt {

std::vector<LogEntry> log_entries(std::string_view text) {
  const Regex start(R"(^\d{4}-\d\d-\d\d [\d:.]+ \[.*?\] )", Regex::Unit::byte);
  std::vector<LogEntry> entries;
  for (std::string_view line : split_words(text, "\n")) {
    const auto take_until = [&](std::string_view end) {
      std::string field(line.substr(0, line.find(end)));
      line.remove_prefix(field.size() + end.size());
      return field;
    };
    if (start.found_in(line)) {
      entries.push_back({take_until(" "), take_until(" ["), take_until("] "), std::string(line)});
    } else if (!entries.empty()) {
      entries.back().text.append("\n").append(line);
    }
  }
  for (LogEntry& entry : entries) entry.marked = contains(entry.text, " -> ERROR: ");
  return entries;
}

}  // namespace assay::ddtt
