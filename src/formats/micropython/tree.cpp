#include "formats/micropython/tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "formats/build_folder.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::micropython {
namespace {

constexpr std::string_view runner_name = "run-tests.py";
constexpr std::string_view pattern_table = "tests_with_regex_output";

// For a tree whose runner has no such table.
constexpr auto usual_tests_with_patterns = std::to_array<std::string_view>(
    {"basics/builtin_help.py", "basics/bytes_compare3.py", "basics/weakref_callback_exception.py",
     "micropython/meminfo.py", "misc/sys_settrace_cov.py", "net_inet/tls_text_errors.py",
     "ports/esp32/partition_ota.py", "ports/unix/extra_coverage.py", "thread/thread_exc2.py"});

std::string row_of(std::string_view table, std::string_view key, std::string_view value) {
  return fmt::format("{}:{}:{}", table, key, value);
}

}  // namespace

std::string tree_above(std::string_view folder) {
  for (;; folder = folder_of(folder)) {
    if (is_file(join(folder, runner_name)) || is_folder(join(folder, "feature_check")))
      return std::string(folder);
    if (folder.size() <= 1) return {};
  }
}

bool is_usual_folder(std::string_view folder, const std::string& tree) {
  static const std::set<std::string_view> usual{"basics",     "cmdline", "extmod",      "float",
                                                "import",     "io",      "micropython", "misc",
                                                "ports/unix", "stress",  "thread",      "unicode"};
  const std::string name = relative_path(folder, tree);
  return is_file(join(tree, runner_name)) ? usual.contains(name) : name != "feature_check";
}

// A table is an assignment at the left margin. Of its strings, one before a colon or a `]` is a
// key.
RunnerTables::RunnerTables(std::string_view source) {
  std::string_view table;
  std::string_view key;
  for (std::string_view line : split_lines(source)) {
    if (is_word(line.front())) {
      const std::string_view name = line.substr(0, line.find_first_of(" ["));
      table = contains(line, " = ") ? name : "";
      if (table == "special_tests") table = pattern_table;  // its name in older releases
      key = {};
      rows_.insert(row_of(table, "", ""));
    }
    const bool is_subscripted = !table.empty() && line.starts_with(fmt::format("{}[", table));
    for (bool is_first = true; !table.empty(); is_first = false) {
      const std::size_t start = line.find_first_of("\"#");
      const std::size_t end = line.find('"', start + 1);
      if (start == std::string_view::npos || line[start] == '#' || end == std::string_view::npos)
        break;
      const std::string_view text = line.substr(start + 1, end - start - 1);
      line.remove_prefix(end + 1);
      if (line.starts_with(':') || (is_subscripted && is_first)) {
        key = text;
        rows_.insert(row_of(table, key, ""));
      } else {
        rows_.insert(row_of(table, key, text));
      }
    }
  }
}

std::shared_ptr<const RunnerTables> RunnerTables::of(const std::string& tree) {
  static std::mutex mutex;
  static std::map<std::string, std::shared_ptr<const RunnerTables>> known;
  const std::string path = tree.empty() ? "" : join(tree, runner_name);
  const std::string key = path + stamp_of(path);
  const std::scoped_lock lock(mutex);
  std::shared_ptr<const RunnerTables>& tables = known[key];
  if (!tables) tables = std::make_shared<RunnerTables>(text_or_nothing(path));
  return tables;
}

bool RunnerTables::lists(std::string_view table, std::string_view test,
                         std::string_view key) const {
  return rows_.contains(row_of(table, key, test));
}

bool RunnerTables::has_patterns(std::string_view test) const {
  return lists(pattern_table, "") ? lists(pattern_table, test)
                                  : std::ranges::count(usual_tests_with_patterns, test) != 0;
}

// Its entry names the hosts on which it is flaky, unless that is all of them.
bool RunnerTables::is_flaky(std::string_view test) const {
  const auto has = [&](std::string_view host) {
    return rows_.contains(row_of("flaky_tests_to_ignore", test, host));
  };
  return has("") && (has("linux") || (!has("darwin") && !has("win32")));
}

TreePlace::TreePlace(std::string script) : tree(tree_above(folder_of(script))) {
  // A link may lead into a tree.
  if (tree.empty()) tree = tree_above(folder_of(script = real_place(script)));
  name = relative_path(script, tree.empty() ? folder_of(folder_of(script)) : tree);
  tables = RunnerTables::of(tree);
}

}  // namespace assay::micropython
