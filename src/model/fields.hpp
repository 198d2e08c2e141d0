// Turns the model's values into trees, for those who write them as CBOR. A field that is missing
// takes its default.
#pragma once

#include <nlohmann/json.hpp>

#include "model/history.hpp"

template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& out, const std::optional<T>& value) {
    if (value) out = *value;
  }
  static void from_json(const json& in, std::optional<T>& value) {
    if (!in.is_null()) value = in.get<T>();
  }
};

template <typename T>
struct nlohmann::adl_serializer<assay::Rare<T>> {
  static void to_json(json& out, const assay::Rare<T>& value) {
    if (value) out = *value;
  }
  static void from_json(const json& in, assay::Rare<T>& value) {
    if (!in.is_null()) in.get_to(value.change());
  }
};

// As [its index, its value].
template <typename... Kinds>
struct nlohmann::adl_serializer<std::variant<Kinds...>> {
  static void to_json(json& out, const std::variant<Kinds...>& value) {
    out = json::array({value.index(), nullptr});
    std::visit(
        [&]<typename Kind>(const Kind& kind) {
          if constexpr (!std::is_empty_v<Kind>) out[1] = kind;
        },
        value);
  }

  template <std::size_t Index = 0>
  static void from_json(const json& in, std::variant<Kinds...>& value) {
    if constexpr (Index == sizeof...(Kinds)) {
      throw assay::Error("it is of an unknown kind");
    } else if (in.at(0) != Index) {
      from_json<Index + 1>(in, value);
    } else if constexpr (std::is_empty_v<
                             std::variant_alternative_t<Index, std::variant<Kinds...>>>) {
      value.template emplace<Index>();
    } else {
      in.at(1).get_to(value.template emplace<Index>());
    }
  }
};

namespace assay {

// An unknown one would count as neither a pass nor a failure.
inline void from_json(const nlohmann::json& in, Status& status) {
  status = static_cast<Status>(in.get<int>());
  if (name_of(status).empty()) throw Error("unknown status");
}

// The binding does not compile if a field is left out, which would be lost on its way.
#define ASSAY_FIELDS(Type, ...)                                      \
  NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Type, __VA_ARGS__) \
  inline void require_every_field(const Type& whole) {               \
    [[maybe_unused]] const auto& [__VA_ARGS__] = whole;              \
  }

ASSAY_FIELDS(Diagnostic, file, line, column, length, source, message)
ASSAY_FIELDS(ScrubRule, pattern, with)
ASSAY_FIELDS(Tolerance, abs, rel)
ASSAY_FIELDS(CommandLine, words, shell)
ASSAY_FIELDS(ExpectedExit, code, any)
ASSAY_FIELDS(Origin, value, place, beats_comments)
ASSAY_FIELDS(Settings, root, suite, stage, values, origins, problem, abridged)
ASSAY_FIELDS(ContainerEntry, file, name, line, text, short_name, labels)
ASSAY_FIELDS(ProgramCase, framework, name, file, line, place, singling, disabled, plainly, family,
             siblings)
ASSAY_FIELDS(DiffRow, expected_line, actual_line, expected, actual, changed, starts_hunk)
ASSAY_FIELDS(TextDifference, expected_name, rows, removed, added, partial, diff_file, changes)
ASSAY_FIELDS(ByteDifference, expected_name, offset, expected_size, actual_size, expected, actual)
ASSAY_FIELDS(FailedCheck, depth, line, details)
ASSAY_FIELDS(CheckDifference, checks, omitted, omitted_hash)
ASSAY_FIELDS(FirstError, line, offset, before, text)
ASSAY_FIELDS(Excerpt, name, text, size, file, kind, first_error)
ASSAY_FIELDS(AudioShape, rate, channels, frames)
ASSAY_FIELDS(BadSample, frame, channel, expected, actual, bound)
ASSAY_FIELDS(AudioDifference, expected_name, expected, actual, bad_samples, not_finite, first, peak,
             rms, plot, cause)
ASSAY_FIELDS(Heading, text)
ASSAY_FIELDS(Frame, function, file, line, module, offset, foreign, folded)
ASSAY_FIELDS(Stack, title, frames, source, remark)
ASSAY_FIELDS(LiveProcess, depth, id, command, doing)
ASSAY_FIELDS(ProcessTree, processes, omitted)
ASSAY_FIELDS(Checks, total, failed, skipped, todo, todo_passed)
ASSAY_FIELDS(Part, name, status, cause, message, seconds)
ASSAY_FIELDS(Trend, change, since, usual, usual_kib)
ASSAY_FIELDS(Cost, cpu_seconds, peak_kib, peak_is_bound)
ASSAY_FIELDS(AttemptSpan, status, started, seconds, node, cause)
ASSAY_FIELDS(Particulars, attempts, group, group_title, sanitizer_reports)
ASSAY_FIELDS(Outcome, status, cause, message, seconds, checks, parts, started, attempts,
             failed_attempts, trend, node, cost, particulars)
ASSAY_FIELDS(Recording, name, reference, output, output_size, output_fingerprint, fingerprints)
ASSAY_FIELDS(Verdict, outcome, notes, differences, recordings, unacceptable, doubt, stops_run,
             spoils_retries, broke_down, stranded, traits, by_hand)
ASSAY_FIELDS(Shard, number, count, total, plan, places)

// The bindings fail to compile as those of ASSAY_FIELDS do.
inline void to_json(nlohmann::json& out, const Test& test) {
  const auto& [id, path, format, variant, settings, entry, fileless, ties, as_case] = test;
  const auto& [file, name, suite] = id;
  out = {{"id", {file, name, suite}}, {"path", path}, {"format", format}, {"variant", variant}};
  if (settings) out["settings"] = *settings;
  if (entry) out["entry"] = *entry;
  if (fileless) out["fileless"] = true;
  if (as_case) out["case"] = *as_case;
}

inline void from_json(const nlohmann::json& in, Test& test) {
  if (const nlohmann::json& id = in.at("id"); id.is_array()) {
    test.id = TestId(id.at(0), id.at(1));
    id.at(2).get_to(test.id.suite);
  }
  in.at("path").get_to(test.path);
  in.at("format").get_to(test.format);
  in.at("variant").get_to(test.variant);
  test.settings = std::make_shared<Settings>(
      in.contains("settings") ? in["settings"].get<Settings>() : Settings{});
  if (in.contains("entry"))
    test.entry = std::make_shared<ContainerEntry>(in["entry"].get<ContainerEntry>());
  if (in.contains("case"))
    test.as_case = std::make_shared<ProgramCase>(in["case"].get<ProgramCase>());
  test.fileless = test.entry && in.value("fileless", false);
}

template <typename Value>
std::string to_cbor(const Value& value) {
  std::string bytes;
  nlohmann::json::to_cbor(value, bytes);
  return bytes;
}

// Throws Error if the bytes are damaged.
template <typename Read>
auto from_cbor(std::string_view bytes, Read read) try {
  return read(nlohmann::json::from_cbor(bytes));
} catch (const nlohmann::json::exception& error) {
  throw Error(error.what());
}

}  // namespace assay
