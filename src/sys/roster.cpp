#include "sys/roster.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "model/diagnostic.hpp"
#include "sys/file.hpp"

namespace assay {

Roster& Roster::instance() {
  static Roster roster;
  return roster;
}

Roster::Roster()
    : lists_(static_cast<Lists*>(mmap(nullptr, sizeof(Lists), PROT_READ | PROT_WRITE,
                                      MAP_SHARED | MAP_ANONYMOUS, -1, 0))) {
  if (lists_ == MAP_FAILED) throw_errno("make", "the list of processes");
}

void Roster::add(pid_t pid) {
  for (auto& slot : lists_->owned) {
    pid_t free = 0;
    if (slot.compare_exchange_strong(free, pid)) return;
  }
}

void Roster::remove(pid_t pid) {
  auto* const slot = std::ranges::find_if(lists_->owned, [&](pid_t each) { return each == pid; });
  if (slot != lists_->owned.end()) *slot = 0;
}

bool Roster::owns(pid_t pid) const {
  return std::ranges::any_of(lists_->owned, [&](pid_t each) { return each == pid; });
}

void Roster::set_orphans(std::span<const pid_t> pids) {
  for (std::size_t i = 0; i < capacity && (i < pids.size() || lists_->orphans[i] != 0); ++i) {
    lists_->orphans[i] = i < pids.size() ? pids[i] : 0;
  }
}

std::vector<pid_t> Roster::all() const {
  std::vector<pid_t> pids;
  for (const Slots* slots : {&lists_->owned, &lists_->orphans}) {
    for (const pid_t pid : *slots) {
      if (pid != 0) pids.push_back(pid);
    }
  }
  return pids;
}

namespace {

std::string children_file(pid_t pid, std::string_view thread) {
  return fmt::format("/proc/{}/task/{}/children", pid, thread);
}

void add_listed_ids(std::string_view list, std::vector<pid_t>& children) {
  for (std::string_view word : split_words(list)) {
    if (const auto child = consume_number(word)) children.push_back(static_cast<pid_t>(*child));
  }
}

void add_children(pid_t pid, std::string_view thread, std::vector<pid_t>& children) try {
  add_listed_ids(read_file(children_file(pid, thread)), children);
} catch (const Error&) {
  // The thread ended meanwhile.
}

}  // namespace

std::vector<pid_t> children_of(pid_t pid) try {
  std::vector<pid_t> children;
  for (const FolderEntry& thread : list_folder(fmt::format("/proc/{}/task", pid)))
    add_children(pid, thread.name, children);
  return children;
} catch (const Error&) {
  return {};  // the process ended meanwhile
}

std::vector<pid_t> children_of_first_thread() {
  std::vector<pid_t> children;
  add_children(getpid(), std::to_string(getpid()), children);
  return children;
}

OrphanList::OrphanList()
    : file_(open_if_present(children_file(getpid(), std::to_string(getpid())))), known_(sorted()) {}

std::vector<pid_t> OrphanList::sorted() const {
  std::vector<pid_t> orphans;
  if (lseek(file_.get(), 0, SEEK_SET) == 0)
    add_listed_ids(read_all(file_.get(), "the list of children"), orphans);
  std::ranges::sort(orphans);
  return orphans;
}

bool OrphanList::has_grown() const { return !file_ || !std::ranges::includes(known_, sorted()); }

void signal_family(pid_t leader, int signal) {
  // List them first: once a parent dies, nothing links its children to the leader.
  std::vector<pid_t> family{leader};
  for (std::size_t i = 0; i < family.size(); ++i) {
    for (const pid_t child : children_of(family[i])) family.push_back(child);
  }
  kill(-leader, signal);
  for (const pid_t pid : family) {
    if (getpgid(pid) != leader) kill(pid, signal);
  }
}

}  // namespace assay
