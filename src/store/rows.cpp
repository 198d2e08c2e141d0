#include "store/rows.hpp"

#include "model/wire.hpp"

namespace assay {
namespace {

constexpr const char* message_mark = ":";  // no CBOR map starts with it

}  // namespace

TestRows::TestRows(Database& database)
    : query_(database.prepare("SELECT id, status, failing_since, seconds, good_revision, usual_kib "
                              "FROM tests WHERE name = ? AND variant = ?")) {}

TestRow TestRows::find(const Test& test) {
  if (!query_.with(test.id.text(), test.variant).step()) return {};
  TestRow row{query_.number(0),
              {query_.number<Status>(1), query_.number(2), query_.real(3),
               std::string(query_.text(4)), query_.number(5)}};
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
  const bool plain = outcome.checks == Checks{outcome.checks.total} && outcome.parts.empty() &&
                     outcome.attempts == 1 && outcome.trend.change == Change::none &&
                     outcome.cause == Cause::none && verdict.notes.empty() &&
                     verdict.differences.empty() && !outcome.particulars &&
                     outcome.trend.usual_kib == 0;
  if (plain && outcome.status == Status::pass && outcome.message.empty()) return {};
  if (plain && !is_judged(outcome.status)) return message_mark + outcome.message;
  return encode(test, verdict);
}

bool is_whole_result(std::string_view detail) {
  return !detail.empty() && !detail.starts_with(message_mark);
}

Cost cost_in(const SqlStatement& row, int first) {
  return {static_cast<float>(row.real(first)), row.number<std::uint32_t>(first + 1),
          row.number<bool>(first + 2)};
}

Verdict verdict_in(const SqlStatement& row, int first) {
  std::string_view detail = row.text(first + 4);
  if (is_whole_result(detail)) return decode(detail).verdict;
  const auto status = row.number<Status>(first);
  if (consume(detail, message_mark) ? is_judged(status) : status != Status::pass)
    return verdict_of(Status::not_run, "the run did not get to its end");
  return {.outcome = {.status = status,
                      .message = std::string(detail),
                      .seconds = row.real(first + 2),
                      .checks = {row.number(first + 3)},
                      .started = row.real(first + 1),
                      .node = std::string(row.text(first + 5)),
                      .cost = cost_in(row, first + 6)}};
}

}  // namespace assay
