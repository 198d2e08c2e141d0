// Judges a test by its output, as Meson does for the protocols `tap` and `rust`. Its TAP is not
// prove's: no plan is needed, for one, and a TODO that passes is a failure.
#pragma once

#include "formats/meson/meson_recipe.hpp"
#include "model/verdict.hpp"

namespace assay::meson {

// Meson's ERROR is a failure that has `broke_down`, which should_fail does not excuse.
Verdict hard_error(Cause cause, std::string message);

class OutputJudge {
 public:
  OutputJudge(TestProtocol protocol, Release release) : protocol_(protocol), release_(release) {}

  void add(std::string_view bytes);
  Verdict finish(int exit_code);

 private:
  enum class Place { main, after_test, in_yaml };

  void read_line(std::string_view line);
  void read_rust(std::string_view line);
  void read_tap(std::string_view line);
  bool is_yaml(std::string_view line);
  void read_check(std::string_view line, bool ok, std::string_view rest);
  void read_plan(std::uint64_t count, std::string_view rest);
  void end_tap();
  void note_failed_check(std::string_view line, Cause cause = Cause::check);
  void note_error(std::string message);

  TestProtocol protocol_;
  Release release_;
  std::string partial_line_;
  Checks checks_;
  CheckDifference failed_;
  std::optional<Verdict> trouble_;  // the latest

  Place place_ = Place::main;
  std::string yaml_indent_;
  std::uint64_t lines_ = 0;
  std::uint64_t version_ = 12;
  std::optional<std::uint64_t> plan_;
  std::string skip_reason_;
  std::uint64_t last_number_ = 0;
  std::uint64_t highest_number_ = 0;
  bool plan_is_last_ = false;
  bool bailed_out_ = false;
};

}  // namespace assay::meson
