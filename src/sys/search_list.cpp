#include "sys/search_list.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <map>
#include <mutex>

#include "sys/fd.hpp"

namespace assay {

std::string search_list_entry(const std::string& folder) {
  // The loader also splits at a semicolon, and expands $LIB and the like.
  if (folder.find_first_of(":;$") == std::string::npos) return folder;
  static std::mutex mutex;
  static std::map<std::string, Fd> opened;
  const std::scoped_lock lock(mutex);
  Fd& file = opened[folder];
  if (!file) file = Fd(open(folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  return file ? fmt::format("/proc/{}/fd/{}", getpid(), file.get()) : folder;
}

}  // namespace assay
