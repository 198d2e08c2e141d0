#include "sys/atomic_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <memory>
#include <random>

#include "model/text.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

std::string temporary_beside(std::string_view path) {
  return join(folder_of(path), fmt::format(".assay-{:08x}.tmp", std::random_device{}()));
}

}  // namespace

AtomicFile::AtomicFile(const std::string& path, Link link) : path_(path) {
  const bool drops_link = link == Link::replace && is_link(path);
  struct stat old{};
  const bool replaces = !drops_link && stat(path.c_str(), &old) == 0;
  if (replaces && (!S_ISREG(old.st_mode) || path == "/dev/stdout" || path == "/dev/stderr")) {
    file_ = Fd(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    if (!file_) throw_errno("write", shown_path(path));
    return;
  }
  path_ = (drops_link ? real_place : real_path)(absolute_path(path));
  make_folders(std::string(folder_of(path_)));
  temporary_ = temporary_beside(path_);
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

void AtomicFile::prepare() {
  flush();
  if (!temporary_.empty() && fsync(file_.get()) != 0) throw_errno("write", shown_path(path_));
  file_.close();
}

void AtomicFile::commit() {
  if (file_) prepare();
  if (!temporary_.empty() && rename(temporary_.c_str(), path_.c_str()) != 0)
    throw_errno("write", shown_path(path_));
  temporary_.clear();
}

void copy_over(const std::string& from, const std::string& to) {
  const std::string temporary = temporary_beside(to);
  std::error_code error;
  std::filesystem::copy(from, temporary, std::filesystem::copy_options::copy_symlinks, error);
  if (!error) std::filesystem::rename(temporary, to, error);
  if (!error) return;
  unlink(temporary.c_str());
  throw_errno("write", shown_path(to), error.value());
}

void without_interruption(const std::function<void()>& work) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  const auto restore = [](const sigset_t* mask) { pthread_sigmask(SIG_SETMASK, mask, nullptr); };
  const std::unique_ptr<const sigset_t, decltype(restore)> guard(&before);
  work();
}

}  // namespace assay
