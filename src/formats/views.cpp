#include "formats/views.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>

#include "sys/path.hpp"

namespace assay {

// The kernel takes some milliseconds to end each view's watch.
Views::~Views() {
  std::vector<std::future<void>> removals;
  for (auto& idle : idle_) removals.push_back(std::async([&idle] { idle.second.reset(); }));
}

Views::Lease::Lease(Views& views, const Test& test, Command& command,
                    std::string_view hidden_prefix)
    : views_(views) {
  const std::string folder = real_path(command.cwd.empty() ? start_folder() : command.cwd);
  // A setup, or an earlier stage, may have changed the folder since another view was made.
  key_ = fmt::format("{}:{}:{}:{}:{}", test.settings->suite, test.variant,
                     test.settings->stage.value_or(0), hidden_prefix, folder);
  std::size_t number = 0;
  {
    const std::scoped_lock lock(views.mutex_);
    auto idle =
        std::ranges::find_if(views.idle_, [&](const auto& each) { return each.first == key_; });
    if (idle == views.idle_.end()) {
      number = ++views.made_;
      idle = views.idle_.begin();  // to be dropped: no more views are kept than run at once
    }
    if (idle != views.idle_.end()) {
      view_ = std::move(idle->second);
      views.idle_.erase(idle);
    }
  }
  if (number != 0) {
    view_ = std::make_unique<FolderView>(
        FolderView::Source{folder, std::string(hidden_prefix), views.left_out_},
        fmt::format("{}/{}", views.folder_, number));
  }
  command.env["PWD"] = command.cwd = view_->path();
}

Views::Lease::~Lease() {
  if (!reusable_ || !view_->restore()) return;
  const std::scoped_lock lock(views_.mutex_);
  views_.idle_.emplace_back(std::move(key_), std::move(view_));
}

}  // namespace assay
