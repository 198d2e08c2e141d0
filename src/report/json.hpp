// The pieces that all JSON reports are made of.
#pragma once

#include <nlohmann/json.hpp>

#include "model/history.hpp"

namespace assay {

using Json = nlohmann::ordered_json;

// On one line. Bytes that are not UTF-8 become U+FFFD.
std::string dumped(const Json& value);

Json text_or_null(std::string_view text);

// "schema", the members of `head`, and a list under `key`. Its items are built one at a time, so
// that a large run needs no large tree.
std::string json_document(const Json& head, std::string_view key, std::size_t count,
                          const std::function<Json(std::size_t)>& item);

Json json_of(const Test& test);
Json json_of(const Outcome& outcome);
Json json_of(const Test& test, const Outcome& outcome);
Json summary_json(const Tally& tally, const RunInfo& run);
Json json_of(const RunInfo& run);

}  // namespace assay
