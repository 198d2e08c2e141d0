// A test and its verdict as bytes. CBOR, because paths and output need not be UTF-8.
#pragma once

#include "model/history.hpp"

namespace assay {

std::string encode(const Test& test, const Verdict& verdict);

// Only what stays the same from run to run: the test, and which references it has.
std::string encode_identity(const Test& test, std::span<const Recording> recordings);

// Missing fields take their defaults, so that old records stay readable. Throws Error if damaged.
Result decode(std::string_view bytes);

std::string encode(const Settings& settings);
Settings decode_settings(std::string_view bytes);

std::string encode(const Shard& shard);
Shard decode_shard(std::string_view bytes);

}  // namespace assay
