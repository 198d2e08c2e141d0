// What a run has that any test may depend on, and that is no file: no trace shows who reads a
// variable.
#pragma once

#include <map>

#include "model/settings.hpp"
#include "trace/file_states.hpp"

namespace assay {

struct RunSurroundings {
  std::string root;
  // Only digests are kept, since values may be secret. They stay the same if the root moves.
  std::map<std::string, Digest> variables;
  std::map<std::string, Digest> facts;  // by names such as "the kernel"
  TracedInput program;                  // assay's own
};

// Call it before there are threads. `states` spares it reading the program.
RunSurroundings surroundings_now(const std::string& root, FileStates& states);

// It only tells one login, terminal, CI job or measurement from the next. Such a variable matters
// to a test only if that spells its name.
bool is_volatile_variable(std::string_view name);

// The names that only one of them has, or that they have with different digests.
Texts differing_names(const std::map<std::string, Digest>& a,
                      const std::map<std::string, Digest>& b);

}  // namespace assay
