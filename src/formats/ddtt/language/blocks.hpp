// Gathers a thread's statements, and finds where each loop and condition ends.
#pragma once

#include "formats/ddtt/language/script.hpp"

namespace assay::ddtt {

// Whatever does not nest properly throws Error.
class Blocks {
 public:
  void add(Statement statement);
  void open(Statement loop_or_condition);
  void end_loop(const Place& place);

  // A condition reads the first alias that is named in what it guards.
  void note_alias(std::size_t alias);

  // For a directive that a condition cannot guard.
  void require_no_condition();

  std::vector<Statement> finish();

 private:
  struct OpenBlock {
    std::size_t start = 0;
    bool has_alias = false;
  };

  Statement& innermost() { return statements_[open_.back().start]; }
  bool in_condition() { return !open_.empty() && innermost().kind != Statement::Kind::loop; }
  void close();
  void close_conditions();

  std::vector<Statement> statements_;
  std::vector<OpenBlock> open_;
};

}  // namespace assay::ddtt
