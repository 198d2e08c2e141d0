#include "report/report_file.hpp"

#include <unistd.h>

#include "sys/atomic_file.hpp"
#include "sys/content.hpp"
#include "sys/file.hpp"

namespace assay {

void check_report_path(const std::string& path) {
  // Opening and closing a named pipe would end its reader.
  const bool special = exists(path) && !is_file(path) && !is_folder(path);
  if (path != "-" && !special) const AtomicFile trial(path);
}

bool names_plain_file(const std::string& path) {
  return path != "-" && !path.starts_with("/dev/") && !path.starts_with("/proc/") && is_file(path);
}

bool holds_report(const std::string& file) {
  const std::string head = Content::of_file(file).read(0, 4 * kibibyte);
  const auto has = [&](std::string_view start, std::string_view mark) {
    return head.starts_with(start) && contains(head, mark);
  };
  return has("<?xml", "<testsuites") || has("{", "\"schema\"") || has("TAP version ", "\n1..") ||
         has("<!doctype html>", " known bug");
}

void discard_report(const std::string& path) try {
  if (!names_plain_file(path) || !holds_report(path)) return;
  if (is_link(path) || unlink(path.c_str()) != 0) create_file(path);
} catch (const Error&) {
  // check_report_path() says what is wrong with the place.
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
