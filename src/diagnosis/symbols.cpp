#include "diagnosis/symbols.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

#include "diagnosis/frames.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

std::string readable(const char* symbol) {
  if (symbol == nullptr) return {};
  const std::string_view versioned = symbol;
  const std::string bare(versioned.substr(0, versioned.find('@')));
  const std::unique_ptr<char, void (*)(void*)> demangled(
      bare.starts_with("_Z") ? abi::__cxa_demangle(bare.c_str(), nullptr, nullptr, nullptr)
                             : nullptr,
      std::free);
  return short_function(demangled ? demangled.get() : bare);
}

const char* text_attribute(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  return libdw().dwarf_formstring(libdw().dwarf_attr_integrate(&entry, name, &attribute));
}

Dwarf_Word number_attribute(Dwarf_Die& entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  libdw().dwarf_formudata(libdw().dwarf_attr_integrate(&entry, name, &attribute), &number);
  return number;
}

std::string function_of(Dwarf_Die& entry) {
  const char* linked = text_attribute(entry, DW_AT_linkage_name);
  return readable(linked != nullptr ? linked : text_attribute(entry, DW_AT_name));
}

// Clang writes no index of addresses, so the units may have to be asked one by one.
bool find_unit(Dwarf* dwarf, Dwarf_Addr address, Dwarf_Die& unit) {
  const Libdw& dw = libdw();
  if (dw.dwarf_addrdie(dwarf, address, &unit) != nullptr) return true;
  for (Dwarf_CU* each = nullptr;
       dw.dwarf_get_units(dwarf, each, &each, nullptr, nullptr, &unit, nullptr) == 0;) {
    if (dw.dwarf_haspc(&unit, address) > 0) return true;
  }
  return false;
}

// Adds the calls that are inlined at the address, the outermost first.
bool find_inlined(Dwarf_Die& parent, Dwarf_Addr address, std::vector<Dwarf_Die>& calls,
                  int depth = 0) {
  constexpr int deepest = 200;
  const Libdw& dw = libdw();
  Dwarf_Die child;
  for (int end = dw.dwarf_child(&parent, &child); end == 0 && depth < deepest;
       end = dw.dwarf_siblingof(&child, &child)) {
    const int tag = dw.dwarf_tag(&child);
    const bool holds = dw.dwarf_haspc(&child, address) > 0;
    if (holds && tag == DW_TAG_inlined_subroutine) calls.push_back(child);
    if (((holds || tag == DW_TAG_namespace) && find_inlined(child, address, calls, depth + 1)) ||
        holds)
      return true;
  }
  return false;
}

std::string path_in(Dwarf_Die& unit, const char* file) {
  if (file == nullptr) return {};
  const char* folder = text_attribute(unit, DW_AT_comp_dir);
  return *file == '/' || (folder != nullptr && *folder == '/')
             ? absolute_path(file, folder != nullptr ? folder : "/")
             : file;
}

// Leaves in `outer` the place in the function that holds all that is inlined.
void add_inlined(Dwarf_Die& unit, Dwarf_Addr address, Frame& outer, std::vector<Frame>& frames) {
  const Libdw& dw = libdw();
  int number = 0;
  Dwarf_Line* line = dw.dwarf_getsrc_die(&unit, address);
  if (line == nullptr || dw.dwarf_lineno(line, &number) != 0) return;
  outer.file = path_in(unit, dw.dwarf_linesrc(line, nullptr, nullptr));
  outer.line = number;

  std::vector<Dwarf_Die> calls;
  Dwarf_Files* files = nullptr;
  if (dw.dwarf_getsrcfiles(&unit, &files, nullptr) == 0) find_inlined(unit, address, calls);
  for (; !calls.empty(); calls.pop_back()) {
    Dwarf_Die& call = calls.back();
    frames.push_back(outer);
    frames.back().function = function_of(call);
    outer.file = path_in(
        unit, dw.dwarf_filesrc(files, number_attribute(call, DW_AT_call_file), nullptr, nullptr));
    outer.line = number_attribute(call, DW_AT_call_line);
  }
}

}  // namespace

void add_frames_at(Dwfl* process, Dwarf_Addr address, std::vector<Frame>& frames) {
  const Libdw& dw = libdw();
  Dwfl_Module* module = dw.dwfl_addrmodule(process, address);
  Dwarf_Addr start = 0;
  Dwarf_Addr end = 0;
  const char* path =
      dw.dwfl_module_info(module, nullptr, &start, &end, nullptr, nullptr, nullptr, nullptr);
  if (path == nullptr || address < start || address >= end)
    return frames.push_back({.offset = address});

  Frame frame{.function = readable(dw.dwfl_module_addrname(module, address)),
              .module = path,
              .offset = address - start};
  Dwarf_Addr bias = 0;
  Dwarf* dwarf = is_foreign_module(path) ? nullptr : dw.dwfl_module_getdwarf(module, &bias);
  if (Dwarf_Die unit; dwarf != nullptr && find_unit(dwarf, address - bias, unit))
    add_inlined(unit, address - bias, frame, frames);
  frames.push_back(std::move(frame));
}

}  // namespace assay
