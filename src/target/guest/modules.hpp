// Finds a kernel's modules, and puts those to be loaded after what they depend on.
// It reads the modules themselves, since an unpacked package has no modules.dep.
#pragma once

#include <map>
#include <set>

#include "target/guest/guest_plan.hpp"

namespace assay {

struct KernelModule {
  std::string name;
  std::string bytes;
  std::string parameters;
};

class ModuleShelf {
 public:
  // `release` may be empty. Kernel arguments such as "loop.max_part=4" become parameters. Throws
  // Error.
  ModuleShelf(const GuestPlan& plan, const std::string& release);

  // The folder that is to be /lib/modules/RELEASE; may be empty.
  const std::string& folder() const { return folder_; }

  // Adds what is not in any list yet. A module that is not here may be built in.
  void add_if_present(const std::string& name, std::vector<KernelModule>& list);

  // The same for a name or a file, with any parameters after it. Throws Error if it is unknown.
  void add(std::string_view request, std::vector<KernelModule>& list);

 private:
  void find_in(const std::string& folder);

  std::string folder_;
  std::map<std::string, std::string> files_;  // by name
  std::set<std::string> taken_;
  std::map<std::string, std::string> parameters_;
};

}  // namespace assay
