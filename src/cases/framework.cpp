#include "cases/framework.hpp"

#include <algorithm>
#include <cstring>

#include "formats/launch.hpp"
#include "settings/core_keys.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"
#include "trace/program_head.hpp"

namespace assay {

Framework::Framework(std::string_view name, Texts its_marks, std::string_view its_report_start)
    : Format({.name = name,
              .optional_keys = {&core_keys.command, &core_keys.batch, &core_keys.arguments},
              .takes_bare_programs = true,
              .has_unknown_sources = true,
              .travels = FormatFacts::Travels::anywhere}),
      marks(std::move(its_marks)),
      report_start(its_report_start) {}

bool holds_mark(const std::string& path, const Texts& reversed_marks) try {
  constexpr std::uint64_t block = 256 * kibibyte;
  constexpr std::uint64_t overlap = 128;
  if (!is_file(path)) return false;
  const Content content = Content::of_file(path);
  if (!contains(content.read(0, 512), '\0')) return false;
  Texts wanted = reversed_marks;
  for (std::string& mark : wanted) std::ranges::reverse(mark);
  std::vector<char> buffer(block + overlap);
  const std::uint64_t size = std::min(loaded_size_of(path).value_or(UINT64_MAX), content.size());
  for (std::uint64_t at = 0; at < size; at += block) {
    const std::string_view text = content.read(at, buffer);
    const auto is_there = [&](const std::string& mark) {
      return memmem(text.data(), text.size(), mark.data(), mark.size()) != nullptr;
    };
    if (std::ranges::any_of(wanted, is_there)) return true;
  }
  return false;
} catch (const Error&) {
  return false;  // starting it will tell what is wrong
}

Command with_arguments(Command command, const Texts& arguments) {
  if (command.through_shell && command.argv.size() == 3) {
    command.argv.back() = std::string(trim_right(command.argv.back()));
    for (const std::string& word : arguments) command.argv.back() += " " + shell_quote(word);
  } else {
    command.argv.insert(command.argv.end(), arguments.begin(), arguments.end());
  }
  return command;
}

bool Framework::recognises(const Test& file, std::string_view head, const Warn& /*warn*/) const {
  const bool may_be_binary = head.empty() || head.starts_with("\177ELF");
  return may_be_binary && holds_mark(file.path, marks);
}

// It starts where it would if the user typed its name.
std::optional<CaseProgram> Framework::program_of(const Test& test, const Attempt& attempt) const {
  const Settings& settings = *test.settings;
  Command command =
      command_of(test, attempt, settings.suite.empty() ? start_folder() : settings.root, {});
  if (command.argv.empty()) command.argv = own_arguments(test, command);
  return CaseProgram{test.path, std::move(command)};
}

Verdict Framework::run(const Test& /*test*/, const Attempt& /*attempt*/) const {
  throw Error("its cases have not been listed");
}

std::optional<Command> Framework::by_hand(const Test& test, const Attempt& attempt) const {
  return plain_command(*this, test, attempt);
}

Command Framework::plain_command(const Format& owner, const Test& test,
                                 const Attempt& attempt) const {
  const ProgramCase* own = test.as_case.get();
  return command_for(program_for(owner, test, attempt, own != nullptr && own->siblings == 0),
                     {&own, own != nullptr ? 1U : 0U}, {});
}

CaseProgram Framework::program_for(const Format& owner, const Test& test, const Attempt& attempt,
                                   bool is_single_case) const {
  std::optional<CaseProgram> program = owner.program_of(test, attempt);
  if (!program) throw Error("its program, or a file that it needs, has gone since it was listed");
  if (is_single_case) take_case_name(program->arguments);
  std::ranges::copy(core_keys.arguments.of(test), std::back_inserter(program->arguments));
  return std::move(*program);
}

Command Framework::command_for(CaseProgram program, std::span<const ProgramCase* const> cases,
                               const ProcessFiles& files) const {
  select(cases, files, program.arguments, program.command.env);
  return with_arguments(std::move(program.command), program.arguments);
}

}  // namespace assay
