#include "formats/ddtt/protocol/ledger.hpp"

#include <fmt/format.h>
#include <sys/shm.h>

#include "formats/ddtt/language/value.hpp"
#include "model/wire.hpp"
#include "sys/fd.hpp"

namespace assay::ddtt {
namespace {

constexpr std::uint64_t kept_failures = 100;
constexpr std::uint64_t kept_notes = 5;

}  // namespace

std::vector<std::string> other_keywords(const Activity& activity) {
  std::string text;
  for (const KeywordCopy& keyword : activity.keywords) {
    const std::string start = fmt::format(" {}=", keyword.name.get());
    if (!keyword.is_set || keyword.alias != activity.alias ||
        contains(lower(activity.doing.get()), lower(start)))
      continue;
    text += start + shown_value(keyword.value.get());
    if (keyword.value.is_full()) text += "…";
  }
  return text.empty() ? std::vector<std::string>{} : std::vector{"other keywords:" + text};
}

// System V memory, since a file of this size, even a memfd, would break a low `ulimit -f`.
Ledger::Ledger() : Ledger(shmget(IPC_PRIVATE, sizeof(Pages), SHM_NORESERVE | 0600)) {}

Ledger::Ledger(int id) : id_(id) {
  if (id < 0) throw_errno("make", "shared memory");
  void* memory = shmat(id, nullptr, 0);
  const int error = errno;
  // It goes when its last user does. Until then, Linux lets others attach.
  shmctl(id, IPC_RMID, nullptr);
  if (reinterpret_cast<std::intptr_t>(memory) == -1) throw_errno("attach", "shared memory", error);
  pages_ = static_cast<Pages*>(memory);
}

Ledger::~Ledger() { shmdt(pages_); }

// The counts come first, and give the sizes of the rest. No log is without a thread.
void Ledger::for_each_used_part(const std::function<void(std::span<char>)>& visit) const {
  const auto bytes_of = [](auto* start, std::size_t count) {
    return std::span(reinterpret_cast<char*>(start), count * sizeof *start);
  };
  visit({reinterpret_cast<char*>(pages_), reinterpret_cast<char*>(&pages_->activities)});
  visit(bytes_of(pages_->activities.data(), activities().size()));
  visit(bytes_of(pages_->backlogs.data(), activities().size()));
  visit(bytes_of(pages_->findings.data(),
                 std::min(pages_->findings_size.load(), pages_->findings.size())));
}

std::string Ledger::saved() const {
  std::string bytes;
  for_each_used_part([&](std::span<char> part) { bytes.append(part.data(), part.size()); });
  return bytes;
}

void Ledger::restore(std::string_view bytes) {
  for_each_used_part([&](std::span<char> part) {
    if (bytes.size() < part.size()) throw Error("the script's results came back cut short");
    bytes.remove_prefix(bytes.copy(part.data(), part.size()));
  });
}

Activity& Ledger::new_activity() { return pages_->activities.at(pages_->activity_count++); }

// A stub with a wild pointer may have written here, so no size is trusted.
std::span<const Activity> Ledger::activities() const {
  return {pages_->activities.data(), std::min(pages_->activity_count.load(), most_activities)};
}

Backlog& Ledger::new_log(const Excerpt& log) {
  add({.differences = {log}});
  return pages_->backlogs.at(logs_++);
}

void Ledger::add_failure(const std::function<Verdict()>& make, bool always) {
  if (pages_->failures++ < kept_failures || always) add(make());
}

void Ledger::add_note(std::string note) {
  if (pages_->notes++ < kept_notes) add({.notes = {std::move(note)}});
}

void Ledger::add(const Verdict& finding) {
  const std::string bytes = encode({.settings = std::make_shared<Settings>()}, finding);
  const std::string record = fmt::format("{}\n{}", bytes.size(), bytes);
  const std::scoped_lock lock(mutex_);
  const std::size_t used = pages_->findings_size;
  if (used + record.size() > pages_->findings.size()) return;
  record.copy(pages_->findings.data() + used, record.size());
  pages_->findings_size = used + record.size();
}

std::vector<Verdict> Ledger::findings() const {
  std::string_view rest(pages_->findings.data(),
                        std::min(pages_->findings_size.load(), pages_->findings.size()));
  std::vector<Verdict> all;
  while (!rest.empty()) {
    const auto size = consume_number(rest);
    if (!size || !consume(rest, "\n") || *size > rest.size()) {
      throw Error("the script's results were overwritten, perhaps through a wild pointer");
    }
    all.push_back(decode(rest.substr(0, *size)).verdict);
    rest.remove_prefix(*size);
  }
  return all;
}

}  // namespace assay::ddtt
