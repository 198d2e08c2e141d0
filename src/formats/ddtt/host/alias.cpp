#include "formats/ddtt/host/alias.hpp"

#include <fmt/format.h>

#include "formats/ddtt/host/stub_api.hpp"
#include "formats/ddtt/protocol/request.hpp"

namespace assay::ddtt {

void Keyword::set(std::string_view text, const Place* place) {
  value = text;
  is_set = fresh = true;
  if (copy != nullptr) {
    copy->value.set(value);
    copy->is_set = true;
  }
  if (subject == nullptr) return;
  subject->check = this;
  set_at = place;
  heeded = false;
}

void Keyword::unset() {
  is_set = false;
  if (copy != nullptr) copy->is_set = false;
  if (subject != nullptr && subject->check == this) subject->check = nullptr;
}

Alias::Alias(const AliasDeclaration& declaration, std::size_t number, ThreadReporter& reporter,
             std::span<const std::string> writable)
    : assay_ddtt_alias{&stub_api()},
      declaration_(declaration),
      number_(number),
      reporter_(reporter),
      writable_(writable) {}

bool Alias::may_write(const std::string& device) const {
  return std::ranges::count(writable_, device_identity(device)) != 0;
}

std::size_t Alias::NoCase::operator()(std::string_view name) const {
  std::size_t hash = 0;
  for (const char c : name) hash = 31 * hash + (c | ('a' ^ 'A'));
  return hash;
}

Keyword& Alias::operator[](std::string_view name) {
  if (const auto found = keywords_.find(name); found != keywords_.end()) return found->second;
  Keyword& keyword = keywords_[std::string(name)];
  keyword.name = name;
  if (const std::string_view subject = subject_of(name); !subject.empty()) {
    keyword.subject = &(*this)[subject];
    keyword.of_type = expects_type(name);
  } else {
    keyword.copy = reporter_.new_copy(number_, name);
  }
  return keyword;
}

Keyword& Alias::remember(const Name& name) {
  by_id_.resize(std::max(by_id_.size(), name.id + 1));
  return *(by_id_[name.id] = &(*this)[name.text]);
}

const Keyword* Alias::find(std::string_view name) const {
  const auto found = keywords_.find(name);
  return found != keywords_.end() && found->second.is_set ? &found->second : nullptr;
}

const std::string& Alias::value_of(std::string_view name) const {
  const Keyword* keyword = find(name);
  if (keyword == nullptr) throw Error(fmt::format("the keyword {} is not set", shown_value(name)));
  return keyword->value;
}

std::vector<const Keyword*> Alias::all_set() const {
  std::vector<const Keyword*> all;
  for (const auto& entry : keywords_) {
    if (entry.second.is_set) all.push_back(&entry.second);
  }
  return all;
}

Buffer* Alias::find_buffer(std::string_view name) {
  const auto found = buffers_.find(name);
  return found != buffers_.end() ? &found->second : nullptr;
}

Buffer& Alias::buffer(std::string_view name) {
  Buffer* found = find_buffer(name);
  if (found == nullptr)
    throw Error(fmt::format("{} has no buffer {}", this->name(), shown_value(name)));
  return *found;
}

Buffer* Alias::resize_buffer(std::string_view name, std::uint64_t size) {
  const auto [entry, is_new] = buffers_.try_emplace(std::string(name));
  if (entry->second.resize(size)) return &entry->second;
  if (is_new) buffers_.erase(entry);
  return nullptr;
}

}  // namespace assay::ddtt
