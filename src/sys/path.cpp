#include "sys/path.hpp"

#include <unistd.h>

#include <filesystem>

#include "model/text.hpp"

namespace assay {

namespace {

std::string& known_start_folder() {
  static std::string folder = std::filesystem::current_path();
  return folder;
}

}  // namespace

const std::string& start_folder() { return known_start_folder(); }

bool start_in(const std::string& folder) {
  if (chdir(folder.c_str()) != 0) return false;
  known_start_folder() = folder;
  return true;
}

std::string join(std::string_view folder, std::string_view name) {
  if (folder.empty() || name.starts_with('/')) return std::string(name);
  std::string path;
  path.reserve(folder.size() + 1 + name.size());
  path += folder;
  if (!folder.ends_with('/')) path += '/';
  return path += name;
}

std::string_view file_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view stem_of(std::string_view path) {
  const std::string_view name = file_name(path);
  const std::size_t dot = name.rfind('.');
  return dot == 0 ? name : name.substr(0, dot);
}

std::string_view extension_of(std::string_view path) {
  return file_name(path).substr(stem_of(path).size());
}

std::string_view folder_of(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) return ".";
  return path.substr(0, slash == 0 ? 1 : slash);
}

std::string absolute_path(std::string_view path, std::string_view base) {
  const std::string joined = join(base, path);
  std::string result = "/";
  for (const std::string_view part : split_words(joined, "/")) {
    if (part == "..") {
      result = std::string(folder_of(real_path(result)));
    } else if (part != ".") {
      result = join(result, part);
    }
  }
  return result;
}

std::string real_path(const std::string& path) {
  std::error_code error;
  const std::string resolved = std::filesystem::weakly_canonical(path, error);
  return error ? path : resolved;
}

std::string real_place(const std::string& path) {
  return join(real_path(std::string(folder_of(path))), file_name(path));
}

bool is_within(std::string_view path, std::string_view folder) {
  return consume(path, folder) && (path.empty() || path.front() == '/' || folder == "/");
}

std::string relative_path(std::string_view path, std::string_view base) {
  std::string up;
  for (; !is_within(path, base) && base.starts_with('/') && base != "/"; base = folder_of(base))
    up += "../";
  consume(path, base);
  consume(path, "/");
  if (!path.empty()) return up += path;
  return up.empty() ? "." : up.substr(0, up.size() - 1);
}

std::string shown_path(std::string_view path) {
  return is_within(path, start_folder()) ? relative_path(path, start_folder()) : std::string(path);
}

bool is_system_file(const std::string& path) {
  const std::string real = real_path(path);
  return is_within(real, "/bin") || is_within(real, "/sbin") || is_within(real, "/usr/bin") ||
         is_within(real, "/usr/sbin");
}

const std::string& own_program() {
  static const std::string path = archive_runtime().empty()
                                      ? real_path("/proc/self/exe")
                                      : absolute_path("../bin/assay", archive_runtime());
  return path;
}

const std::string& archive_runtime() {
  static const std::string folder = [] {
    std::string own = absolute_path("/proc/self/exe/..");
    return access(join(own, "assay-loader").c_str(), F_OK) == 0 ? own : "";
  }();
  return folder;
}

const std::string& device_folder() {
  static const std::string folder = absolute_path("/proc/self/exe/../../lib/assay/devices");
  return folder;
}

const std::string& include_folder() {
  static const std::string folder = absolute_path("/proc/self/exe/../../include");
  return folder;
}

}  // namespace assay
