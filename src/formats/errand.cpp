#include "formats/errand.hpp"

#include <fmt/format.h>

#include <mutex>

#include <climits>
#include "diagnosis/witness.hpp"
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
const Texts& kept_list(const std::string& key, const std::function<Texts()>& make) {
  static std::mutex mutex;
  static std::map<std::string, Texts> lists;
  const std::scoped_lock lock(mutex);
  const auto known = lists.find(key);
  return known != lists.end() ? known->second : lists[key] = make();
}

// What is copied to a bare target, besides what the format names.
class Baggage {
 public:
  Baggage(const Test& test, const Attempt& attempt, Errand& errand)
      : test_(test), attempt_(attempt), errand_(errand), command_(errand.command) {}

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
    const Texts& paths =
        kept_list(pattern, [&] { return files_matching(pattern, test_, Matches::folders_too); });
    const bool is_of_one_test = contains(text, "{name}") || contains(text, "{stem}") ||
                                contains(text, "{test}") || contains(text, "{dir}") ||
                                contains(text, "{variant}");
    if (paths.empty() && !is_of_one_test)
      throw Error(
          fmt::format(R"(in "files", {} matches nothing)", shown_path(glob_unquote(pattern))));
    errand_.shared_inputs.push_back(&paths);
    errand_.roots.push_back(glob_unquote(
        wildcard == std::string::npos ? pattern : folder_of(pattern.substr(0, wildcard))));
  }

  // What is in the run's folder was made by the target, or is a format's to name.
  void add_if_of_home(std::string_view word) {
    if (word.empty() || word.size() > PATH_MAX) return;
    std::string path = absolute_path(word, folder_);
    const std::string& run = attempt_.visit->run_folder();
    if (is_of_home(path) && is_file(path) && (run.empty() || !is_within(path, run)))
      command_.exchange.inputs.push_back(std::move(path));
  }

  void add_named_files() {
    Texts words = command_.argv;
    for (ShellWord& word : shell_words(command_.through_shell ? command_.argv.back() : ""))
      words.push_back(std::move(word.text));
    for (const auto& [name, value] : command_.env) words.push_back(value.value_or(""));
    for (const std::string& word : words) {
      add_if_of_home(word);
      if (contains(word, '=')) add_if_of_home(word.substr(word.find('=') + 1));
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
      errand_.shared_inputs.push_back(&kept_list("programs of " + folder, [&] {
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
  const Attempt& attempt_;
  Errand& errand_;
  Command& command_;
  std::string folder_;  // the working folder, as it is at home
};

Errand errand_for(const Test& test, const Attempt& attempt, Command command) {
  Errand errand{.command = std::move(command)};
  Exchange& exchange = errand.command.exchange;
  if (!attempt.options->state_folder.empty())
    errand.left_out.push_back(real_path(attempt.options->state_folder));
  if (!attempt.stem.empty()) {
    const std::string own(folder_of(attempt.stem));
    const auto is_in_own = [&](const Exchange::Output& output) {
      return is_within(output.path, own);
    };
    // A fixture's folder is that of the whole suite.
    const bool is_fixture = attempt.stem == attempt.suite_tmp;
    if (is_folder(attempt.tmp))
      (is_fixture ? errand.places : exchange.folders).push_back(attempt.tmp);
    if (!is_fixture && (is_folder(attempt.tmp) || std::ranges::any_of(exchange.outputs, is_in_own)))
      exchange.folders.push_back(own);
    if (is_folder(attempt.suite_tmp)) errand.places.push_back(attempt.suite_tmp);
  }
  if (venue_of(test) == Venue::bare_target) Baggage(test, attempt, errand).gather();
  if (attempt.witness != nullptr && core_keys.stacks.of(test) != "never") {
    errand.source_places = source_places(test);
    errand.on_hang = [&attempt](std::vector<Difference> hang) {
      attempt.witness->saw_hang(std::move(hang));
    };
  }
  return errand;
}

}  // namespace

Ending run_piped_on_target(const Test& test, const Attempt& attempt, Command command,
                           const Streams& streams, const Limits& limits) {
  return attempt.visit->run(errand_for(test, attempt, std::move(command)), streams, limits);
}

FileEnding run_to_files_on_target(const Test& test, const Attempt& attempt, Command command,
                                  const OutputFiles& files, const Limits& limits) {
  Errand errand = errand_for(test, attempt, std::move(command));
  errand.output = files.piped    ? Errand::Output::pipes
                  : files.append ? Errand::Output::appended_files
                                 : Errand::Output::files;
  for (const auto& [name, value] : errand.command.env) {
    if (value != files.out) continue;
    errand.out_name = files.out;
    errand.command.exchange.folders.emplace_back(folder_of(files.out));
  }
  const Fd out = create_file(files.out);
  const Fd err = files.err.empty() ? Fd() : create_file(files.err);
  const Streams streams{.out = writing_to(out, files.out),
                        .err = err ? writing_to(err, files.err) : Sink()};
  const Ending ending = attempt.visit->run(std::move(errand), streams, limits);
  return {ending, Content::of_file(files.out),
          err ? std::optional(Content::of_file(files.err)) : std::nullopt};
}

std::optional<std::string> ask_target(const Test& test, const Attempt& attempt, Command like,
                                      std::string script) {
  constexpr double longest_answer = 60;
  like.set_script(std::move(script));
  like.exchange.outputs.clear();
  std::string out;
  const Ending ending = run_piped_on_target(test, attempt, std::move(like),
                                            {appending_to(out), [](std::string_view /*bytes*/) {}},
                                            {longest_answer, mebibyte, attempt.stop});
  if (ending.kind != Ending::Kind::exited)
    throw Error("a question to the target " + ending_text(ending));
  return ending.code == 0 ? std::optional(std::string(trim(out))) : std::nullopt;
}

}  // namespace assay
