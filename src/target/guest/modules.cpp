#include "target/guest/modules.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sys/archive.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

bool is_module_file(std::string_view name) {
  return name.ends_with(".ko") || name.ends_with(".ko.xz") || name.ends_with(".ko.zst") ||
         name.ends_with(".ko.gz");
}

std::string module_name(std::string_view path) {
  const std::string_view name = file_name(path);
  return replace_all(name.substr(0, name.rfind(".ko")), "-", "_");
}

// The module, and its parameters. A file's path may have spaces.
std::pair<std::string, std::string> split_request(std::string_view request) {
  request = trim(request);
  std::size_t end = request.find(' ');
  while (request.starts_with('/') && end != std::string_view::npos &&
         !is_module_file(request.substr(0, end)))
    end = request.find(' ', end + 1);
  const std::string_view first = request.substr(0, end);
  return {std::string(first), std::string(request.substr(first.size()))};
}

// The words of the lines of .modinfo that have this key.
Texts module_facts(std::string_view bytes, std::string_view key) {
  const std::string start = fmt::format("{}{}=", '\0', key);
  Texts words;
  for (std::size_t at = 0; (at = bytes.find(start, at)) != std::string_view::npos;) {
    at += start.size();
    for (const std::string_view word :
         split_words(bytes.substr(at, bytes.find('\0', at) - at), ", "))
      words.emplace_back(word);
  }
  return words;
}

std::string folder_for(const std::string& given, const std::string& release) {
  if (given.empty())
    return !release.empty() && is_folder("/lib/modules/" + release) ? "/lib/modules/" + release
                                                                    : "";
  if (!is_folder(given))
    throw Error(fmt::format("its modules {}: no such folder", shown_path(given)));
  for (const std::string& parent :
       {join(given, "lib/modules"), join(given, "usr/lib/modules"), given}) {
    if (!release.empty() && is_folder(join(parent, release))) return join(parent, release);
    const std::vector<FolderEntry> entries =
        is_folder(parent) ? list_folder(parent) : std::vector<FolderEntry>();
    if (entries.size() == 1 && entries.front().folder && is_digit(entries.front().name.front()))
      return join(parent, entries.front().name);
  }
  return given;
}

}  // namespace

ModuleShelf::ModuleShelf(const GuestPlan& plan, const std::string& release)
    : folder_(folder_for(plan.modules, release)) {
  if (!folder_.empty()) find_in(folder_);
  for (const std::string& argument : plan.kernel_arguments) {
    const std::size_t dot = argument.find('.');
    if (dot < argument.find('='))
      parameters_[module_name(argument.substr(0, dot))] += " " + argument.substr(dot + 1);
  }
  for (const std::string& request : plan.load) {
    const auto [module, parameters] = split_request(request);
    parameters_[module_name(module)] += parameters;
    if (is_module_file(module)) files_[module_name(module)] = module;
  }
}

// As for depmod, those in `updates` win.
void ModuleShelf::find_in(const std::string& folder) {
  for (const FolderEntry& entry : list_folder(folder)) {
    const std::string path = join(folder, entry.name);
    if (entry.folder && !entry.link) find_in(path);
    if (!entry.folder && is_module_file(entry.name) &&
        (contains(path, "/updates/") || !files_.contains(module_name(path))))
      files_[module_name(path)] = path;
  }
}

void ModuleShelf::add_if_present(const std::string& name, std::vector<KernelModule>& list) {
  const auto file = files_.find(module_name(name));
  if (file == files_.end() || !taken_.insert(file->first).second) return;
  std::string bytes = read_decompressed(file->second);
  for (const std::string& other : module_facts(bytes, "depends")) add_if_present(other, list);
  list.push_back({file->first, std::move(bytes), std::string(trim(parameters_[file->first]))});
}

void ModuleShelf::add(std::string_view request, std::vector<KernelModule>& list) {
  const std::string name = module_name(split_request(request).first);
  if (files_.contains(name)) return add_if_present(name, list);
  const std::string built_in =
      folder_.empty() ? ""
                      : replace_all(text_if_readable(join(folder_, "modules.builtin")), "-", "_");
  if (contains(built_in, fmt::format("/{}.ko\n", name))) return;
  throw Error(
      folder_.empty()
          ? fmt::format(
                "there is no module {}; --vm-modules names the folder of the kernel's modules",
                name)
          : fmt::format("there is no module {} in {}", name, shown_path(folder_)));
}

}  // namespace assay
