#include "cases/report_owners.hpp"

#include <algorithm>
#include <set>

#include "diagnosis/frames.hpp"

namespace assay {
namespace {

// Its kind and place, without the values of one occasion.
std::string fault_of(const SanitizerReport& report) {
  Stack stack = report.stacks.front();
  shorten(stack, {});
  return kind_of_report(report.headline) + place_of(stack);
}

}  // namespace

void ReportOwners::note(Group group, SanitizerReports reports, Group settled) {
  if (reports.count == 0) return;
  if (group.size() == 1) {
    owned_.try_emplace(group.front(), Owned{std::move(reports)});
  } else {
    shared_.push_back({std::move(group), std::move(reports), std::move(settled)});
  }
}

// Those that the group's owners do not account for go to the likeliest case.
void ReportOwners::give_rest(const Group& group, std::size_t likeliest, SanitizerReports reports) {
  std::set<std::string> explained;
  for (const std::size_t index : group) {
    const auto owner = owned_.find(index);
    if (owner == owned_.end()) continue;
    for (const SanitizerReport& report : owner->second.reports.first)
      explained.insert(fault_of(report));
  }
  if (!explained.empty()) {
    std::erase_if(reports.first, [&](const SanitizerReport& report) {
      return explained.contains(fault_of(report));
    });
    reports.count = reports.first.size();
  }
  if (reports.count == 0) return;
  Owned& owned = owned_[likeliest];
  owned.reports.add(std::move(reports));
  owned.among = std::max(owned.among, group.size());
}

void ReportOwners::narrow(const Group& group, SanitizerReports reports, const Rerun& run) {
  if (group.size() > 1) {
    const auto middle = group.begin() + (std::ssize(group) / 2);
    try_out({group.begin(), middle}, run);
    try_out({middle, group.end()}, run);
  }
  give_rest(group, group.back(), std::move(reports));
}

void ReportOwners::try_out(const Group& group, const Rerun& run) {
  if (std::optional<SanitizerReports> found = run(group); found && found->count != 0)
    narrow(group, std::move(*found), run);
}

// A later process had fewer cases, and so says more.
std::map<std::size_t, ReportOwners::Owned> ReportOwners::find(const Rerun& run) && {
  for (; !shared_.empty(); shared_.pop_back()) {
    Shared& shared = shared_.back();
    const Group& settled = shared.settled;
    if (settled == shared.group) {
      narrow(settled, std::move(shared.reports), run);
      continue;
    }
    if (!settled.empty()) try_out(settled, run);
    give_rest(shared.group, (settled.empty() ? shared.group : settled).back(),
              std::move(shared.reports));
  }
  return std::move(owned_);
}

}  // namespace assay
