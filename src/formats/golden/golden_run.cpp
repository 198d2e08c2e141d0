#include "formats/golden/golden_run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/ending.hpp"
#include "formats/golden/outputs.hpp"
#include "formats/judge.hpp"
#include "formats/script.hpp"
#include "formats/views.hpp"
#include "match/sound.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::golden {
namespace {

std::vector<std::string> own_command(const Test& test, const std::string& path) {
  const ScriptHead head = read_script_head(test.path);
  if (head.binary || !head.interpreter.empty()) return command_for(head, path);
  if (is_executable(test.path)) return {"/bin/sh", path};
  // It may be mere data beside a .ref, and prose must never run as commands.
  throw Error(fmt::format("cannot start {}: it has no #! line and is not executable",
                          project_path(test, test.path)));
}

bool expects_audio(const Expectation& expectation) {
  const std::string& own = expectation.variant_reference;
  const std::string& path = !own.empty() && exists(own) ? own : expectation.references.front();
  return has_audio_extension(path) || (is_file(path) && starts_as_audio(Content::of_file(path)));
}

class GoldenRun {
 public:
  GoldenRun(const Test& test, const Attempt& attempt)
      : test_(test),
        settings_(*test.settings),
        attempt_(attempt),
        command_(golden_command(test, attempt)) {
    const bool out = settings_.outputs.contains("stdout");
    const bool err = settings_.outputs.contains("stderr");
    streams_.push_back(stream(out ? "stdout" : plain_output, ".out"));
    if (out || err) streams_.push_back(stream(err ? "stderr" : plain_output, ".err"));
    prepare_files();
  }

  Verdict run() {
    const Stream& first = streams_.front();
    CapturedRun run = run_and_capture(test_, attempt_, command_,
                                      {first.path, streams_.size() > 1 ? streams_.back().path : "",
                                       !first.expectation || !expects_audio(*first.expectation)});
    const Ending& ending = run.files.ending;
    if (view_) view_->ended(ending);
    streams_.front().content = &run.files.out;
    if (run.files.err) streams_.back().content = &*run.files.err;
    if (!run.verdict && !first.expectation) run.verdict = run.unless_compared;
    Verdict verdict = run.verdict ? std::move(*run.verdict) : judge_all();
    add_process_notes(verdict, test_, ending);

    const bool explained = !verdict.differences.empty();
    for (const Stream& each : streams_)
      settle_stream(verdict, attempt_, ending,
                    {each.name, *each.content, each.path, explained && each.expectation});
    return verdict;
  }

 private:
  struct Stream {
    std::string name;
    std::string path;
    std::optional<Expectation> expectation;
    const Content* content = nullptr;
  };

  Stream stream(const std::string& name, std::string_view extension) const {
    Stream result{name, attempt_.stem + std::string(extension), expectation_of(test_, name)};
    if (name == plain_output && !settings_.outputs.empty() &&
        !has_own_reference(*result.expectation)) {
      result.expectation.reset();
    }
    return result;
  }

  // Beside `outputs`, the streams that it does not name are compared only if they have one.
  bool has_own_reference(const Expectation& rest) const {
    for (const auto& [name, references] : settings_.outputs) {
      if (is_stream(name) && expectation_of(test_, name).references == rest.references)
        return false;
    }
    return !settings_.references.empty() || exists(candidates_of(rest).front().reference);
  }

  void prepare_files() {
    const std::string folder = command_.cwd.empty() ? start_folder() : command_.cwd;
    std::map<std::string, std::string> paths;
    for (const auto& [name, references] : settings_.outputs) {
      if (!is_stream(name)) paths[name] = absolute_path(expand_text(name, test_, attempt_), folder);
    }
    const auto is_shared = [&](const auto& file) {
      return is_within(file.second, folder) && !is_within(file.second, attempt_.stem + ".tmp") &&
             !is_within(file.second, attempt_.suite_tmp);
    };
    if (settings_.isolate.value_or(std::ranges::any_of(paths, is_shared)))
      view_.emplace(*attempt_.views, test_, command_);
    for (const auto& file : paths) {
      const std::string path = view_ && is_shared(file)
                                   ? join(command_.cwd, relative_path(file.second, folder))
                                   : file.second;
      const bool in_view =
          view_ && is_within(real_path(std::string(folder_of(path))), real_path(command_.cwd));
      files_.emplace(file.first, OutputFile(path, in_view));
    }
  }

  Verdict judge_all() const {
    Verdict whole = verdict_of(Status::pass);
    const auto add = [&](const std::string& name, Verdict verdict) {
      if (!settings_.outputs.empty() && !verdict.differences.empty())
        whole.differences.emplace_back(Heading{name});
      add_verdict(whole, std::move(verdict));
    };
    for (const Stream& each : streams_) {
      if (!each.expectation) continue;
      const std::string diff_file =
          (&each == streams_.data() ? attempt_.stem : each.path) + ".diff";
      add(each.name,
          judge(test_, *each.expectation, {*each.content, each.path, diff_file}).verdict);
    }
    std::size_t number = 0;
    for (const auto& [name, file] : files_) {
      const std::optional<Content> content = file.written();
      const std::string copy = fmt::format("{}.{}{}", attempt_.stem, ++number, extension_of(name));
      add(name, content ? judge_file(test_, expectation_of(test_, name), *content, copy)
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
  std::map<std::string, OutputFile> files_;
};

}  // namespace

Command golden_command(const Test& test, const Attempt& attempt) {
  Command command =
      command_of(test, attempt, folder_of(test.path),
                 {{"TEST_OUT", attempt.stem + ".out"}, {"ASSAY_INCLUDE", include_folder()}});
  if (command.argv.empty()) command.argv = own_command(test, test_argument(test, command));
  return command;
}

Verdict run_golden(const Test& test, const Attempt& attempt) {
  return GoldenRun(test, attempt).run();
}

}  // namespace assay::golden
