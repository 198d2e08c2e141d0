// Reads the dynamic symbol table with libelf.
#include <fmt/format.h>
#include <gelf.h>

#include <memory>

#include "coverage/exports.hpp"
#include "model/diagnostic.hpp"
#include "sys/file.hpp"
#include "sys/library.hpp"
#include "sys/path.hpp"

namespace assay::coverage {
namespace {

struct Libelf {
  Library library{"libelf.so.1"};
  ASSAY_LOADED(elf_begin);
  ASSAY_LOADED(elf_end);
  ASSAY_LOADED(elf_getdata);
  ASSAY_LOADED(elf_nextscn);
  ASSAY_LOADED(elf_strptr);
  ASSAY_LOADED(elf_version);
  ASSAY_LOADED(gelf_getshdr);
  ASSAY_LOADED(gelf_getsym);
};

// Absolute symbols are the names of versions, and those of no type are the linker's marks.
bool is_export(const GElf_Sym& symbol) {
  return symbol.st_shndx != SHN_UNDEF && symbol.st_shndx != SHN_ABS &&
         GELF_ST_BIND(symbol.st_info) != STB_LOCAL && GELF_ST_TYPE(symbol.st_info) != STT_NOTYPE;
}

}  // namespace

std::vector<Export> read_elf_exports(const std::string& file) {
  static const Libelf lib;
  const Fd fd = open_to_read(file);
  lib.elf_version(EV_CURRENT);
  const std::unique_ptr<Elf, int (*)(Elf*)> elf(lib.elf_begin(fd.get(), ELF_C_READ, nullptr),
                                                lib.elf_end);
  const std::string_view name = file_name(file);
  const std::string module(name.substr(0, name.find(".so")));
  for (Elf_Scn* section = lib.elf_nextscn(elf.get(), nullptr); section != nullptr;
       section = lib.elf_nextscn(elf.get(), section)) {
    GElf_Shdr header{};
    if (lib.gelf_getshdr(section, &header) == nullptr || header.sh_type != SHT_DYNSYM) continue;
    Elf_Data* data = lib.elf_getdata(section, nullptr);
    if (data == nullptr) break;
    std::vector<Export> exports;
    GElf_Sym symbol{};
    for (int i = 0; lib.gelf_getsym(data, i, &symbol) != nullptr; ++i) {
      const char* text = lib.elf_strptr(elf.get(), header.sh_link, symbol.st_name);
      if (text != nullptr && is_export(symbol)) exports.push_back({{module, text}});
    }
    return exports;
  }
  throw Error(Diagnostic{
      .file = file, .message = "no dynamic symbols: it is damaged, or is not a shared library"});
}

}  // namespace assay::coverage
