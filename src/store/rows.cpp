#include "store/rows.hpp"

#include "model/wire.hpp"

namespace assay {

TestRows::TestRows(Database& database)
    : query_(database.prepare("SELECT id, status, failing_since, seconds, good_revision FROM tests "
                              "WHERE name = ? AND variant = ?")) {}

TestRow TestRows::find(const Test& test) {
  if (!query_.with(test.id, test.variant).step()) return {};
  TestRow row{
      query_.number(0),
      {query_.number<Status>(1), query_.number(2), query_.real(3), std::string(query_.text(4))}};
  query_.reset();
  return row;
}

std::vector<TestRow> rows_of(Database& database, std::span<const Test> tests) {
  std::vector<TestRow> found;
  found.reserve(tests.size());
  TestRows rows(database);
  database.transact(
      [&] {
        for (const Test& test : tests) found.push_back(rows.find(test));
      },
      "BEGIN");
  return found;
}

std::vector<Past> pasts_in(Database& database, std::span<const Test> tests) {
  std::vector<Past> pasts;
  pasts.reserve(tests.size());
  for (TestRow& row : rows_of(database, tests)) pasts.push_back(std::move(row.past));
  return pasts;
}

std::string detail_of(const Test& test, const Verdict& verdict) {
  const Outcome& outcome = verdict.outcome;
  const bool plain = outcome.status == Status::pass && outcome.message.empty() &&
                     outcome.checks == Checks{outcome.checks.total} && outcome.parts.empty() &&
                     outcome.attempts == 1 && outcome.trend.change == Change::none &&
                     verdict.notes.empty() && verdict.differences.empty();
  return plain ? "" : encode(test, verdict);
}

Verdict verdict_in(const Statement& row, int first) {
  if (const std::string_view detail = row.text(first + 4); !detail.empty())
    return decode(detail).verdict;
  if (row.number<Status>(first) != Status::pass)
    return verdict_of(Status::not_run, "the run did not get to its end");
  return {.outcome = {.status = Status::pass,
                      .seconds = row.real(first + 2),
                      .checks = {row.number(first + 3)},
                      .started = row.real(first + 1),
                      .node = std::string(row.text(first + 5))}};
}

}  // namespace assay
