#include "standin/prove/state.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "model/diagnostic.hpp"
#include "report/page.hpp"
#include "standin/prove/yaml_tree.hpp"
#include "sys/atomic_file.hpp"
#include "sys/file.hpp"

namespace assay::prove {
namespace {

double wall_time() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

// Which tests a query takes, and by which field it sorts them.
struct Query {
  enum class Takes { all, last_generation, nonzero, zero, changed };
  std::string_view name;
  Takes takes;
  const char* field;
  double direction;  // 0 keeps the order of the last run
};

constexpr auto state_queries = std::to_array<Query>({
    {"all", Query::Takes::all, "seq", 0},
    {"last", Query::Takes::last_generation, "gen", 0},
    {"failed", Query::Takes::nonzero, "last_result", -1},
    {"passed", Query::Takes::zero, "last_result", 0},
    {"todo", Query::Takes::nonzero, "last_todo", -1},
    {"hot", Query::Takes::nonzero, "last_fail_time", -1},
    {"slow", Query::Takes::all, "elapsed", -1},
    {"fast", Query::Takes::all, "elapsed", 1},
    {"new", Query::Takes::all, "mtime", -1},
    {"old", Query::Takes::all, "mtime", 1},
    {"fresh", Query::Takes::changed, "mtime", 0},
});

const Query& query_named(std::string_view text) {
  const auto* query =
      std::ranges::find(state_queries, text.substr(0, text.find(':')), &Query::name);
  if (query == state_queries.end()) throw Error(fmt::format(R"(unknown --state "{}")", text));
  return *query;
}

double field_of(const std::map<std::string, double>& record, const char* name) {
  const auto field = record.find(name);
  return field != record.end() ? field->second : 0;
}

double number_in(const YamlNode& node) { return std::strtod(node.text.c_str(), nullptr); }

std::string yaml_quoted(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) {
    const bool special = c == '"' || c == '\\' || (c >= 0 && c < ' ');
    quoted += special ? fmt::format("\\x{:02x}", static_cast<int>(c)) : std::string(1, c);
  }
  return quoted + '"';
}

}  // namespace

State::State(std::string file, std::vector<std::string> switches) : file_(std::move(file)) {
  for (std::string& word : switches) {
    if (word == "adrian") queries_.insert(queries_.end(), {"hot", "all"});
    if (word == "adrian" || word == "save") {
      saves_ = true;
    } else {
      query_named(word);
      queries_.push_back(std::move(word));
    }
  }
  if (!switches.empty() && is_file(file_)) load();
}

void State::load() {
  for (const YamlNode& part : read_yaml(file_).children) {
    if (part.key == "generation") generation_ = number_in(part) + 1;
    if (part.key == "last_run_time") last_run_time_ = number_in(part);
    if (part.key != "tests") continue;
    for (const YamlNode& test : part.children) {
      struct stat status{};
      if (stat(test.key.c_str(), &status) != 0) continue;
      Record& record = tests_[test.key];
      for (const YamlNode& field : test.children) {
        if (field.text != "~") record[field.key] = number_in(field);
      }
      record["mtime"] = static_cast<double>(status.st_mtime);
      sequence_ = std::max(sequence_, record["seq"] + 1);
    }
  }
}

std::vector<std::string> State::answer(std::string_view text) const {
  const Query& query = query_named(text);
  std::vector<std::tuple<double, double, std::string>> found;
  for (const auto& [name, record] : tests_) {
    const double value = field_of(record, query.field);
    using enum Query::Takes;
    if ((query.takes == last_generation && value < generation_ - 1) ||
        (query.takes == nonzero && value == 0) || (query.takes == zero && value != 0) ||
        (query.takes == changed && value < last_run_time_)) {
      continue;
    }
    found.emplace_back(value * query.direction, field_of(record, "seq"), name);
  }
  std::ranges::sort(found);
  text.remove_prefix(query.name.size());
  const std::uint64_t limit = consume(text, ":") ? consume_number(text).value_or(0) : 0;
  std::vector<std::string> names;
  for (const auto& each : found) {
    if (limit == 0 || names.size() < limit) names.push_back(std::get<std::string>(each));
  }
  return names;
}

std::vector<std::string> State::selected() const {
  if (selects() && tests_.empty()) warn("there is no saved state, so --state selects nothing");
  std::vector<std::string> names;
  for (const std::string& query : queries_) {
    for (std::string& name : answer(query)) names.push_back(std::move(name));
  }
  return names;
}

void State::observe(const std::string& test, std::uint64_t failures, std::uint64_t todos,
                    double seconds) {
  if (!saves_) return;
  Record& record = tests_[test];
  record["seq"] = sequence_++;
  record["gen"] = generation_;
  record["last_result"] = static_cast<double>(failures);
  record["last_todo"] = static_cast<double>(todos);
  record["elapsed"] = seconds;
  record["last_run_time"] = record[failures != 0 ? "last_fail_time" : "last_pass_time"] =
      wall_time();
  ++record[failures != 0 ? "total_failures" : "total_passes"];
}

void State::save() const {
  if (!saves_) return;
  AtomicFile file(file_);
  file.write(fmt::format("---\ngeneration: {}\nlast_run_time: {}\ntests:{}\n", generation_,
                         wall_time(), tests_.empty() ? " {}" : ""));
  for (const auto& [name, record] : tests_) {
    file.write(fmt::format("  {}:\n", yaml_quoted(name)));
    for (const auto& [key, value] : record) file.write(fmt::format("    {}: {}\n", key, value));
  }
  file.write("version: 1\n...\n");
  file.commit();
}

}  // namespace assay::prove
