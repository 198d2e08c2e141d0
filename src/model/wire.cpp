#include "model/wire.hpp"

#include "model/fields.hpp"

namespace assay {
namespace {

using nlohmann::json;

// Only a failure is ever looked at again with all of its settings.
json stored_form(Test test, bool failed) {
  if (failed) return test;
  const auto settings = std::exchange(test.settings, nullptr);
  json out = test;
  out["settings"] = {{"root", settings->root}, {"suite", settings->suite}};
  return out;
}

}  // namespace

std::string encode(const Test& test, const Verdict& verdict) {
  json out = stored_form(test, verdict.outcome.status == Status::fail);
  out.update(json(verdict));
  return to_cbor(out);
}

std::string encode_identity(const Test& test, std::span<const Recording> recordings) {
  json out = stored_form(test, false);
  for (const Recording& recording : recordings)
    out["recordings"].push_back({{"name", recording.name}, {"reference", recording.reference}});
  return to_cbor(out);
}

Result decode(std::string_view bytes) {
  return from_cbor(bytes, [](const json& in) { return Result{in.get<Test>(), in.get<Verdict>()}; });
}

std::string encode(const Settings& settings) { return to_cbor(settings); }

Settings decode_settings(std::string_view bytes) {
  return from_cbor(bytes, [](const json& in) { return in.get<Settings>(); });
}

std::string encode(const Shard& shard) { return to_cbor(shard); }

Shard decode_shard(std::string_view bytes) {
  return from_cbor(bytes, [](const json& in) { return in.get<Shard>(); });
}

}  // namespace assay
