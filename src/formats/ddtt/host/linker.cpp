#include "formats/ddtt/host/linker.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <link.h>

#include <cctype>
#include <cerrno>

#include "formats/ddtt/host/shadowing.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::ddtt {
namespace {

constexpr int load_flags = RTLD_NOW | RTLD_LOCAL;

void add_once(std::vector<std::string>& names, std::string name) {
  if (std::ranges::count(names, name) == 0) names.push_back(std::move(name));
}

std::vector<std::string> file_names_for(std::string_view library) {
  if (library.ends_with(".so") || contains(library, ".so.")) return {std::string(library)};
  if (ends_with_nocase(library, ".dll") || ends_with_nocase(library, ".so")) {
    library = library.substr(0, library.rfind('.'));
  }
  const std::size_t name = library.find_last_of("/\\") + 1;
  return {fmt::format("{}.DLL", library), fmt::format("{}.so", library),
          fmt::format("{}lib{}.so", library.substr(0, name), library.substr(name))};
}

void* load_library(const Function& function, const Search& search) {
  const Place& place = function.library_place;
  const auto refusal = [&](std::string_view reason) {
    return error_at(place, fmt::format("cannot load {}: {}", function.library, reason));
  };
  const std::vector<std::string> names = file_names_for(function.library);
  if (const std::string path = search.find(names, place); !path.empty()) {
    void* library = dlopen(path.c_str(), load_flags);
    if (library == nullptr) throw refusal(dlerror());
    return library;
  }
  // A build that lacked what one of assay's own stub libraries needs left the reason in its place.
  const std::string reason_file = join(search.installed, lower(function.library) + ".off");
  if (is_file(reason_file)) throw refusal(read_file(reason_file));
  for (const std::string& written : names) {
    if (contains(written, '/')) continue;
    for (const std::string& name : {written, lower(written)}) {
      if (void* library = dlopen(name.c_str(), load_flags)) return library;
      // The loader gives the whole path of a file that it found, or the name of one that that
      // needs.
      const std::string_view reason = dlerror();
      if (!reason.starts_with(name + ": ")) throw refusal(reason);
    }
  }
  throw error_at(
      place,
      fmt::format("cannot find the library {}: looked for {} in {}, and asked the system's loader",
                  function.library, fmt::join(names, ", "), search.folders_text(place)));
}

const link_map& map_of(void* library) {
  const link_map* map = nullptr;
  dlinfo(library, RTLD_DI_LINKMAP, &map);
  return *map;
}

// dlsym also searches what the library needs, where a missing stub `sync` would be found in libc.
void* own_symbol(void* library, const std::string& name) {
  void* symbol = dlsym(library, name.c_str());
  Dl_info info{};
  void* owner = nullptr;
  const bool known = symbol != nullptr && dladdr1(symbol, &info, &owner, RTLD_DL_LINKMAP) != 0;
  return known && owner == &map_of(library) ? symbol : nullptr;
}

// A script may load a second C library, which then has an errno of its own.
ErrnoPlace errno_of(void* library) {
  void* place = dlsym(library, "__errno_location");
  return place != nullptr ? reinterpret_cast<ErrnoPlace>(place) : __errno_location;
}

std::vector<std::string> spellings_of(const Function& function) {
  std::vector<std::string> cases{function.symbol};
  // It then stands for a keyword, whose letter case does not count.
  if (function.symbol.empty()) {
    cases = {function.name, function.name, lower(function.name)};
    for (char& c : cases[1]) c = static_cast<char>(std::toupper(c));
  }
  std::vector<std::string> names;
  for (const std::string& name : cases) {
    add_once(names, name);
    add_once(names, name.starts_with('_') ? name.substr(1) : '_' + name);
  }
  return names;
}

void* find_stub(void* library, const std::string& name) {
  for (const std::string_view parameter : {"R8Kwd_List", "RK8Kwd_List", "P16assay_ddtt_alias"}) {
    if (void* stub = own_symbol(library, fmt::format("_Z{}{}{}", name.size(), name, parameter)))
      return stub;
  }
  return own_symbol(library, name);
}

// A plain C function, called as a stub, could return 0 and pass.
void require_stub_library(void* library, const Function& function) {
  const auto* version = static_cast<const unsigned*>(own_symbol(library, "assay_ddtt_version"));
  if (version != nullptr && *version <= ASSAY_DDTT_VERSION) return;
  throw error_at(function.library_place,
                 fmt::format("{} {}", shown_path(map_of(library).l_name),
                             version != nullptr ? "was built for a later release of assay"
                                                : "was not built with <assay/ddtt.hpp>; to call a "
                                                  "plain C function, give its prototype in $CALL"));
}

}  // namespace

Callable link(const Function& function, const Search& search, const Warn& warn) {
  void* library = load_library(function, search);
  if (const std::string problem = shadowed_dependency(map_of(library)); !problem.empty())
    throw error_at(function.library_place, problem);
  const std::vector<std::string> names = spellings_of(function);
  for (const std::string& name : names) {
    if (function.signature) {
      if (void* symbol = dlsym(library, name.c_str())) {
        warn_if_carried(symbol, warn);
        return foreign_call(function, symbol, errno_of(library));
      }
    } else if (void* stub = find_stub(library, name)) {
      require_stub_library(library, function);
      return [stub](Alias& alias) {
        return reinterpret_cast<APIRET (*)(assay_ddtt_alias*)>(stub)(&alias);
      };
    }
  }
  throw error_at(function.symbol_place,
                 fmt::format("cannot find the {} {} in {}: looked for {}",
                             function.signature ? "function" : "stub", names.front(),
                             shown_path(map_of(library).l_name), fmt::join(names, ", ")));
}

}  // namespace assay::ddtt
