// The verdict on the output of a golden test that exited with 0.
#pragma once

#include "model/verdict.hpp"
#include "sys/content.hpp"

namespace assay::golden {

// `output_path` is where the output stays for `accept`. A long diff is saved to `diff_path`,
// unless that is empty.
Verdict judge(const Test& test, const Content& output, const std::string& output_path,
              const std::string& diff_path);

}  // namespace assay::golden
