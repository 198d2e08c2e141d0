// Reads a TAP test's stream as KTAP too, if it turns out to declare that.
#pragma once

#include "formats/tap/parser.hpp"
#include "ktap/reader.hpp"

namespace assay::tap {

class KtapSwitch {
 public:
  explicit KtapSwitch(const Parser& parser) : parser_(parser) {}

  // Call it once the parser has had the bytes.
  void feed(std::string_view bytes);

  // A test with a plan or checks of its own may just be quoting a log.
  bool is_ktap() const;
  bool short_of_plan() const;

  // Throws Error if KTAP was declared too late to be read from the start.
  ktap::KtapFindings finish();

 private:
  const Parser& parser_;
  std::string held_;  // until there is a reader
  bool has_lost_checks_ = false;
  std::optional<ktap::KtapReader> reader_;
};

}  // namespace assay::tap
