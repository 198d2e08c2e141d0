// What the start of a test file says about how to run it.
#pragma once

#include <string>
#include <vector>

namespace assay {

// Up to 8 KiB from the start of a file, in whole lines. Empty if it cannot be read: such a test
// fails when it is run.
std::string read_head(const std::string& path);

struct ScriptHead {
  bool binary = false;
  bool crlf = false;
  std::string interpreter;  // from the #! line; empty if there is none
  std::string argument;     // the rest of that line: one word, as the kernel passes it
};

// A byte-order mark before the #! and a CR after it do no harm here, as they would in the kernel.
ScriptHead parse_script_head(std::string_view start);
ScriptHead read_script_head(const std::string& path);

// The interpreter, if there is one, and then `path`.
std::vector<std::string> command_for(const ScriptHead& head, const std::string& path);

// A note for a test that failed, if its file has a form that trips interpreters; else empty.
std::string script_warning(const std::string& path);

}  // namespace assay
