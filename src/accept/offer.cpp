#include "accept/offer.hpp"

#include <algorithm>

#include "accept/checks.hpp"
#include "formats/registry.hpp"
#include "model/prerequisites.hpp"

namespace assay {

void AcceptOffers::note(const Test& test, Status status) {
  if (status == Status::fail && test.settings->stage) staged_failures_.push_back(&test);
}

const FileUsers& AcceptOffers::users(const std::string& root) {
  if (users_) return *users_;
  users_.emplace();
  std::set<std::string> variants;
  for (const Test& test : tests_) variants.insert(test.variant);
  for (const Test& test : project_tests(root, variants, state_folder_, false)) users_->add(test);
  for (const Test& test : tests_) users_->add(test);
  return *users_;
}

bool AcceptOffers::would_accept(const Test& test, const Verdict& verdict) try {
  if (!can_accept(verdict) || !verdict.doubt.empty()) return false;
  const auto is_before = [&](const Test* failed) { return is_earlier_stage(*failed, test); };
  if (std::ranges::any_of(staged_failures_, is_before)) return false;
  const FileUsers& all = users(test.settings->root);
  for (const Recording& recording : verdict.recordings) {
    if (recording.output.empty()) continue;
    const std::string place = place_to_write(
        recording.reference, format_named(test.format).expectation(test, recording.name));
    require_no_source(test, place, all);
    const auto is_other = [&](const JudgedTest& reader) {
      return reader.id != test.id || (reader.own && reader.label != label(test));
    };
    if (std::ranges::any_of(all.readers_of(place), is_other)) return false;
  }
  return true;
} catch (const Error&) {
  return false;
}

}  // namespace assay
