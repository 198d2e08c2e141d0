#include "sys/atomic_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <random>

#include "model/text.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {

AtomicFile::AtomicFile(const std::string& path) : path_(path) {
  struct stat old{};
  const bool replaces = stat(path.c_str(), &old) == 0;
  if (replaces && (!S_ISREG(old.st_mode) || path == "/dev/stdout" || path == "/dev/stderr")) {
    file_ = Fd(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    if (!file_) throw_errno("write", shown_path(path));
    return;
  }
  path_ = real_path(absolute_path(path));
  make_folders(std::string(folder_of(path_)));
  temporary_ = join(folder_of(path_), fmt::format(".assay-{:08x}.tmp", std::random_device{}()));
  file_ = Fd(open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file_) throw_errno("write", shown_path(path));
  if (replaces) fchmod(file_.get(), old.st_mode & 0777);
}

AtomicFile::~AtomicFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
  pending_ += bytes;
  if (pending_.size() >= 64 * kibibyte) flush();
}

void AtomicFile::flush() {
  if (!write_all(file_.get(), pending_)) throw_errno("write", shown_path(path_));
  pending_.clear();
}

void AtomicFile::commit() {
  flush();
  if (temporary_.empty()) return;
  if (fsync(file_.get()) != 0 || rename(temporary_.c_str(), path_.c_str()) != 0) {
    throw_errno("write", shown_path(path_));
  }
  temporary_.clear();
}

}  // namespace assay
