// A coverage survey for people, and for scripts.
#pragma once

#include "coverage/survey.hpp"
#include "report/page.hpp"

namespace assay::coverage {

// Which APIs a report is about: those named, or those with no test, or all.
struct Focus {
  std::vector<Api> apis;
  bool untested = false;
};

void draw_survey(Page& page, const Survey& survey, const Focus& focus);
std::string survey_json(const Survey& survey, const Focus& focus);

}  // namespace assay::coverage
