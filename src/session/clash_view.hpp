// What a traced run says of races and of files that tests leave behind.
#pragma once

#include "impact/clashes.hpp"
#include "report/page.hpp"

namespace assay {

void draw_races(Page& page, std::span<const Test> tests, std::span<const FileRace> races);
void draw_litter(Page& page, std::span<const Test> tests,
                 const std::map<std::size_t, std::set<std::string>>& litter);

}  // namespace assay
