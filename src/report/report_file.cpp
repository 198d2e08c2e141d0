#include "report/report_file.hpp"

#include <unistd.h>

#include "sys/atomic_file.hpp"
#include "sys/file.hpp"

namespace assay {

void check_report_path(const std::string& path) {
  // Opening and closing a named pipe would end its reader.
  const bool special = exists(path) && !is_file(path) && !is_folder(path);
  if (path != "-" && !special) const AtomicFile trial(path);
}

void write_report(const std::string& path, std::string_view text) {
  if (path == "-") {
    if (!write_all(STDOUT_FILENO, text)) throw_errno("write to", "standard output");
    return;
  }
  AtomicFile file(path);
  file.write(text);
  file.commit();
}

}  // namespace assay
