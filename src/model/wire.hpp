// A test and its verdict as bytes. CBOR, because paths and output need not be UTF-8.
#pragma once

#include "model/history.hpp"

namespace assay {

// A path below the test's root is written relative to that, so that the project can move.
std::string encode(Test test, Verdict verdict);

// Only what stays the same from run to run: the test, and which references it has.
std::string encode_identity(Test test, std::vector<Recording> recordings);

// Missing fields take their defaults, so that old records stay readable. Throws Error if damaged.
// `root_now` says where the root is today, given where it was and the test's path from there.
using RootFinder = std::function<std::string(const std::string& root, const std::string& path)>;
Result decode(std::string_view bytes, const RootFinder& root_now = {});

std::string encode(const Settings& settings);
Settings decode_settings(std::string_view bytes);

std::string encode(const Shard& shard);
Shard decode_shard(std::string_view bytes);

std::string encode(const Stack& stack);
Stack decode_stack(std::string_view bytes);

}  // namespace assay
