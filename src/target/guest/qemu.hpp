// One QEMU process, and the files that it runs from. Its standard streams lead to the guest's
// agent.
#pragma once

#include <list>

#include "sys/link.hpp"
#include "target/guest/guest_plan.hpp"

namespace assay {

class Qemu {
 public:
  // Throws Error if the plan cannot work.
  explicit Qemu(const GuestPlan& plan);

  Link& link() { return *link_; }

  std::uint64_t console_size() const { return size_of(console_.fd()); }
  // What the console has shown from that offset on, or its last MiB.
  std::string console_from(std::uint64_t offset) const;

 private:
  std::string drive_for(const std::string& disk);

  NamelessFile initramfs_;
  NamelessFile console_;
  std::list<NamelessFile> disks_;
  std::optional<Link> link_;
};

}  // namespace assay
