#include "accept/journal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <deque>

#include "store/history.hpp"
#include "store/state_folder.hpp"
#include "sys/atomic_file.hpp"
#include "sys/path.hpp"

// STATE/undo/COMMAND/ has, for the Nth test, the file N and a copy N.K of the Kth file that it
// replaced, if there was one. N holds fields that end in NUL: the test's label, and for each file
// its path and the fingerprint of what was written.

namespace assay {
namespace {

struct Replaced {
  std::string path;
  std::string written;  // a fingerprint; empty if the file was removed
  std::string copy;     // need not exist
};

std::string undo_folder(const std::string& state_folder) { return join(state_folder, "undo"); }

std::string state_of(const std::string& path) {
  return is_link(path) ? "link" : fingerprint_of_file(path);
}

void remove_file(const std::string& path) {
  if (unlink(path.c_str()) != 0 && errno != ENOENT) throw_errno("remove", shown_path(path));
}

void put_back(const Replaced& file) {
  if (exists(file.copy)) {
    copy_over(file.copy, file.path);
  } else {
    remove_file(file.path);
  }
}

void undo_entry(const std::string& entry, const std::string& state_folder, std::string& name,
                bool dry_run, Page& page) {
  const std::string text = read_file(entry);
  std::vector<std::string> fields;
  for (std::size_t start = 0, end = 0; (end = text.find('\0', start)) != std::string::npos;
       start = end + 1)
    fields.push_back(text.substr(start, end - start));
  if (fields.size() % 2 != 1) throw Error(fmt::format("{} is damaged", shown_path(entry)));
  name = fields.front();
  std::vector<Replaced> files;
  for (std::size_t i = 1; i < fields.size(); i += 2) {
    Replaced file{absolute_path(fields[i], real_path(state_folder)), fields[i + 1],
                  fmt::format("{}.{}", entry, i / 2)};
    const std::string now = state_of(file.path);
    if (now == file.written) {
      files.push_back(std::move(file));
    } else if (now != state_of(file.copy)) {
      throw Error(
          fmt::format("{} has been edited since it was accepted{}", shown_path(file.path),
                      exists(file.copy) ? "; the old one is " + shown_path(file.copy) : ""));
    }
  }
  for (const Replaced& file : files) {
    if (!dry_run) put_back(file);
    const char* done = exists(file.copy) ? "restored" : "removed";
    const char* planned = exists(file.copy) ? "would restore" : "would remove";
    page.put(dry_run ? planned : done, Ink::green).put(" ").line(shown_path(file.path));
  }
  if (!dry_run) remove_file(entry);
}

void mark_failing(const std::set<std::string>& labels, const std::string& state_folder) try {
  History(state_folder).mark_failing(labels);
} catch (const Error& error) {
  warn(fmt::format("{}; --failed may leave these tests out", error.what()));
}

}  // namespace

void Journal::open() {
  try {
    make_untracked_folder(state_folder_);
    const std::string all = undo_folder(state_folder_);
    folder_ = make_numbered_folder(all, 0).second;
  } catch (const Error& error) {
    warn(fmt::format("{}; this accept cannot be undone", error.what()));
    folder_ = substitute_.emplace().path();
  }
}

void Journal::commit(const Test& test, std::span<const FileEdit> edits,
                     const std::function<void()>& last_check) {
  std::deque<AtomicFile> prepared;
  for (const FileEdit& edit : edits) {
    if (!edit.content) continue;
    AtomicFile& file = prepared.emplace_back(edit.place, AtomicFile::Link::replace);
    edit.content->copy_to([&](std::string_view bytes) { file.write(bytes); });
    file.prepare();
  }

  if (folder_.empty() || !is_folder(folder_)) open();
  const std::string entry = join(folder_, std::to_string(entries_ + 1));
  // A copy of the project, with its state, must undo its own files.
  const std::string state = real_path(state_folder_);
  const std::string root = real_path(test.settings->root);
  std::string text = label(test) + '\0';
  std::vector<Replaced> files;
  for (const FileEdit& edit : edits) {
    const Replaced& file =
        files.emplace_back(Replaced{edit.place, edit.content ? fingerprint_of(*edit.content) : "",
                                    fmt::format("{}.{}", entry, files.size())});
    remove_file(file.copy);
    if (exists(file.path)) copy_over(file.path, file.copy);
    const bool moves_along = is_within(state, root) && is_within(file.path, root);
    text +=
        (moves_along ? relative_path(file.path, state) : file.path) + '\0' + file.written + '\0';
  }
  AtomicFile record(entry);
  record.write(text);
  record.prepare();
  last_check();

  without_interruption([&] {
    record.commit();
    std::size_t done = 0;
    try {
      for (auto file = prepared.begin(); done < edits.size(); ++done) {
        if (edits[done].content) {
          (file++)->commit();
        } else {
          remove_file(edits[done].place);
        }
      }
    } catch (const Error&) {
      while (done > 0) put_back(files[--done]);
      remove_file(entry);
      throw;
    }
  });
  if (entries_++ != 0 || substitute_) return;
  const std::string all = undo_folder(state_folder_);
  const std::uint64_t own = std::stoull(std::string(file_name(folder_)));
  for (const std::uint64_t number : numbered_entries(all)) {
    if (number < own) remove_tree(join(all, std::to_string(number)));
  }
}

bool undo_last_accept(const std::string& state_folder, bool dry_run, Page& page) {
  const std::string all = undo_folder(state_folder);
  for (const std::uint64_t command : numbered_entries(all)) {
    const std::string folder = join(all, std::to_string(command));
    const std::vector<std::uint64_t> entries = numbered_entries(folder);
    if (entries.empty()) continue;
    bool whole = true;
    std::set<std::string> undone;
    for (const std::uint64_t entry : entries) {
      std::string name = "a test";
      try {
        undo_entry(join(folder, std::to_string(entry)), state_folder, name, dry_run, page);
        undone.insert(name);
      } catch (const Error& error) {
        page.put("refused ", Ink::red).line(fmt::format("{}: {}", name, error.what()));
        whole = false;
      }
    }
    if (!dry_run) mark_failing(undone, state_folder);
    return whole;
  }
  page.line("nothing to undo");
  return true;
}

}  // namespace assay
