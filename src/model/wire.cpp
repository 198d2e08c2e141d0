#include "model/wire.hpp"

#include "model/fields.hpp"
#include "model/old_records.hpp"

namespace assay {
namespace {

using nlohmann::json;

template <typename Change>
void change_paths(Test& test, Verdict& verdict, const Change& change) {
  change(test.path);
  if (test.entry) {
    const auto entry = std::make_shared<ContainerEntry>(*test.entry);
    change(entry->file);
    test.entry = entry;
  }
  for (Recording& recording : verdict.recordings) {
    change(recording.reference);
    change(recording.output);
    for (const auto& [old_path, fingerprint] : std::exchange(recording.fingerprints, {})) {
      std::string path = old_path;
      change(path);
      recording.fingerprints[path] = fingerprint;
    }
  }
  for (Difference& difference : verdict.differences) {
    if (auto* text = std::get_if<TextDifference>(&difference)) change(text->diff_file);
    if (auto* excerpt = std::get_if<Excerpt>(&difference)) change(excerpt->file);
  }
}

void make_relative(Test& test, Verdict& verdict) {
  const std::string prefix = test.settings->root + "/";
  if (prefix == "/") return;
  change_paths(test, verdict, [&](std::string& path) {
    if (path.size() > prefix.size() && path.starts_with(prefix)) path.erase(0, prefix.size());
  });
}

// Only a failure is ever looked at again with all of its settings.
json stored_form(Test test, bool failed) {
  test.as_case = nullptr;
  if (test.ties) {  // how to run it is read from its build folder each time
    const ContainerEntry& entry = *test.entry;
    test.entry = std::make_shared<ContainerEntry>(
        ContainerEntry{.file = entry.file, .name = entry.name, .short_name = entry.short_name});
  }
  if (failed) return test;
  const auto settings = std::exchange(test.settings, nullptr);
  json out = test;
  out["settings"] = {{"root", settings->root}, {"suite", settings->suite}};
  return out;
}

}  // namespace

std::string encode(Test test, Verdict verdict) {
  make_relative(test, verdict);
  json out = stored_form(std::move(test), verdict.outcome.status == Status::fail);
  out.update(json(verdict));
  return to_cbor(out);
}

std::string encode_identity(Test test, std::vector<Recording> recordings) {
  Verdict verdict{.recordings = std::move(recordings)};
  make_relative(test, verdict);
  json out = stored_form(std::move(test), false);
  for (const Recording& recording : verdict.recordings)
    out["recordings"].push_back({{"name", recording.name}, {"reference", recording.reference}});
  return to_cbor(out);
}

Result decode(std::string_view bytes, const RootFinder& root_now) {
  Result result = from_cbor(bytes, [](const json& in) {
    Test test = in.get<Test>();
    upgrade_test(in, test);
    if (!in.contains("/settings/origins"_json_pointer)) own_settings(test).abridged = true;
    return Result{std::move(test), in.get<Verdict>()};
  });
  Test& test = result.test;
  if (test.settings->root.empty()) return result;
  make_relative(test, result.verdict);  // up to schema 3, all paths are absolute
  const std::string root =
      root_now ? root_now(test.settings->root, test.path) : test.settings->root;
  if (root != test.settings->root) own_settings(test).root = root;
  change_paths(test, result.verdict, [&](std::string& path) {
    if (!path.empty() && !path.starts_with('/')) path.insert(0, root + "/");
  });
  return result;
}

std::string encode(const Settings& settings) { return to_cbor(settings); }

Settings decode_settings(std::string_view bytes) {
  return from_cbor(bytes, [](const json& in) { return in.get<Settings>(); });
}

std::string encode(const Shard& shard) { return to_cbor(shard); }

Shard decode_shard(std::string_view bytes) {
  return from_cbor(bytes, [](const json& in) { return in.get<Shard>(); });
}

std::string encode(const Stack& stack) { return to_cbor(stack); }

Stack decode_stack(std::string_view bytes) {
  return from_cbor(bytes, [](const json& in) { return in.get<Stack>(); });
}

}  // namespace assay
