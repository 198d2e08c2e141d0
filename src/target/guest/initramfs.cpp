#include "target/guest/initramfs.hpp"

#include <fmt/format.h>
#include <link.h>
#include <unistd.h>

#include "sys/archive.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"
#include "target/guest/messages.hpp"
#include "target/guest/modules.hpp"

namespace assay {
namespace {

constexpr mode_t program_mode = 0755;

// The loader is that with the name which the program asks for.
struct LoadedFiles {
  std::string loader;
  Texts libraries;
};

LoadedFiles loaded_files() {
  LoadedFiles files;
  const auto note = [](dl_phdr_info* object, std::size_t /*size*/, void* data) {
    LoadedFiles& found = *static_cast<LoadedFiles*>(data);
    if (!is_file(object->dlpi_name)) return 0;
    if (object->dlpi_addr == _r_debug.r_ldbase) found.loader = object->dlpi_name;
    found.libraries.emplace_back(object->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(note, &files);
  return files;
}

// Before libarchive and what that needs are loaded, which a guest does without.
const LoadedFiles& own_files() {
  static const LoadedFiles files = loaded_files();
  return files;
}

}  // namespace

std::string init_arguments() {
  return fmt::format("rdinit=/loader -- --library-path /own /assay {}", guest_flag);
}

void write_initramfs(const GuestPlan& plan, const std::string& release, const Fd& file) {
  const LoadedFiles& own = own_files();
  ModuleShelf shelf(plan, release);
  std::vector<KernelModule> modules;
  for (const char* name : {"virtio_pci", "virtio_console", "9pnet_virtio", "9p", "overlay"})
    shelf.add_if_present(name, modules);
  const std::size_t early = modules.size();
  if (!plan.disks.empty()) shelf.add_if_present("virtio_blk", modules);
  for (const std::string& request : plan.load) shelf.add(request, modules);

  ArchiveWriter writer(ArchiveWriter::Kind::initramfs, file);
  for (const char* folder : {"own", "modules", "dev", "proc", "sys", "home", "changes", "new"})
    writer.add_folder(folder, program_mode);
  writer.add_file("assay",
                  Content::of_file(archive_runtime().empty() ? "/proc/self/exe"
                                                             : join(archive_runtime(), "assay")),
                  program_mode);
  writer.add_file("loader", Content::of_file(own.loader), program_mode);
  for (const std::string& library : own.libraries)
    writer.add_file(join("own", file_name(library)), Content::of_file(library), program_mode);
  BootPlan boot{.modules_folder = shelf.folder(),
                .start_folder = start_folder(),
                .open_files = static_cast<std::uint64_t>(sysconf(_SC_OPEN_MAX))};
  for (char** entry = environ; *entry != nullptr; ++entry) boot.environment.emplace_back(*entry);
  for (KernelModule& module : modules) {
    boot.modules.push_back({module.name, module.parameters, boot.modules.size() < early});
    writer.add_file(join("modules", module.name), Content(std::move(module.bytes)), program_mode);
  }
  writer.add_file("plan", Content(encode(boot)), program_mode);
  writer.finish();
}

}  // namespace assay
