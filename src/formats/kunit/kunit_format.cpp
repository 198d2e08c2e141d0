// The suites that KUnit ran while a guest booted. Each has its part of the kernel's messages.
#include "diagnosis/kernel_reports.hpp"
#include "formats/all_formats.hpp"
#include "ktap/kunit.hpp"
#include "settings/target_keys.hpp"
#include "sys/spool.hpp"

namespace assay {
namespace {

class KunitFormat final : public Format {
 public:
  KunitFormat() : Format({.name = ktap::kunit_format_name, .has_unknown_sources = true}) {}

  void list_tests(Test /*file*/, std::vector<Test>& /*tests*/,
                  const Warn& /*warn*/) const override {
    throw Error(
        "KUnit's suites come from a guest's boot: use --vm KERNEL, or for a saved log --format "
        "ktap");
  }

  Verdict run(const Test& test, const Attempt& attempt) const override {
    const std::string& log = test.entry->text;
    Verdict verdict =
        log.starts_with("KTAP version") ? ktap::verdict_on_suite(log) : verdict_of(Status::pass);
    add_kernel_reports(verdict, unexcused(kernel_reports_in({log}), target_keys.allow.of(test)));
    verdict.spoils_retries = true;  // they would judge the same boot
    if (attempt.shows_output_after(verdict)) {
      Spool output(attempt.stem + ".kernel");
      output.add(log);
      ktap::add_ktap_output(verdict, attempt, output.save("kernel's messages"));
    }
    return verdict;
  }
};

}  // namespace

const Format& kunit_format() {
  static const KunitFormat instance;
  return instance;
}

}  // namespace assay
