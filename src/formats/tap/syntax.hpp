// What one line of TAP is. Versions 12 and 13 are read as `prove` reads them, and 14 by its
// specification.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace assay::tap {

enum class Dialect { v12, v13, v14 };
enum class Kind { unknown, blank, point, plan, version, comment, bail_out, pragma, yaml };
enum class Directive { none, skip, todo };

struct Line {
  Kind kind = Kind::unknown;
  bool ok = false;
  Directive directive = Directive::none;  // of a point, or of a plan
  std::optional<std::uint64_t> number;    // of a point; a plan's count; the version
  // A point's description, a comment, the pragmas, or the numbers of an old "todo" plan.
  std::string_view text;
  std::string_view reason;  // after a directive or a bail-out
};

// `Kind::yaml` is the line that opens a block.
Line classify(std::string_view line, Dialect dialect);

// Resolves `\#` and `\\`.
std::string unescape(std::string_view text);

}  // namespace assay::tap
