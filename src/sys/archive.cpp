#include "sys/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <array>

#include "model/diagnostic.hpp"
#include "sys/file.hpp"
#include "sys/library.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

struct Libarchive {
  Library library{"libarchive.so.13"};
  ASSAY_LOADED_AS(entry_free, archive_entry_free);
  ASSAY_LOADED_AS(entry_new, archive_entry_new);
  ASSAY_LOADED_AS(entry_set_mode, archive_entry_set_mode);
  ASSAY_LOADED_AS(entry_set_mtime, archive_entry_set_mtime);
  ASSAY_LOADED_AS(entry_set_nlink, archive_entry_set_nlink);
  ASSAY_LOADED_AS(entry_set_pathname, archive_entry_set_pathname);
  ASSAY_LOADED_AS(entry_set_size, archive_entry_set_size);
  ASSAY_LOADED_AS(entry_set_symlink, archive_entry_set_symlink);
  ASSAY_LOADED_AS(error_string, archive_error_string);
  ASSAY_LOADED_AS(read_data, archive_read_data);
  ASSAY_LOADED_AS(read_free, archive_read_free);
  ASSAY_LOADED_AS(read_new, archive_read_new);
  ASSAY_LOADED_AS(read_next_header, archive_read_next_header);
  ASSAY_LOADED_AS(read_open_fd, archive_read_open_fd);
  ASSAY_LOADED_AS(read_support_filter_all, archive_read_support_filter_all);
  ASSAY_LOADED_AS(read_support_format_raw, archive_read_support_format_raw);
  ASSAY_LOADED_AS(write_close, archive_write_close);
  ASSAY_LOADED_AS(write_data, archive_write_data);
  ASSAY_LOADED_AS(write_free, archive_write_free);
  ASSAY_LOADED_AS(write_header, archive_write_header);
  ASSAY_LOADED_AS(write_new, archive_write_new);
  ASSAY_LOADED_AS(write_open_fd, archive_write_open_fd);
  ASSAY_LOADED_AS(write_set_format, archive_write_set_format);
};

const Libarchive& libarchive() {
  static const Libarchive loaded;
  return loaded;
}

void check_archive(std::int64_t result, archive* handle, std::string_view action) {
  if (result >= 0 || result == ARCHIVE_WARN) return;
  const char* reason = libarchive().error_string(handle);
  throw Error(fmt::format("cannot {}: {}", action, reason != nullptr ? reason : "it is damaged"));
}

constexpr std::string_view packing = "pack files in the temporary folder";

}  // namespace

// Every tar reads GNU's form of long names, and that takes any bytes.
ArchiveWriter::ArchiveWriter(Kind kind, const Fd& file)
    : archive_(libarchive().write_new(), libarchive().write_free) {
  libarchive().write_set_format(archive_.get(), kind == Kind::tar ? ARCHIVE_FORMAT_TAR_GNUTAR
                                                                  : ARCHIVE_FORMAT_CPIO_SVR4_NOCRC);
  check_archive(libarchive().write_open_fd(archive_.get(), file.get()), archive_.get(), packing);
}

void ArchiveWriter::add(const std::string& name, mode_t mode, std::int64_t time, std::uint64_t size,
                        const std::string& target) {
  const Libarchive& lib = libarchive();
  const std::shared_ptr<archive_entry> entry(lib.entry_new(), lib.entry_free);
  lib.entry_set_pathname(entry.get(), name.c_str());
  lib.entry_set_mode(entry.get(), mode);
  lib.entry_set_nlink(entry.get(), 1);
  lib.entry_set_mtime(entry.get(), time, 0);
  lib.entry_set_size(entry.get(), static_cast<la_int64_t>(size));
  if (!target.empty()) lib.entry_set_symlink(entry.get(), target.c_str());
  check_archive(lib.write_header(archive_.get(), entry.get()), archive_.get(), packing);
}

void ArchiveWriter::add_folder(const std::string& name, mode_t mode, std::int64_t time) {
  add(name, S_IFDIR | mode, time, 0, {});
}

void ArchiveWriter::add_link(const std::string& name, const std::string& target) {
  add(name, S_IFLNK | ACCESSPERMS, 0, 0, target);
}

void ArchiveWriter::add_file(const std::string& name, const Content& content, mode_t mode,
                             std::int64_t time) {
  add(name, S_IFREG | mode, time, content.size(), {});
  content.copy_to([&](std::string_view bytes) {
    check_archive(libarchive().write_data(archive_.get(), bytes.data(), bytes.size()),
                  archive_.get(), packing);
  });
}

void ArchiveWriter::finish() {
  check_archive(libarchive().write_close(archive_.get()), archive_.get(), packing);
}

std::string read_decompressed(const std::string& path) {
  const Libarchive& lib = libarchive();
  const Fd file = open_to_read(path);
  const std::shared_ptr<archive> reader(lib.read_new(), lib.read_free);
  const std::string action = "read " + shown_path(path);
  std::array<char, 64 * kibibyte> block;
  lib.read_support_filter_all(reader.get());
  lib.read_support_format_raw(reader.get());
  check_archive(lib.read_open_fd(reader.get(), file.get(), block.size()), reader.get(), action);
  archive_entry* entry = nullptr;
  check_archive(lib.read_next_header(reader.get(), &entry), reader.get(), action);
  std::string bytes;
  for (la_ssize_t got = 1; got > 0;) {
    got = lib.read_data(reader.get(), block.data(), block.size());
    check_archive(got, reader.get(), action);
    if (got > 0) bytes.append(block.data(), got);
  }
  return bytes;
}

}  // namespace assay
