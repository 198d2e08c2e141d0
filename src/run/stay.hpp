// What becomes of the machine under one attempt: a target may be lost, and a kernel may report a
// fault.
#pragma once

#include <atomic>

#include "diagnosis/kernel_reports.hpp"
#include "fleet/station.hpp"
#include "formats/format.hpp"
#include "target/visit.hpp"

namespace assay {

// The machine that a LocalRunner uses.
struct Ground {
  Station* station = nullptr;    // null at home
  std::optional<KernelLog> log;  // home's, if some test watches it
  // While watched tests follow each other, what comes between two belongs to the later one.
  std::atomic<bool> is_watched = false;
  std::atomic<bool> has_restarted = false;
};

// Warns of what the kernel has reported since the last test, which had those `patterns`.
void take_last_look(Ground& ground, const Texts& patterns, const Warn& warn);

class Stay {
 public:
  // Gives the attempt its visit. Throws Displaced if the machine cannot be had.
  Stay(Ground& ground, const Test& test, Attempt& attempt, const std::string& run_folder,
       const Warn& warn);
  // For what has just happened between tests, on the machine as it is.
  Stay(Ground& ground, const Test& test, const Attempt& attempt);
  Stay(const Stay&) = delete;
  Stay& operator=(const Stay&) = delete;
  ~Stay();  // a guest whose kernel has had a fault is not used again

  // A fixture, or `skip-unless`, may taint the kernel.
  void after_setup();

  // Call it once the processes have ended, and then judge() with each verdict that they gave.
  void end();
  void judge(Verdict& verdict) const;

  bool is_lost() const { return visit_ && visit_->loss(); }

 private:
  KernelNews news();
  void add_findings(Verdict& verdict) const;
  void add_loss(Verdict& verdict, const TargetLost& loss) const;
  void add_messages(Verdict& verdict, std::string name, std::string_view text, bool is_shown) const;

  Ground& ground_;
  const Test& test_;
  const Attempt& attempt_;
  const bool watches_;
  std::optional<Visit> visit_;
  KernelNews news_;
  std::vector<KernelReport> reports_;
};

}  // namespace assay
