// What kernels, guests and bare targets say.
#include "diagnosis/kernel_reports.hpp"
#include "ktap/kunit.hpp"
#include "settings/target_keys.hpp"
#include "target/guest/kernel_image.hpp"
#include "target/guest/messages.hpp"
#include "target/shell/path_map.hpp"
#include "target/shell/shell_target.hpp"
#include "targets.hpp"

namespace assay::fuzz {

void kernel(std::string_view input) {
  const auto [log, more] = halves(input);
  Verdict verdict = verdict_of(Status::pass);
  add_kernel_reports(verdict,
                     kernel_reports_in({std::string(log) + "\nBUG: at the end\n", more.size()}));
  require(verdict.outcome.cause == Cause::kernel, "nothing hides a later report");
  for (const ktap::KunitSuite& suite : ktap::split_into_suites(log).suites) {
    require(!suite.name.empty(), "a suite has a name");
    ktap::verdict_on_suite(suite.log);
  }
  require(more.ends_with(new_log_lines(log, more)), "new lines are the last ones");
  read_kernel_image(more);
}

void target(std::string_view input) {
  const auto [text, message] = halves(input);
  std::string restored;
  PathRestorer restorer("/\1", appending_to(restored));
  restorer.add(
      PathMap("/\1", {.run_folder = "/p'q/r", .roots = {"/p'q", "/s"}}).script_there(text));
  restorer.finish();
  require(contains(text, '\1') || restored == text, "a path that was moved comes back");
  if (message.empty()) {
    require(!parse_ssh_url(text).host.starts_with('-'), "a host is no option of ssh's");
  } else {
    decode_guest_ending(message);
  }
}

}  // namespace assay::fuzz
