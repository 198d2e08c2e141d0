// elfutils' libdw, which is loaded when the first stack is wanted.
#pragma once

#include <dwarf.h>
#include <elfutils/libdwfl.h>

#include "sys/library.hpp"

namespace assay {

struct Libdw {
  Library library{"libdw.so.1"};
  ASSAY_LOADED(dwfl_begin);
  ASSAY_LOADED(dwfl_end);
  ASSAY_LOADED(dwfl_report_end);
  ASSAY_LOADED(dwfl_linux_proc_report);
  ASSAY_LOADED(dwfl_linux_proc_attach);
  ASSAY_LOADED(dwfl_linux_proc_find_elf);
  ASSAY_LOADED(dwfl_build_id_find_debuginfo);
  ASSAY_LOADED(dwfl_getthread_frames);
  ASSAY_LOADED(dwfl_frame_pc);
  ASSAY_LOADED(dwfl_errmsg);
  ASSAY_LOADED(dwfl_addrmodule);
  ASSAY_LOADED(dwfl_module_info);
  ASSAY_LOADED(dwfl_module_addrname);
  ASSAY_LOADED(dwfl_module_getdwarf);
  ASSAY_LOADED(dwarf_addrdie);
  ASSAY_LOADED(dwarf_get_units);
  ASSAY_LOADED(dwarf_haspc);
  ASSAY_LOADED(dwarf_child);
  ASSAY_LOADED(dwarf_siblingof);
  ASSAY_LOADED(dwarf_tag);
  ASSAY_LOADED(dwarf_attr_integrate);
  ASSAY_LOADED(dwarf_formstring);
  ASSAY_LOADED(dwarf_formudata);
  ASSAY_LOADED(dwarf_getsrc_die);
  ASSAY_LOADED(dwarf_linesrc);
  ASSAY_LOADED(dwarf_lineno);
  ASSAY_LOADED(dwarf_getsrcfiles);
  ASSAY_LOADED(dwarf_filesrc);
};

// Throws Error if it cannot be loaded.
inline const Libdw& libdw() {
  static const Libdw loaded;
  return loaded;
}

}  // namespace assay
