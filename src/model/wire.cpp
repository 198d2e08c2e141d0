#include "model/wire.hpp"

#include <nlohmann/json.hpp>

template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& out, const std::optional<T>& value) {
    if (value) out = *value;
  }
  static void from_json(const json& in, std::optional<T>& value) {
    if (!in.is_null()) value = in.get<T>();
  }
};

namespace assay {

using nlohmann::json;

#define ASSAY_FIELDS NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT
ASSAY_FIELDS(Diagnostic, file, line, column, length, source, message)
ASSAY_FIELDS(ScrubRule, pattern, with)
ASSAY_FIELDS(Tolerance, abs, rel)
ASSAY_FIELDS(MatchRules, exact_line_ends, scrub, tolerance, regex, loose_spaces, console)
ASSAY_FIELDS(CommandLine, words, shell)
ASSAY_FIELDS(Exits, code, any, line, skip)
ASSAY_FIELDS(Fixture, setup, teardown, setup_timeout, teardown_timeout, env, path)
ASSAY_FIELDS(ListSettings, bin, coffee)
ASSAY_FIELDS(Pace, bytes, seconds)
ASSAY_FIELDS(BoardSettings, ports, command, count, baud, usb_ids, pace, patience, quiet,
             host_expect, show_pass, hide_fail, results_dir)
ASSAY_FIELDS(ScriptSettings, lib_path, log_dir, values, log_passes, writable)
ASSAY_FIELDS(Origin, value, place, beats_comments)
ASSAY_FIELDS(Settings, root, suite, format, command, references, outputs, input, cwd, env, path,
             first_on_path, timeout, max_output, tags, variants, rules, exits, skip, skip_unless,
             ignore, retries, isolate, merge, serial, locks, stage, fixture, list, board, script,
             origins, problem)
ASSAY_FIELDS(Entry, file, name, line, text)
ASSAY_FIELDS(DiffRow, expected_line, actual_line, expected, actual, changed, starts_hunk)
ASSAY_FIELDS(TextDifference, expected_name, rows, removed, added, partial, diff_file)
ASSAY_FIELDS(ByteDifference, expected_name, offset, expected_size, actual_size, expected, actual)
ASSAY_FIELDS(FailedCheck, depth, line, details)
ASSAY_FIELDS(CheckDifference, checks, omitted)
ASSAY_FIELDS(Excerpt, name, text, size, file, kind)
ASSAY_FIELDS(AudioShape, rate, channels, frames)
ASSAY_FIELDS(BadSample, frame, channel, expected, actual, bound)
ASSAY_FIELDS(AudioDifference, expected_name, expected, actual, bad_samples, not_finite, first, peak,
             rms, plot, cause)
ASSAY_FIELDS(Heading, text)
ASSAY_FIELDS(Checks, total, failed, skipped, todo, todo_passed)
ASSAY_FIELDS(Part, name, status, cause, message, seconds)
ASSAY_FIELDS(Trend, change, since, usual)
ASSAY_FIELDS(Outcome, status, cause, message, seconds, checks, parts, started, attempts,
             failed_attempts, trend)
ASSAY_FIELDS(Recording, name, reference, output, output_size, fingerprints)
#undef ASSAY_FIELDS

namespace {

// A difference is stored as [its index in the variant, its value].
template <std::size_t Index = 0>
Difference difference_from(const json& in) {
  if constexpr (Index < std::variant_size_v<Difference>) {
    if (in.at(0) != Index) return difference_from<Index + 1>(in);
    return in.at(1).get<std::variant_alternative_t<Index, Difference>>();
  } else {
    throw Error("unknown kind of difference");
  }
}

std::string encoded(const Test& test, const Verdict& verdict, bool with_outcome) {
  json out;
  out["id"] = test.id;
  out["path"] = test.path;
  out["format"] = test.format;
  out["variant"] = test.variant;
  if (with_outcome) out["outcome"] = verdict.outcome;
  if (test.entry) out["entry"] = *test.entry;
  if (!verdict.recordings.empty()) out["recordings"] = verdict.recordings;
  if (!verdict.unacceptable.empty()) out["unacceptable"] = verdict.unacceptable;
  if (!verdict.notes.empty()) out["notes"] = verdict.notes;
  if (verdict.stops_run) out["stops_run"] = true;
  // Only a failure is ever looked at again with all of its settings.
  if (verdict.outcome.status == Status::fail) {
    out["settings"] = *test.settings;
  } else {
    out["settings"] = {{"root", test.settings->root}, {"suite", test.settings->suite}};
  }
  for (const Difference& difference : verdict.differences) {
    const json value = std::visit([](const auto& kind) { return json(kind); }, difference);
    out["differences"].push_back(json::array({difference.index(), value}));
  }
  std::string bytes;
  json::to_cbor(out, bytes);
  return bytes;
}

}  // namespace

std::string encode(const Test& test, const Verdict& verdict) {
  return encoded(test, verdict, true);
}

std::string encode_identity(const Test& test, const Verdict& verdict) {
  Verdict references;
  for (const Recording& recording : verdict.recordings)
    references.recordings.push_back({recording.name, recording.reference});
  return encoded(test, references, false);
}

Result decode(std::string_view bytes) try {
  const json in = json::from_cbor(bytes);
  Result result;
  in.at("id").get_to(result.test.id);
  in.at("path").get_to(result.test.path);
  in.at("format").get_to(result.test.format);
  in.at("variant").get_to(result.test.variant);
  result.test.settings = std::make_shared<Settings>(in.value("settings", Settings{}));
  result.verdict.outcome = in.value("outcome", Outcome{});
  if (name_of(result.verdict.outcome.status).empty()) throw Error("unknown status");
  if (in.contains("entry")) result.test.entry = std::make_shared<Entry>(in["entry"].get<Entry>());
  result.verdict.recordings = in.value("recordings", std::vector<Recording>{});
  result.verdict.unacceptable = in.value("unacceptable", "");
  result.verdict.notes = in.value("notes", std::vector<std::string>{});
  result.verdict.stops_run = in.value("stops_run", false);
  for (const json& difference : in.value("differences", json::array())) {
    result.verdict.differences.push_back(difference_from(difference));
  }
  return result;
} catch (const json::exception& error) {
  throw Error(error.what());
}

}  // namespace assay
