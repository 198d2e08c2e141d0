#include "formats/baggage.hpp"

#include <fmt/format.h>

#include <climits>
#include <mutex>

#include "formats/launch.hpp"
#include "formats/reference_glob.hpp"
#include "match/glob.hpp"
#include "match/shell_words.hpp"
#include "settings/target_keys.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

// Each is made once, and never changes.
SharedPaths kept_list(const std::string& key, const std::function<Texts()>& make) {
  static std::mutex mutex;
  static std::map<std::string, SharedPaths> lists;
  const std::scoped_lock lock(mutex);
  const auto known = lists.find(key);
  return known != lists.end() ? known->second : lists[key] = std::make_shared<const Texts>(make());
}

class Baggage {
 public:
  Baggage(const Test& test, Errand& errand)
      : test_(test), errand_(errand), command_(errand.command) {}

  void gather() {
    const std::string own_folder(folder_of(source_of(test_)));
    errand_.roots = {test_.settings->root, start_folder()};
    if (!is_system_file(own_folder)) errand_.roots.push_back(own_folder);
    errand_.roots.insert(errand_.roots.end(),
                         {command_.exchange.view_of, command_.exchange.program_folder});
    for (const std::string& folder : core_keys.first_on_path.of(test_)) {
      if (!is_system_file(folder)) errand_.roots.push_back(folder);
    }
    for (const std::string& text : target_keys.files.of(test_)) add_glob(text);
    folder_ =
        command_.exchange.view_of.empty() ? absolute_path(command_.cwd) : command_.exchange.view_of;
    if (is_of_home(folder_) && is_folder(folder_)) errand_.places.push_back(folder_);
    if (!test_.fileless) add_if_of_home(test_.path);
    if (is_file(command_.input)) command_.exchange.inputs.push_back(command_.input);
    for (const Exchange::Output& output : command_.exchange.outputs) {
      if (std::string parent(folder_of(output.path));
          is_of_home(parent) && is_folder(parent) && !is_of_run(parent))
        errand_.places.push_back(std::move(parent));
    }
    add_named_files();
    add_programs();
  }

 private:
  bool is_of_home(std::string_view path) const {
    return std::ranges::any_of(errand_.roots, [&](const std::string& root) {
      return root.size() > 1 && is_within(path, root);
    });
  }

  void add_glob(const std::string& text) {
    const std::string pattern = expand_glob(text, test_);
    const std::size_t wildcard = first_wildcard(pattern);
    const SharedPaths paths =
        kept_list(pattern, [&] { return files_matching(pattern, test_, Matches::folders_too); });
    const bool is_of_one_test = contains(text, "{name}") || contains(text, "{stem}") ||
                                contains(text, "{test}") || contains(text, "{dir}") ||
                                contains(text, "{variant}");
    if (paths->empty() && !is_of_one_test)
      throw Error(
          fmt::format(R"(in "files", {} matches nothing)", shown_path(glob_unquote(pattern))));
    errand_.shared_inputs.push_back(paths);
    errand_.roots.push_back(glob_unquote(
        wildcard == std::string::npos ? pattern : folder_of(pattern.substr(0, wildcard))));
  }

  // What is in the run's folder was made by the target, or is a format's to name.
  bool is_of_run(std::string_view path) const {
    return !errand_.run_folder.empty() && is_within(path, errand_.run_folder);
  }

  void add_if_of_home(std::string_view word) {
    if (word.empty() || word.size() > PATH_MAX) return;
    std::string path = absolute_path(word, folder_);
    // A folder that holds the test would be much of the project.
    const bool is_wanted = is_file(path) || (is_folder(path) && !is_within(folder_, path) &&
                                             !is_within(source_of(test_), path) &&
                                             !is_within(errand_.run_folder, path));
    if (is_wanted && is_of_home(path) && !is_of_run(path))
      command_.exchange.inputs.push_back(std::move(path));
  }

  // A word may be a script of its own, a list, a glob, or an option with its value.
  void add_named_files() {
    Texts words = command_.argv;
    for (const auto& [name, value] : command_.env) {
      if (name != "PATH") words.push_back(value.value_or(""));
    }
    for (const std::string& text : Texts(words)) {
      for (ShellWord& word : shell_words(text.find_first_of(" <") != std::string::npos ? text : ""))
        words.push_back(std::move(word.text));
    }
    for (const std::string& word : words) {
      add_if_of_home(word);
      for (const std::string_view part : split_words(word, "=:,")) {
        if (part != word) add_if_of_home(part);
        if (part.size() > 2 && part.starts_with('-')) add_if_of_home(part.substr(2));
      }
      if (word.find_first_of("*?") != std::string::npos && !contains(word, "**") &&
          word.find_first_of("{[\\") == std::string::npos &&
          is_of_home(absolute_path(word, folder_))) {
        for (const std::string& path :
             files_matching(absolute_path(word, glob_quote(folder_)), test_))
          add_if_of_home(path);
      }
    }
  }

  // Or else the target's own program of that name would be tested.
  void add_programs() {
    const std::string own = ":" + search_path({});
    std::string path = command_.env.contains("PATH") ? search_path(command_) : "";
    if (path.ends_with(own)) path.resize(path.size() - own.size());
    for (const std::string_view entry : split_words(path, ":")) {
      const std::string folder = absolute_path(entry, folder_);
      if (!is_of_home(folder) || !is_folder(folder)) continue;
      errand_.shared_inputs.push_back(kept_list("programs of " + folder, [&] {
        Texts programs;
        for (const FolderEntry& each : list_folder(folder)) {
          if (!each.folder && is_executable(join(folder, each.name)))
            programs.push_back(join(folder, each.name));
        }
        return programs;
      }));
    }
  }

  const Test& test_;
  Errand& errand_;
  Command& command_;
  std::string folder_;  // the working folder, as it is at home
};

}  // namespace

void add_baggage(const Test& test, Errand& errand) { Baggage(test, errand).gather(); }

Texts early_baggage(const Test& test, const Format& format) try {
  constexpr std::uint64_t small_file = 64 * kibibyte;
  if (!test.settings->stage && !has_fixture(test) && !core_keys.serial.of(test))
    return !test.entry && size_of(open_to_read(test.path)) <= small_file ? Texts{test.path}
                                                                         : Texts();
  Errand errand{format.by_hand(test, {}).value_or(Command())};
  add_baggage(test, errand);
  Texts paths = std::move(errand.command.exchange.inputs);
  for (const SharedPaths& list : errand.shared_inputs)
    paths.insert(paths.end(), list->begin(), list->end());
  if (format.is_isolated(test)) paths.push_back(real_path(absolute_path(errand.command.cwd)));
  return paths;
} catch (const Error&) {
  return {};  // the test fails when it runs
}

}  // namespace assay
