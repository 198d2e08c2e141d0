#include "accept/edit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/judge.hpp"
#include "formats/registry.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

Expectation expectation_for(const Test& test, const Recording& recording) {
  return format_named(test.format).expectation(test, recording.name);
}

// In memory while it is small, and else in a file that has no name.
std::shared_ptr<const Content> staged(const FileChange& change) {
  if (!change.write) return nullptr;
  std::string bytes;
  std::optional<NamelessFile> nameless;
  const auto file = [&] { return (nameless ? *nameless : nameless.emplace()).path(); };
  change.write([&](std::string_view more) {
    bytes += more;
    if (bytes.size() > 8 * mebibyte) append_to_file(file(), std::exchange(bytes, {}));
  });
  if (!nameless) return std::make_shared<Content>(std::move(bytes));
  append_to_file(file(), bytes);
  return std::make_shared<Content>(Content::of_file(file()));
}

void add_edit(Plan& plan, FileEdit edit) {
  const auto [known, fresh] = plan.preview.edited.try_emplace(edit.place, edit.content);
  // If two outputs want different things of one file, the proof finds that out.
  if (fresh) plan.edits.push_back(std::move(edit));
}

bool is_edited(const Plan& plan, const std::string& path) {
  return plan.preview.edited.contains(real_place(path)) ||
         plan.preview.edited.contains(real_path(path));
}

void prove(const Result& result, Plan& plan) {
  for (const Recording& recording : result.verdict.recordings) {
    if (recording.output.empty()) {
      if (recording.reference.empty() || !is_edited(plan, recording.reference)) continue;
      throw Error(fmt::format("{} is also the reference of its {}, which matches it as it is",
                              shown_path(recording.reference), recording.name));
    }
    const Outcome outcome = outcome_under(plan.preview, result.test, recording);
    if (outcome.status == Status::fail)
      throw Error("it would still fail afterwards: " + outcome.message);
    if (outcome.status != Status::pass) plan.status = outcome.status;
  }
}

}  // namespace

std::string place_to_write(const std::string& path, const Expectation& expectation) {
  std::string own = real_place(path);
  std::string target = real_path(path);
  if (target == "/dev/null" && own != target) return own;
  if (exists(target) && !is_file(target) && !is_link(target))
    throw Error(fmt::format("{} is not a regular file", shown_path(path)));
  const auto leads_there = [&](const std::string& shared) {
    return real_path(shared) == target || real_path(shared + ".diff") == target;
  };
  const bool is_anothers = !expectation.variant_reference.empty() &&
                           (folder_of(target) == folder_of(own) ||
                            std::ranges::any_of(expectation.references, leads_there));
  return is_anothers ? own : target;
}

Plan plan_edits(const Result& result, AcceptAs as) {
  if (!can_accept(result.verdict)) throw Error(why_unacceptable(result.verdict));
  Plan plan;
  for (const Recording& recording : result.verdict.recordings) {
    if (recording.output.empty()) continue;  // it matched
    const Expectation expectation = expectation_for(result.test, recording);
    const Acceptance own = plan_acceptance(result.test, expectation, recording, as);
    for (const FileChange& change : own.changes) {
      add_edit(plan,
               {change.path,
                change.write ? place_to_write(change.path, expectation) : real_place(change.path),
                staged(change)});
    }
    if (!own.changes.empty() && recording.output_size == 0) plan.empty_output = true;
    if (own.changes.empty() && own.status != Status::pass) plan.status = own.status;
  }
  if (plan.edits.empty()) return plan;
  for (const FileEdit& edit : plan.edits) {
    if (edit.path == result.test.path && edit.content && edit.content->size() > largest_read_file &&
        format_named(result.test.format).facts.is_own_reference)
      throw Error(
          fmt::format("it would then be over the limit of {}", size_text(largest_read_file)));
  }
  require_unchanged(result, plan);
  prove(result, plan);
  return plan;
}

void require_unchanged(const Result& result, const Plan& plan) {
  for (const Recording& recording : result.verdict.recordings) {
    const auto touched = [&](const auto& file) { return is_edited(plan, file.first); };
    if (!is_edited(plan, recording.reference) &&
        std::ranges::none_of(recording.fingerprints, touched))
      continue;
    for (const auto& [path, fingerprint] : recording.fingerprints) {
      if (fingerprint_of_file(path) != fingerprint)
        throw Error(
            fmt::format("{} has changed since the run; run the test again", shown_path(path)));
    }
    if (!recording.output_fingerprint.empty() &&
        fingerprint_of(output_of(recording)) != recording.output_fingerprint) {
      throw Error(
          fmt::format("its stored output, {}, has changed since the run; run the test again",
                      shown_path(recording.output)));
    }
  }
}

Outcome outcome_under(const Preview& preview, const Test& test, const Recording& recording) try {
  const Pinned references(expectation_for(test, recording), preview);
  return judge(test, references, {output_of(recording), recording.output}).verdict.outcome;
} catch (const Error& error) {
  return setup_failure(error).outcome;
}

std::string_view verb_for(const FileEdit& edit, bool existed, bool dry_run) {
  if (!edit.content) return dry_run ? "would remove" : "removed";
  if (existed) return dry_run ? "would update" : "updated";
  return dry_run ? "would create" : "created";
}

}  // namespace assay
