#include "formats/ddtt/host/shadowing.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>

#include "sys/command.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::ddtt {
namespace {

// The texts of those entries of the dynamic section that have this tag.
std::vector<std::string_view> texts_of(const link_map& object, ElfW(Sxword) tag) {
  ElfW(Addr) table = 0;
  std::vector<ElfW(Addr)> offsets;
  for (const ElfW(Dyn)* entry = object.l_ld; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == DT_STRTAB) table = entry->d_un.d_ptr;
    if (entry->d_tag == tag) offsets.push_back(entry->d_un.d_val);
  }
  if (table < object.l_addr) table += object.l_addr;  // the loader could not write to the section
  std::vector<std::string_view> texts(offsets.size());
  std::ranges::transform(offsets, texts.begin(), [&](ElfW(Addr) offset) {
    return reinterpret_cast<const char*>(table + offset);  // NOLINT(performance-no-int-to-ptr)
  });
  return texts;
}

// The file of this name in the first folder of the list that has one.
std::string found_in(std::string_view folders, std::string_view name, std::string_view origin) {
  for (const std::string_view folder : split_words(folders, ":")) {
    const std::string path =
        join(replace_all(replace_all(folder, "${ORIGIN}", origin), "$ORIGIN", origin), name);
    if (is_file(path)) return real_path(path);
  }
  return {};
}

bool is_carried(const std::string& path) {
  return !archive_runtime().empty() && is_within(real_path(path), archive_runtime());
}

// The host's own file for this library, if it has brought one.
std::string hosts_copy(const link_map& object, std::string_view name) {
  // Toolchains put their folder in every RUNPATH, and any newer copy of these serves as well.
  if (name == "libstdc++.so.6" || name == "libgcc_s.so.1") return {};
  const link_map* host = &object;
  while (host->l_prev != nullptr) host = host->l_prev;
  const bool needed = std::ranges::count(texts_of(*host, DT_NEEDED), name) != 0;
  for (const link_map* each = host; each != nullptr; each = each->l_next) {
    if (file_name(each->l_name) == name && (needed || is_carried(each->l_name)))
      return real_path(each->l_name);
  }
  return {};
}

}  // namespace

std::string shadowed_dependency(const link_map& library) {
  const std::string chosen = env_value("LD_LIBRARY_PATH").value_or("");
  for (const link_map* object = &library; object != nullptr; object = object->l_next) {
    std::vector<std::string_view> folders = texts_of(*object, DT_RUNPATH);
    if (folders.empty()) folders = texts_of(*object, DT_RPATH);
    if (folders.empty()) continue;
    for (const std::string_view name : texts_of(*object, DT_NEEDED)) {
      const std::string meant = found_in(folders[0], name, folder_of(object->l_name));
      const std::string used = meant.empty() ? "" : hosts_copy(*object, name);
      if (used.empty() || used == meant || used == found_in(chosen, name, "")) continue;
      return fmt::format("{} needs {}, but assay has already loaded {}; add --lib-path {}",
                         shown_path(object->l_name), shown_path(meant), used,
                         shell_quote(shown_path(folder_of(meant))));
    }
  }
  return {};
}

void warn_if_carried(void* symbol, const Warn& warn) {
  Dl_info info{};
  if (dladdr(symbol, &info) == 0 || !is_carried(info.dli_fname)) return;
  warn(fmt::format("{} is the copy in assay's archive; to test this system's, build assay here",
                   file_name(info.dli_fname)));
}

}  // namespace assay::ddtt
