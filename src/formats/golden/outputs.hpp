// Which outputs a golden test has, and what each is compared with.
#pragma once

#include "formats/format.hpp"

namespace assay::golden {

// The name for standard output and error together, or for the one that `outputs` does not name.
inline constexpr const char* plain_output = "output";

// `name` is that, or a key of `outputs`.
Expectation expectation_of(const Test& test, const std::string& name);

inline bool is_stream(std::string_view name) { return name == "stdout" || name == "stderr"; }

// By their names, the absolute paths of the files that it is to write when it runs in `folder`.
std::map<std::string, std::string> output_paths(const Test& test, const Attempt& attempt,
                                                const std::string& folder);

// Those that are neither in {tmp} nor in a private view.
std::vector<std::string> shared_outputs_of(const Test& test);

// A file that a test is to write, as it was before the test ran.
class AwaitedFile {
 public:
  // In a private view the old file can simply go. Elsewhere it is the user's, and stays.
  AwaitedFile(std::string path, bool in_view);

  // Nothing if the test did not write it.
  std::optional<Content> written() const;

 private:
  std::string path_;
  std::string old_stamp_;
};

}  // namespace assay::golden
