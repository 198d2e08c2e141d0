// Follows a process through its cases while it runs: which one it is in, and what each prints.
#pragma once

#include <set>
#include <unordered_map>

#include "cases/framework.hpp"
#include "sys/spool.hpp"

namespace assay {

class ProgressWatch {
 public:
  // What is known of a case without the report.
  struct Sign {
    bool started = false;
    bool failed = false;
    std::unique_ptr<Spool> output;  // null if it printed nothing that is worth keeping
  };

  // The outputs are kept in files whose names start with `stem`.
  ProgressWatch(const Framework& framework, std::span<const ProgramCase* const> cases,
                std::string report, std::string stem, bool keeps_output);

  void add_output(std::string_view bytes);
  void look_at_report();
  void finish();

  std::optional<std::size_t> current() const { return current_; }
  // The run_time() at which a case last started or ended.
  double last_step() const { return last_step_; }
  Sign& sign(std::size_t index) { return signs_[index]; }
  Spool& other_output() { return other_output_; }  // all that belongs to no one case
  // It printed the start of a case that it was not asked to run.
  const std::set<std::string, std::less<>>& strangers() const { return strangers_; }

 private:
  void read_line(std::string_view line);
  void keep(std::string_view text);
  void start(std::string_view name);
  void end(bool failed);

  const Framework& framework_;
  std::span<const ProgramCase* const> cases_;
  std::string report_;
  std::string stem_;
  bool keeps_output_;
  std::unordered_multimap<std::string_view, std::size_t> by_name_;
  std::vector<Sign> signs_;
  std::optional<std::size_t> current_;
  std::optional<std::size_t> latest_;  // that has started
  bool had_failed_ = false;            // that one, in an earlier round
  double last_step_;
  Spool other_output_;
  std::string partial_line_;
  std::uint64_t report_read_ = 0;
  std::set<std::string, std::less<>> strangers_;
};

}  // namespace assay
