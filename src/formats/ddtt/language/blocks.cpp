#include "formats/ddtt/language/blocks.hpp"

#include <fmt/format.h>

#include <utility>

namespace assay::ddtt {
namespace {

constexpr std::size_t deepest_block = 64;

}  // namespace

void Blocks::add(Statement statement) {
  statement.end = statements_.size() + 1;
  statements_.push_back(std::move(statement));
  close_conditions();
}

void Blocks::open(Statement loop_or_condition) {
  if (open_.size() == deepest_block) {
    throw error_at(loop_or_condition.place,
                   fmt::format("over the limit of {} nested loops and conditions", deepest_block));
  }
  open_.push_back({statements_.size()});
  statements_.push_back(std::move(loop_or_condition));
}

void Blocks::end_loop(const Place& place) {
  require_no_condition();
  if (open_.empty()) throw error_at(place, "no @LOOP is open");
  close();
  close_conditions();
}

void Blocks::note_alias(std::size_t alias) {
  for (OpenBlock& block : open_) {
    Statement& opener = statements_[block.start];
    if (opener.kind != Statement::Kind::loop && !std::exchange(block.has_alias, true))
      opener.alias = alias;
  }
}

void Blocks::require_no_condition() {
  if (!in_condition()) return;
  throw error_at(innermost().place,
                 fmt::format("{} needs a call, a loop, @LOG, @PAUSE or @SKIP after it",
                             directive_of(innermost().kind)));
}

std::vector<Statement> Blocks::finish() {
  require_no_condition();
  if (!open_.empty()) throw error_at(innermost().place, "this @LOOP has no @ENDLOOP");
  return std::exchange(statements_, {});
}

void Blocks::close() {
  innermost().end = statements_.size();
  open_.pop_back();
}

void Blocks::close_conditions() {
  for (; in_condition(); close()) {
    if (innermost().alias != no_alias) continue;
    throw error_at(innermost().place, fmt::format("there is no alias for this {} to read",
                                                  directive_of(innermost().kind)));
  }
}

}  // namespace assay::ddtt
