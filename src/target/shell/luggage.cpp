#include "target/shell/luggage.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

#include "sys/archive.hpp"
#include "sys/folder_view.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

// One archive. A link to a file stays a link if it leads to something that is
// copied too. Any other link is replaced by what it leads to.
class Packing {
 public:
  Packing(const Errand& errand, const PathMap& map, const std::set<std::string>& there)
      : errand_(errand), map_(map), there_(there) {}

  void add(const std::string& path) {
    if (there_.contains(path) || !packed.insert(path).second) return;
    struct stat facts{};
    const bool leads_somewhere = stat(path.c_str(), &facts) == 0;
    if (leads_somewhere && S_ISDIR(facts.st_mode)) return add_folder(path, facts);
    std::error_code no_link;
    const std::string target = std::filesystem::read_symlink(path, no_link);
    if (!no_link && !leads_somewhere) return writer().add_link(map_.place_of(path), target);
    if (!S_ISREG(facts.st_mode)) return;
    if (!no_link) {
      const std::string end =
          std::filesystem::path(join(folder_of(path), target)).lexically_normal();
      if (map_.covers(end) && real_path(end) == real_path(path)) {
        writer().add_link(map_.place_of(path),
                          target.starts_with('/') ? relative_path(end, folder_of(path)) : target);
        return add(end);
      }
    }
    size_ += facts.st_size;
    if (size_ > largest_view || packed.size() > most_view_files)
      throw Error(
          fmt::format("cannot copy {} to a target: that passes the limit of {} or {} files at once",
                      shown_path(path), size_text(largest_view), most_view_files));
    writer().add_file(map_.place_of(path), Content::of_file(path), facts.st_mode & ACCESSPERMS,
                      facts.st_mtime);
  }

  // Nothing if it is empty.
  std::optional<Content> finish() {
    if (!writer_) return std::nullopt;
    writer_->finish();
    return Content::of_file(file_->path());
  }

  std::set<std::string> packed;

 private:
  ArchiveWriter& writer() {
    if (!writer_) writer_.emplace(ArchiveWriter::Kind::tar, file_.emplace().fd());
    return *writer_;
  }

  void add_folder(const std::string& path, const struct stat& facts) {
    const std::string real = real_path(path);
    const auto is_inside_it = [&](const std::string& open) { return is_within(open, real); };
    if (std::ranges::count(errand_.left_out, real) != 0 ||
        (is_link(path) && std::ranges::any_of(open_, is_inside_it)))
      return;
    writer().add_folder(map_.place_of(path), (facts.st_mode & ACCESSPERMS) | S_IRWXU,
                        facts.st_mtime);
    open_.push_back(real);
    for (const FolderEntry& entry : list_folder(path)) {
      if (entry.name != ".git") add(join(path, entry.name));
    }
    open_.pop_back();
  }

  const Errand& errand_;
  const PathMap& map_;
  const std::set<std::string>& there_;
  Texts open_;  // the folders that are being packed
  std::uint64_t size_ = 0;
  std::optional<NamelessFile> file_;
  std::optional<ArchiveWriter> writer_;
};

}  // namespace

void Luggage::bring(const Errand& errand, const PathMap& map, ShellTalk& talk,
                    const std::stop_token& stop) {
  const std::scoped_lock lock(mutex_);
  const Exchange& exchange = errand.command.exchange;
  Packing packing(errand, map, there_);
  for (const SharedPaths& list : errand.shared_inputs) {
    if (lists_.contains(list)) continue;
    for (const std::string& path : *list) packing.add(path);
  }
  if (!exchange.view_of.empty()) packing.add(exchange.view_of);
  for (const std::string& path : exchange.inputs) packing.add(path);
  if (const std::optional<Content> archive = packing.finish()) {
    try {
      talk.require("copy files to", fmt::format("receive_into {} unpack", archive->size()),
                   &*archive, stop);
    } catch (const Error&) {
      // Half a file must not fill the disk, or be taken for the whole.
      for (const std::string& path : packing.packed) {
        if (is_file(path))
          talk.defer(fmt::format(R"(rm -f "$top"/{})", agent_word(map.place_of(path))));
      }
      throw;
    }
  }
  there_.merge(packing.packed);
  lists_.insert(errand.shared_inputs.begin(), errand.shared_inputs.end());
}

}  // namespace assay
