#include "revisions/bisect.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "report/result_view.hpp"
#include "revisions/logged_command.hpp"
#include "store/history.hpp"
#include "store/schema.hpp"
#include "suite/build_search.hpp"
#include "suite/path_argument.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"
#include "sys/supervisor.hpp"
#include "vcs/checkout.hpp"

namespace assay {
namespace {

std::string with_last_line(const CommandFailure& failure) {
  const std::string_view text = last_line(failure.log.text);
  return text.empty() ? failure.reason : fmt::format("{}: {}", failure.reason, clip(text, 200));
}

std::string last_good_revision(const Test& test, const std::string& state_folder) {
  std::string revision = exists(history_file(state_folder))
                             ? History(state_folder).pasts_of({&test, 1}).front().good_revision
                             : "";
  if (revision.empty())
    throw Error(fmt::format(
        "no stored run has seen {} pass at a commit without edits; name one with --good",
        label(test)));
  return revision;
}

// A link in an old revision must not lead the copy out of the clone.
void copy_into(const std::string& clone, const std::string& top, const std::string& path) {
  namespace fs = std::filesystem;
  const std::string copy = join(clone, relative_path(path, top));
  const std::string folder(folder_of(copy));
  if (!is_within(real_path(folder), real_path(clone)))
    throw Error(fmt::format("--keep {}: a link leads it out of the repository", shown_path(path)));
  remove_tree(copy);
  make_folders(folder);
  fs::copy(path, copy, fs::copy_options::recursive | fs::copy_options::copy_symlinks);
}

// The text, with each path of the working copy made that of the clone.
std::string moved_into(const std::string& clone, const std::string& top, std::string_view text) {
  std::string moved;
  for (std::size_t at = text.find(top); at != std::string_view::npos; at = text.find(top)) {
    const std::string_view rest = text.substr(at + top.size());
    const bool is_whole = rest.empty() || contains("/:; \"'", rest.front());
    moved.append(text.substr(0, at)).append(is_whole ? clone : top);
    text = rest;
  }
  return moved.append(text);
}

Command moved_into(const std::string& clone, const std::string& top, Command command) {
  for (std::string& word : command.argv) word = moved_into(clone, top, word);
  for (auto& [name, value] : command.env) {
    if (value) value = moved_into(clone, top, *value);
  }
  command.env.merge(outside_git_hook());
  command.env["PWD"] = command.cwd = moved_into(clone, top, command.cwd);
  return command;
}

void draw_step(Page& page, const Commit& commit, const Finding& finding) {
  constexpr std::array inks{Ink::green, Ink::red, Ink::yellow};
  page.put(fmt::format("{:<6}", name_of(finding.kind)),
           inks.at(static_cast<std::size_t>(finding.kind)));
  page.put(fmt::format("{} {}", to_string(Revision{commit.hash}), commit.subject));
  page.line(finding.reason.empty() ? "" : fmt::format("  ({})", finding.reason), Ink::dim);
  page.flush();
}

}  // namespace

Finding TestJudge::judge(Command run, const Limits& limits) {
  const TemporaryFolder state;
  run.argv.insert(run.argv.begin(), {own_program(), "run", "--state-dir", state.path()});
  const auto failure = run_logged(run, join(state.path(), "log"), limits);
  std::optional<Outcome> outcome;
  if (exists(history_file(state.path()))) {
    History history(state.path());
    history.for_each_result(1, [&](const Result& result) {
      if (label(result.test) == label_) outcome = result.verdict.outcome;
    });
  }
  if (!outcome)
    return {Finding::Kind::skip,
            "the test did not run" + (failure ? "; assay " + with_last_line(*failure) : "")};
  if (!is_judged(outcome->status))
    return {Finding::Kind::skip, "the test did not run: " + outcome->message};
  if (outcome->status != Status::fail && outcome->status != Status::ignored)
    return {Finding::Kind::good};
  if (!sought_) sought_ = outcome->cause;
  const bool says_nothing = outcome->cause == Cause::setup && sought_ != Cause::setup;
  return {says_nothing ? Finding::Kind::skip : Finding::Kind::bad, outcome->message};
}

int bisect(const Test& test, const BisectOptions& options, Page& page) {
  const std::optional<Checkout> checkout = checkout_of(start_folder());
  if (!checkout || checkout->subversion) throw Error("bisect needs a git repository");
  const std::string& top = checkout->top;
  for (const std::string& path : options.kept) {
    if (!exists(path) || path == top || !is_within(path, top))
      throw Error(
          fmt::format("--keep {}: no such file or folder within the repository", shown_path(path)));
  }
  if (!is_within(test.path, top)) throw Error(label(test) + " lies outside the repository");
  Command run{.argv = options.run_flags, .env = outside_git_hook()};
  if (!test.variant.empty()) run.argv.push_back("--variant=" + test.variant);
  // `:` keeps the revision's own settings from building it again.
  const bool has_command = !options.build.argv.empty();
  if (has_command) run.argv.emplace_back("--build=:");
  if (!has_command && options.folder != nullptr) run.argv.emplace_back("--build");
  run.argv.insert(run.argv.end(), {"--", argument_for(test)});

  const Supervisor supervisor(Supervisor::Leftovers::end);
  TestJudge by_test(label(test));
  const TemporaryFolder logs;
  std::string configure;  // made at the bad commit, which comes first
  const auto judge = [&](const std::string& clone) -> Finding {
    for (const std::string& path : options.kept) copy_into(clone, top, path);
    run.env["PWD"] = run.cwd = absolute_path(relative_path(start_folder(), top), clone);
    const auto failure_of = [&](const Command& command) {
      return run_logged(command, join(logs.path(), "build"),
                        {.timeout = options.build_timeout, .stop = supervisor.stop_token()});
    };
    const auto moved = [&](std::string_view text) { return moved_into(clone, top, text); };
    const auto build = [&] {
      const Command command = moved_into(clone, top, options.build);
      return has_command && is_folder(command.cwd) ? failure_of(command) : std::nullopt;
    };
    // The command may configure the build folder itself, or take it for granted.
    std::optional<CommandFailure> failure = build();
    if (options.folder != nullptr && build_format_at(moved(options.folder->path)) == nullptr) {
      if (configure.empty()) configure = options.folder->configure_script(moved);
      failure = failure_of({{"/bin/sh", "-c", configure}, clone, outside_git_hook()});
      if (!failure) failure = build();
    }
    if (failure) return {Finding::Kind::skip, "the build " + with_last_line(*failure)};
    if (!exists(join(clone, relative_path(source_of(test), top))))
      return {Finding::Kind::skip, "it does not have the test; --keep brings files along"};
    const bool builds_too = !has_command && options.folder != nullptr;
    return by_test.judge(
        run, {.timeout = builds_too ? options.build_timeout : 0, .stop = supervisor.stop_token()});
  };
  try {
    const std::vector<Commit> suspects = first_bad_commits(
        {top,
         required_commit(top, options.good.empty() ? last_good_revision(test, options.state_folder)
                                                   : options.good),
         required_commit(top, options.bad), judge,
         [&](const Commit& commit, const Finding& finding) { draw_step(page, commit, finding); }});
    draw_suspects(page, suspects);
    return suspects.size() == 1 ? 0 : 1;
  } catch (const Error&) {
    if (supervisor.interruption() == 0) throw;
    return exit_code_after(supervisor.interruption());
  }
}

void draw_suspects(Page& page, std::span<const Commit> suspects) {
  if (suspects.size() > 1)
    page.line("some commits could not be tested, so the first bad one is any of these:");
  for (const Commit& commit : suspects)
    page.put(suspects.size() == 1 ? "first bad commit: " : "  ", Ink::bold)
        .line(commit.hash + " " + commit.subject);
}

}  // namespace assay
