// The settings of transcripts, which stand for cram's --shell, --shell-opts, --indent and
// --preserve-env.
#pragma once

#include "formats/format.hpp"

namespace assay::cram {

struct CramKeys : KeyTable {
  Key<Texts> shell{*this, {"cram-shell", read_list<read_template>}};
  Key<std::uint64_t> indent{*this, {"cram-indent", read_count}};
  Key<bool> preserve_env{*this, {"cram-preserve-env", read_boolean}};
};

inline const CramKeys cram_keys;

struct CramOptions {
  std::string shell = "/bin/sh";
  Texts shell_arguments;
  std::size_t indent = 2;
  bool preserve_env = false;
};

// Of a .cramrc, which `name` names in an Error.
CramOptions parse_cramrc(std::string_view text, const std::string& name);

// Those of the .cramrc in the project root, unless the test's settings give others.
CramOptions options_of(const Test& test, const Attempt& attempt);

}  // namespace assay::cram
