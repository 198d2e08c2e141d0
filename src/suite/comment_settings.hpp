// Settings that a test carries in comments near its top, as in `# assay: timeout = 5`.
#pragma once

#include "model/test.hpp"
#include "settings/layer.hpp"

namespace assay {

// `head` is the start of the file that `name` names. Throws Error at a bad setting.
Layer parse_comment_settings(std::string_view head, const std::string& name, bool indented = true);

// A quick look. If it says no, there are none.
bool may_hold_settings(std::string_view head);

// They beat assay.toml, and flags beat them. A bad one becomes the test's `problem`.
void lay_comment_settings(Test& test);

}  // namespace assay
