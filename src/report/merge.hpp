// Joins the shards of one run.
#pragma once

#include <span>

#include "model/history.hpp"

namespace assay {

// `files` are their JSON. Throws Error unless they are all of the shards, each once, of the same
// tests at the same revision.
RunResults merge_shards(std::span<const std::string> files, const std::string& root);

}  // namespace assay
