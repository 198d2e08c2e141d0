// The variables and rules of a makefile, from what `make -p` prints in English.
#pragma once

#include <deque>
#include <span>

#include "model/settings.hpp"

namespace assay::automake {

struct MakeRule {
  Texts prerequisites;         // those that only need to exist too
  std::string recipe;          // as written
  bool has_variables = false;  // of its own
  bool is_phony = false;
};

class MakeDatabase {
 public:
  MakeDatabase() = default;
  explicit MakeDatabase(std::string_view text);

  // Empty if there is none.
  const MakeRule& rule(std::string_view target) const;
  bool has_rule(std::string_view target) const { return rules_.contains(target); }

  // The pattern rules that make a file, in make's order, each with its stem put in.
  std::vector<MakeRule> pattern_rules_for(std::string_view target) const;

  // Whether variables are set for it, or for a pattern that it fits.
  bool sets_variables_for(std::string_view target) const;

  // Whether the text uses $@ or the like, however many variables lie between.
  bool depends_on_target(std::string_view text) const;

 private:
  std::size_t read_variable(std::span<const std::string_view> lines);
  MakeRule* read_rule(std::string_view line, bool is_pattern);

  std::map<std::string, std::string, std::less<>> variables_;  // unexpanded
  std::map<std::string, MakeRule, std::less<>> rules_;
  std::deque<std::pair<std::string, MakeRule>> pattern_rules_;
  Texts patterns_with_variables_;
};

}  // namespace assay::automake
