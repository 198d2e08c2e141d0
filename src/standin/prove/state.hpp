// --state: earlier results, in the file that prove itself reads and writes.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

namespace assay::prove {

class State {
 public:
  // `switches` are the words of --state. With none, the file is not read.
  State(std::string file, std::vector<std::string> switches);

  bool selects() const { return !queries_.empty(); }
  std::vector<std::string> selected() const;

  // `failures` is the number of failed checks, plus one if the test failed at all.
  void observe(const std::string& test, std::uint64_t failures, std::uint64_t todos,
               double seconds);

  // Only if "save" was asked for.
  void save() const;

 private:
  using Record = std::map<std::string, double>;

  void load();
  std::vector<std::string> answer(std::string_view text) const;

  std::string file_;
  std::vector<std::string> queries_;
  bool saves_ = false;
  double generation_ = 1;
  double last_run_time_ = 0;
  double sequence_ = 1;
  std::map<std::string, Record> tests_;
};

}  // namespace assay::prove
