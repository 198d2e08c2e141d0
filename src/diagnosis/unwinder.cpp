#include "diagnosis/unwinder.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <cstring>

#include "diagnosis/frames.hpp"
#include "diagnosis/symbols.hpp"
#include "sys/clock.hpp"
#include "sys/fd.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

constexpr std::size_t most_unwound = 200;

// libdw's usual search would also ask the servers in DEBUGINFOD_URLS, for as long as they take.
int find_local_symbols(Dwfl_Module* module, void** own, const char* name, Dwarf_Addr base,
                       const char* file, const char* link, GElf_Word checksum, char** found) {
  if (is_foreign_module(name)) return -1;
  int fd =
      libdw().dwfl_build_id_find_debuginfo(module, own, name, base, file, link, checksum, found);
  if (link == nullptr || file == nullptr) return fd;
  for (const std::string_view below : {".", ".debug"}) {
    const std::string path = absolute_path(link, join(folder_of(file), below));
    if (fd >= 0 || path == file) continue;
    fd = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (fd >= 0) *found = strdup(path.c_str());
  }
  return fd;
}

int take_frame(Dwfl_Frame* frame, void* result) {
  CallChain& chain = *static_cast<CallChain*>(result);
  Dwarf_Addr address = 0;
  bool was_running = false;  // else it had made a call, which ends at that address
  if (!libdw().dwfl_frame_pc(frame, &address, &was_running)) return DWARF_CB_ABORT;
  if (was_running) chain.in_handler = chain.addresses.size();
  chain.addresses.push_back(was_running ? address : address - 1);
  return chain.addresses.size() < most_unwound ? DWARF_CB_OK : DWARF_CB_ABORT;
}

}  // namespace

Unwinder::Unwinder(pid_t process) {
  const Libdw& dw = libdw();
  static const Dwfl_Callbacks callbacks{.find_elf = dw.dwfl_linux_proc_find_elf,
                                        .find_debuginfo = find_local_symbols};
  session_.reset(dw.dwfl_begin(&callbacks), dw.dwfl_end);
  int error = session_ ? dw.dwfl_linux_proc_report(session_.get(), process) : -1;
  if (error == 0) error = dw.dwfl_report_end(session_.get(), nullptr, nullptr);
  if (error == 0) error = dw.dwfl_linux_proc_attach(session_.get(), process, true);
  if (error > 0) throw_errno("read", "its memory", error);
  if (error < 0) throw Error(fmt::format("cannot read its memory: {}", dw.dwfl_errmsg(-1)));
}

CallChain Unwinder::chain_of(pid_t thread) const {
  CallChain chain;
  libdw().dwfl_getthread_frames(session_.get(), thread, take_frame, &chain);
  return chain;
}

Stack Unwinder::stack_of(const CallChain& chain, double deadline) const {
  Stack stack;
  if (chain.addresses.empty()) stack.remark = "no stack: its registers cannot be read";
  for (const std::uint64_t& address : chain.addresses) {
    if (run_time() > deadline) {
      stack.remark = "there was no time for the rest of the stack";
      break;
    }
    add_frames_at(session_.get(), address, stack.frames);
    if (stack.frames.back().module.empty() && &address != chain.addresses.data()) {
      stack.frames.back().offset = address + 1;
      stack.remark = "that address lies in no program: the stack may be overwritten from here on";
      break;
    }
  }
  if (stack.remark.empty() && chain.addresses.size() == most_unwound)
    stack.remark = fmt::format("the stack is over {} frames deep", most_unwound);
  return stack;
}

}  // namespace assay
