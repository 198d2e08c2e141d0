#include "impact/relocation.hpp"

#include <fmt/format.h>

#include "impact/definitions.hpp"
#include "settings/core_keys.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

// The test never sees the value that assay has. PATH and the like only get longer.
bool is_overridden(const Test& test, const std::string& variable) {
  return variable != "PATH" && core_keys.env.of(test).contains(variable) &&
         (!has_fixture(test) || core_keys.suite_env.of(test).contains(variable));
}

std::string variable_text(std::string_view name) {
  return fmt::format("the variable {} has changed", name);
}

}  // namespace

Relocation::Relocation(const TraceRecord& record, const RunSurroundings& now, FileStates& states)
    : record_(record), now_(now), states_(states), shifts_(record.surroundings.size()) {
  WordSearch::Words words;
  for (std::size_t i = 0; i < shifts_.size(); ++i) {
    const RunSurroundings& then = record.surroundings[i];
    Shift& shift = shifts_[i];
    shift.facts = differing_names(then.facts, now.facts);
    for (std::string& name : differing_names(then.variables, now.variables))
      (is_volatile_variable(name) ? shift.volatile_variables : shift.variables)
          .push_back(std::move(name));
    if (then.root == now.root && shift.volatile_variables.empty()) continue;
    if (then.root != now.root) words.insert(then.root);
    words.insert(shift.volatile_variables.begin(), shift.volatile_variables.end());
    shift.search = std::make_unique<SetSearch>(
        record,
        [this, &then, &shift](const TracedInput& input) { return fault_of(input, then, shift); });
  }
  if (!words.empty()) search_.emplace(std::move(words));
}

const WordSearch::Words& Relocation::words_in(const TracedInput& input) {
  const auto [entry, is_new] = found_words_.try_emplace(&input);
  const bool has_content = input.state.kind == FileKind::file && input.aspect == Aspect::entry &&
                           !is_kernel_file(input.path);
  if (is_new && has_content && search_) entry->second = search_->in_file(input.path);
  return entry->second;
}

std::string Relocation::fault_of_move(const TracedInput& input, const std::string& old_root) {
  if (input.aspect == Aspect::made)
    return input.path.starts_with(now_.root + "/../")
               ? "the project has moved, and it reaches that by its name"
               : "";
  const bool is_inside = is_within(input.path, now_.root);
  if ((is_inside || !is_within(input.path, "/usr")) && words_in(input).contains(old_root))
    return fmt::format("{} holds the path {}, where the project no longer is",
                       shown_path(input.path), old_root);
  // What lay near the project may have been reached from there, through `..`.
  const std::string_view top = std::string_view(old_root).substr(0, old_root.find('/', 1));
  if (is_inside || (!is_within(input.path, top) && input.path != "/")) return {};
  const std::string moved = absolute_path(relative_path(input.path, old_root), now_.root);
  if (states_.input(input.aspect, moved).state == input.state) return {};
  return fmt::format("the project has moved, and {} is not what {} was", moved, input.path);
}

std::string Relocation::fault_of(const TracedInput& input, const RunSurroundings& then,
                                 const Shift& shift) {
  for (const std::string& name : shift.volatile_variables) {
    if (is_within(input.path, now_.root) && words_in(input).contains(name))
      return fmt::format("{}, and {} names it", variable_text(name), shown_path(input.path));
  }
  return then.root == now_.root ? "" : fault_of_move(input, then.root);
}

Texts Relocation::reasons_for(const Test& test, const RecordedTest& recorded, bool all) {
  const Shift& shift = shifts_[recorded.surroundings - record_.surroundings.data()];
  Texts reasons;
  for (const std::string& fact : shift.facts) reasons.push_back(fact + " has changed");
  for (const std::string& name : shift.variables) {
    if (!is_overridden(test, name)) reasons.push_back(variable_text(name));
  }
  if (!shift.search || (!all && !reasons.empty())) return reasons;
  const auto [settings, is_new] = settings_bytes_.try_emplace(test.settings.get());
  if (is_new) settings->second = bytes_of(*test.settings);
  for (const std::string& name : shift.volatile_variables) {
    if (contains(settings->second, name) || (test.entry && contains(test.entry->text, name)))
      reasons.push_back(variable_text(name) + ", and its settings name it");
  }
  shift.search->add_faults(*recorded.set, all, reasons);
  return reasons;
}

}  // namespace assay
