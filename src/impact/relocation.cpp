#include "impact/relocation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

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

Relocation::Relocation(const TraceRecord& record, const Surroundings& now, FileStates& states)
    : record_(record), now_(now), states_(states), shifts_(record.surroundings.size()) {
  for (std::size_t i = 0; i < shifts_.size(); ++i) {
    const Surroundings& then = record.surroundings[i];
    Shift& shift = shifts_[i];
    shift.facts = differing_names(then.facts, now.facts);
    for (std::string& name : differing_names(then.variables, now.variables))
      (is_volatile_variable(name) ? shift.volatile_variables : shift.variables)
          .push_back(std::move(name));
    if (then.root == now.root && shift.volatile_variables.empty()) continue;
    if (then.root != now.root) words_.insert(then.root);
    words_.insert(shift.volatile_variables.begin(), shift.volatile_variables.end());
    shift.search = std::make_unique<SetSearch>(
        record,
        [this, &then, &shift](const TracedInput& input) { return fault_of(input, then, shift); });
  }
}

// A file that cannot be read may hold them all.
const Texts& Relocation::words_in(const TracedInput& input) {
  const auto [entry, is_new] = found_words_.try_emplace(&input);
  if (!is_new) return entry->second;
  std::set<std::string> found;
  try {
    if (!any_word_) {
      Texts patterns;
      std::ranges::transform(words_, std::back_inserter(patterns), regex_quote);
      any_word_.emplace(fmt::format("{}", fmt::join(patterns, "|")), Regex::Unit::byte);
    }
    const Content content = Content::of_file(input.path);
    for (std::uint64_t offset = 0; offset < content.size(); offset += mebibyte) {
      const std::string block = content.read(offset, mebibyte + (4 * kibibyte));
      if (!any_word_->found_in(block)) continue;
      std::ranges::copy_if(words_, std::inserter(found, found.end()),
                           [&](const std::string& word) { return contains(block, word); });
    }
  } catch (const Error&) {
    found = words_;
  }
  return entry->second = Texts(found.begin(), found.end());
}

std::string Relocation::fault_of(const TracedInput& input, const Surroundings& then,
                                 const Shift& shift) {
  if (input.aspect == Aspect::made) return {};
  if (is_within(input.path, now_.root)) {
    if (input.state.kind != FileKind::file || input.aspect != Aspect::entry) return {};
    for (const std::string& word : words_in(input)) {
      if (word == then.root)
        return fmt::format("{} holds the path {}, where the project no longer is",
                           shown_path(input.path), word);
      if (std::ranges::count(shift.volatile_variables, word) != 0)
        return fmt::format("{}, and {} names it", variable_text(word), shown_path(input.path));
    }
    return {};
  }
  // What lay near the project may have been reached from there, through `..`.
  const std::string_view top = std::string_view(then.root).substr(0, then.root.find('/', 1));
  if (then.root == now_.root || (!is_within(input.path, top) && input.path != "/")) return {};
  const std::string moved = absolute_path(relative_path(input.path, then.root), now_.root);
  if (states_.input(input.aspect, moved).state == input.state) return {};
  return fmt::format("the project has moved, and {} is not what {} was", moved, input.path);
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
