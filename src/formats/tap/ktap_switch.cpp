#include "formats/tap/ktap_switch.hpp"

#include <fmt/format.h>

#include <utility>

namespace assay::tap {
namespace {

constexpr std::size_t most_held = mebibyte;

}  // namespace

void KtapSwitch::feed(std::string_view bytes) {
  if (reader_) return reader_->feed(bytes);
  if (has_lost_checks_) return;
  held_ += bytes;
  if (parser_.ktap_sign() != Parser::KtapSign::none) {
    reader_.emplace(ktap::Rules::ktap).feed(std::exchange(held_, {}));
  } else if (held_.size() > most_held) {
    has_lost_checks_ = parser_.has_started();
    held_.erase(0, held_.size() - most_held / 2);
  }
}

bool KtapSwitch::is_ktap() const {
  return parser_.ktap_sign() == Parser::KtapSign::own ||
         (parser_.ktap_sign() == Parser::KtapSign::in_log && !parser_.has_started());
}

bool KtapSwitch::short_of_plan() const {
  return reader_ && is_ktap() ? reader_->is_short() : parser_.short_of_plan();
}

ktap::KtapFindings KtapSwitch::finish() {
  feed({});
  if (reader_) return reader_->finish();
  throw Error(fmt::format(R"(the output declares KTAP only after {} of TAP; set format = "ktap")",
                          size_text(most_held)));
}

}  // namespace assay::tap
