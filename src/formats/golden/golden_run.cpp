#include "formats/golden/golden_run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/ending.hpp"
#include "formats/golden/outputs.hpp"
#include "formats/judge.hpp"
#include "formats/views.hpp"
#include "settings/core_keys.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::golden {
namespace {

class GoldenRun {
 public:
  GoldenRun(const Test& test, const Attempt& attempt)
      : test_(test),
        settings_(*test.settings),
        attempt_(attempt),
        command_(golden_command(test, attempt)) {
    const bool out = core_keys.outputs.of(settings_).contains("stdout");
    const bool err = core_keys.outputs.of(settings_).contains("stderr");
    streams_.push_back(stream(out ? "stdout" : plain_output, ".out"));
    if (out || err) streams_.push_back(stream(err ? "stderr" : plain_output, ".err"));
    prepare_files();
  }

  Verdict run() {
    Stream& first = streams_.front();
    Stream& last = streams_.back();
    CapturedRun run = run_and_capture(
        test_, attempt_, command_,
        {.out = first.path,
         .err = streams_.size() > 1 ? last.path : "",
         .append = !first.references || !first.references->expects_audio(),
         .expected_size = std::max(first.expected_size(), last.expected_size()),
         // A script may run tools that would not wait for the file.
         .may_be_brief = command_.argv.size() == 1 && core_keys.command.of(test_).empty()});
    const Ending& ending = run.files.ending;
    if (view_) view_->ended(ending);
    first.content = &run.files.out;
    first.loss = run.files.out_loss;
    if (run.files.err) {
      last.content = &*run.files.err;
      last.loss = run.files.err_loss;
    }
    if (!run.verdict && !first.references) run.verdict = run.unless_compared;
    Verdict verdict = run.verdict ? std::move(*run.verdict) : judge_all();
    if (run.verdict) add_changed_references(verdict);
    for (const Stream& each : streams_) {
      if (run.verdict && each.references)
        note_unjudged_output(verdict, each.references->expectation.rules, *each.content);
    }
    for (const auto& [name, file] : files_) {
      if (const auto content = run.verdict ? file.awaited.written() : std::nullopt)
        note_unjudged_output(verdict, file.references.expectation.rules, *content);
    }
    add_process_notes(verdict, test_, ending);

    const bool explained = !verdict.differences.empty();
    for (const Stream& each : streams_)
      settle_stream(verdict, attempt_, ending,
                    {each.name, *each.content, each.path, explained && each.references});
    for (const Exchange::Output& output : command_.exchange.outputs) remove_tree(output.copy);
    return verdict;
  }

 private:
  struct Stream {
    std::string name;
    std::string path;
    std::optional<Pinned> references;  // if it is compared
    const Content* content = nullptr;
    std::string loss;

    std::uint64_t expected_size() const { return references ? references->largest_size() : 0; }
  };

  struct File {
    AwaitedFile awaited;
    Pinned references;
  };

  Stream stream(const std::string& name, std::string_view extension) const {
    Stream result{name, attempt_.stem + std::string(extension)};
    Expectation expectation = expectation_of(test_, name);
    if (name != plain_output || core_keys.outputs.of(settings_).empty() ||
        has_own_reference(expectation))
      result.references.emplace(std::move(expectation));
    return result;
  }

  // Beside `outputs`, the streams that it does not name are compared only if they have one.
  bool has_own_reference(const Expectation& rest) const {
    for (const auto& [name, references] : core_keys.outputs.of(settings_)) {
      if (is_stream(name) && expectation_of(test_, name).references == rest.references)
        return false;
    }
    return !core_keys.references.of(settings_).empty() ||
           exists(candidates_of(rest).front().reference);
  }

  void prepare_files() {
    const std::string folder = command_.cwd.empty() ? start_folder() : command_.cwd;
    const std::map<std::string, std::string> paths = output_paths(test_, attempt_, folder);
    const auto is_shared = [&](const auto& file) {
      return is_within(file.second, folder) && !is_within(file.second, attempt_.tmp) &&
             !is_within(file.second, attempt_.suite_tmp);
    };
    if (core_keys.isolate.of(test_, std::ranges::any_of(paths, is_shared)))
      view_.emplace(attempt_, test_, command_);
    for (const auto& file : paths) {
      const std::string path = view_ && is_shared(file)
                                   ? join(command_.cwd, relative_path(file.second, folder))
                                   : file.second;
      if (attempt_.visit != nullptr) {
        const std::string copy = fmt::format("{}.{}.fetched", attempt_.stem, files_.size());
        command_.exchange.outputs.push_back({path, copy});
        files_.emplace(file.first, File{{copy, true}, Pinned(expectation_of(test_, file.first))});
        continue;
      }
      const bool in_view =
          view_ && is_within(real_path(std::string(folder_of(path))), real_path(command_.cwd));
      files_.emplace(file.first, File{{path, in_view}, Pinned(expectation_of(test_, file.first))});
    }
  }

  void add_changed_references(Verdict& verdict) const {
    std::size_t number = 0;
    const auto check = [&](const Pinned& references) {
      const std::string copy = fmt::format("{}.{}.reference", attempt_.stem, ++number);
      if (auto changed = changed_reference(test_, references, copy))
        add_verdict(verdict, std::move(*changed));
    };
    for (const Stream& each : streams_) {
      if (each.references) check(*each.references);
    }
    for (const auto& [name, file] : files_) check(file.references);
  }

  Verdict judge_all() const {
    Verdict whole = verdict_of(Status::pass);
    const auto add = [&](const std::string& name, Verdict verdict) {
      if (!core_keys.outputs.of(settings_).empty() && !verdict.differences.empty())
        whole.differences.emplace_back(Heading{name});
      add_verdict(whole, std::move(verdict));
    };
    for (const Stream& each : streams_) {
      if (!each.references) continue;
      const std::string diff_file =
          (&each == streams_.data() ? attempt_.stem : each.path) + ".diff";
      add(each.name,
          judge(test_, *each.references, {*each.content, each.path, diff_file, each.loss}).verdict);
    }
    std::size_t number = 0;
    for (const auto& [name, file] : files_) {
      const std::optional<Content> content = file.awaited.written();
      const std::string copy = fmt::format("{}.{}{}", attempt_.stem, ++number, extension_of(name));
      add(name, content ? judge_file(test_, file.references, *content, copy)
                        : failure(Cause::mismatch, "the test did not write " + name));
    }
    return whole;
  }

  const Test& test_;
  const Settings& settings_;
  const Attempt& attempt_;
  Command command_;
  std::vector<Stream> streams_;
  std::optional<Views::Lease> view_;
  std::map<std::string, File> files_;
};

}  // namespace

Command golden_command(const Test& test, const Attempt& attempt) {
  Command command =
      command_of(test, attempt, folder_of(test.path),
                 {{"TEST_OUT", attempt.stem + ".out"}, {"ASSAY_INCLUDE", include_folder()}});
  if (command.argv.empty()) command.argv = own_arguments(test, command);
  if (attempt.visit != nullptr) command.exchange.inputs.push_back(include_folder());
  return command;
}

Verdict run_golden(const Test& test, const Attempt& attempt) {
  return GoldenRun(test, attempt).run();
}

}  // namespace assay::golden
