#include "cases/report_owners.hpp"

#include <algorithm>

namespace assay {

void ReportOwners::note(Group group, SanitizerReports reports, std::optional<std::size_t> likeliest,
                        bool is_rerun) {
  if (reports.count == 0) return;
  if (group.size() == 1) {
    owned_.try_emplace(group.front(), Owned{std::move(reports)});
  } else {
    shared_.push_back({std::move(group), std::move(reports), likeliest, is_rerun});
  }
}

bool ReportOwners::has_owner(const Group& group) const {
  return std::ranges::any_of(group, [&](std::size_t index) { return owned_.contains(index); });
}

void ReportOwners::narrow(const Group& group, SanitizerReports reports, const Rerun& run) {
  if (group.size() > 1) {
    const auto middle = group.begin() + (std::ssize(group) / 2);
    for (const Group& half : {Group(group.begin(), middle), Group(middle, group.end())}) {
      if (std::optional<SanitizerReports> found = run(half); found && found->count != 0)
        narrow(half, std::move(*found), run);
    }
  }
  if (!has_owner(group)) owned_[group.back()] = {std::move(reports), group.size()};
}

// A later process had fewer cases, and so says more.
std::map<std::size_t, ReportOwners::Owned> ReportOwners::find(const Rerun& run) && {
  for (; !shared_.empty(); shared_.pop_back()) {
    Shared& shared = shared_.back();
    if (shared.likeliest && !owned_.contains(*shared.likeliest)) {
      if (std::optional<SanitizerReports> alone = run({*shared.likeliest}))
        note({*shared.likeliest}, std::move(*alone), {}, false);
    }
    if (!shared.is_rerun) {
      narrow(shared.group, std::move(shared.reports), run);
    } else if (!has_owner(shared.group)) {
      owned_[shared.likeliest.value_or(shared.group.back())] = {std::move(shared.reports),
                                                                shared.group.size()};
    }
  }
  return std::move(owned_);
}

}  // namespace assay
