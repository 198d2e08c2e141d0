#include "report/html/attachments.hpp"

#include <fmt/format.h>

#include <random>

#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::html {
namespace {

constexpr std::string_view folder_prefix = "assay-files-";
constexpr std::uint64_t largest_text = 32 * mebibyte;

}  // namespace

Attachments::Attachments(std::string report_folder)
    : report_folder_(std::move(report_folder)),
      name_(fmt::format("{}{:08x}", folder_prefix, std::random_device()())) {}

Attachments::~Attachments() {
  if (!kept_) remove_tree(join(report_folder_, name_));
}

Attachments::Slot Attachments::next(std::string_view extension) {
  if (count_ == 0) make_folders(join(report_folder_, name_));
  std::string link = fmt::format("{}/{}{}", name_, ++count_, extension);
  return {join(report_folder_, link), std::move(link)};
}

bool Attachments::has_room_for(std::uint64_t bytes) {
  if (bytes > room_) return false;
  room_ -= bytes;
  return true;
}

std::string Attachments::add_text(const std::string& path) {
  if (!is_file(path)) return {};
  const Content content = Content::of_file(path);
  if (content.size() > largest_text || !has_room_for(content.size())) return {};
  const Slot slot = next(".txt");
  content.save_as(slot.path);
  return slot.link;
}

void Attachments::keep() {
  kept_ = true;
  for (const FolderEntry& entry : list_folder(report_folder_)) {
    if (entry.name != name_ && entry.name.starts_with(folder_prefix) &&
        entry.name.size() == name_.size()) {
      remove_tree(join(report_folder_, entry.name));
    }
  }
}

}  // namespace assay::html
