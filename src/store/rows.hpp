// How values lie in the rows of the history, for both its reader and its writer.
#pragma once

#include "model/history.hpp"
#include "store/database.hpp"

namespace assay {

struct TestRow {
  std::uint64_t id = 0;  // 0 if there is none
  Past past;
};

// Looks tests up by id and variant.
class TestRows {
 public:
  explicit TestRows(Database& database);
  TestRow find(const Test& test);

 private:
  SqlStatement query_;
};

// Parallel to `tests`.
std::vector<TestRow> rows_of(Database& database, std::span<const Test> tests);
std::vector<Past> pasts_in(Database& database, std::span<const Test> tests);

// The `detail` of a result: nothing, its message or all of it, as the other columns require.
std::string detail_of(const Test& test, const Verdict& verdict);
bool is_whole_result(std::string_view detail);

// Reads the columns cpu_seconds, peak_kib and peak_is_bound, from `first` on.
Cost cost_in(const SqlStatement& row, int first);

// Reads the columns status, started, seconds, checks, detail and node, and then those of the cost.
// All are NULL for a test that has no result.
Verdict verdict_in(const SqlStatement& row, int first);

}  // namespace assay
