// Which outputs a golden test has, and what each is compared with.
#pragma once

#include "formats/format.hpp"

namespace assay::golden {

// The name for standard output and error together, or for the one that `outputs` does not name.
inline constexpr const char* plain_output = "output";

// `name` is that, or a key of `outputs`.
Expectation expectation_of(const Test& test, const std::string& name);

inline bool is_stream(std::string_view name) { return name == "stdout" || name == "stderr"; }

// A file that a test is to write, as it was before the test ran.
class OutputFile {
 public:
  // In a private view the old file can simply go. Elsewhere it is the user's, and stays.
  OutputFile(std::string path, bool in_view);

  // Nothing if the test did not write it.
  std::optional<Content> written() const;

 private:
  std::string path_;
  std::string old_stamp_;
};

}  // namespace assay::golden
