// The verdict on one output of a test that ended as it should.
#pragma once

#include "formats/pinned.hpp"
#include "model/verdict.hpp"
#include "sys/content.hpp"

namespace assay {

struct Output {
  const Content& content;
  std::string path;       // where it is kept for `accept`, if it fails
  std::string diff_file;  // where a long diff is saved; may be empty
  std::string loss;       // why it may not be all that the test wrote; empty if it is
};

struct Judgement {
  Verdict verdict;
  References files;  // of the reference that matched, or else came closest
};

Judgement judge(const Test& test, const Pinned& references, const Output& output);

// The failure of a test during which a reference changed; what that held is saved as `copy`, if
// given. judge() looks for this itself. Call it for a test that ended too badly to be judged.
std::optional<Verdict> changed_reference(const Test& test, const Pinned& references,
                                         const std::string& copy);

// For an output that will not stay where it is. If it fails, it is saved as `copy`.
Verdict judge_file(const Test& test, const Pinned& references, const Content& content,
                   const std::string& copy);

// For an expected text that is in no file. `name` says where it comes from.
Verdict judge_against(const Content& expected, const std::string& name, const MatchRules& rules,
                      const Output& output);

// For an output that a wrong exit code has kept from being compared: a baseline still tells it from
// others.
void note_unjudged_output(Verdict& verdict, const MatchRules& rules, const Content& output);
// The same for an interpreter's, whose traceback names the test's files.
void note_unjudged_output(Verdict& verdict, const Test& test, std::string_view output);

}  // namespace assay
