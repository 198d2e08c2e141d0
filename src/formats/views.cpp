#include "formats/views.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "settings/core_keys.hpp"
#include "sys/path.hpp"
#include "trace/traced_thread.hpp"

namespace assay {

// The kernel takes some milliseconds to end each view's watch.
Views::~Views() {
  std::vector<std::future<void>> removals;
  for (auto& idle : idle_) removals.push_back(std::async([&idle] { idle.second.reset(); }));
}

std::unique_ptr<FolderView> Views::take_idle(const std::string& key) {
  constexpr std::size_t most_idle = 4;  // beyond those that tests use at once
  std::unique_ptr<FolderView> view;
  std::unique_lock lock(mutex_);
  const auto own = std::ranges::find_if(idle_, [&](const auto& each) { return each.first == key; });
  const bool found = own != idle_.end();
  if (!found && idle_.size() < most_idle) return nullptr;
  const auto taken = found ? own : idle_.begin();
  view = std::move(taken->second);
  idle_.erase(taken);
  lock.unlock();
  return found && view->restore() ? std::move(view) : nullptr;
}

Views::Lease::Lease(const Attempt& attempt, const Test& test, Command& command,
                    std::string_view hidden_prefix)
    : views_(*attempt.views) {
  Views& views = views_;
  const Settings& settings = *test.settings;
  const std::string folder = real_path(command.cwd.empty() ? start_folder() : command.cwd);
  if (attempt.visit != nullptr) {
    const std::string root = fmt::format("{}/{}", views.folder_, ++views.made_);
    command.exchange.view_of = folder;
    command.exchange.hidden_prefix = hidden_prefix;
    command.exchange.folders.push_back(root);
    command.env["PWD"] = command.cwd = root + folder;
    return;
  }
  key_ = fmt::format("{}:{}", hidden_prefix, folder);
  // What ran before this test may have run on another machine.
  if (views.shared_ && (settings.stage || core_keys.serial.of(settings) || has_fixture(test))) {
    key_ += fmt::format(":{}:{}:{}:{}", settings.suite, test.variant, settings.stage.value_or(0),
                        core_keys.serial.of(settings) ? test.id.text() : "");
  }
  const OffTheRecord copying;  // a trace takes what the test uses of the copy for the original
  view_ = views.take_idle(key_);
  if (!view_) {
    view_ = std::make_unique<FolderView>(
        FolderView::Source{folder, std::string(hidden_prefix), views.left_out_},
        fmt::format("{}/{}", views.folder_, ++views.made_));
  }
  command.env["PWD"] = command.cwd = view_->path();
}

// A child that left the test's process group is an orphan by now, though whose is not known.
void Views::Lease::ended(const Ending& ending) {
  const auto is_known = [&](pid_t pid) {
    return std::ranges::count(orphans_before_, pid) != 0 || Roster::instance().owns(pid);
  };
  reusable_ =
      view_ && !ending.left_processes && std::ranges::all_of(children_of_first_thread(), is_known);
}

Views::Lease::~Lease() {
  if (!reusable_) return;
  const std::scoped_lock lock(views_.mutex_);
  views_.idle_.emplace_back(std::move(key_), std::move(view_));
}

}  // namespace assay
