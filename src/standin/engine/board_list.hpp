// `assay boards`: the attached boards, for a person or as JSON.
#pragma once

#include "boards/usb.hpp"
#include "report/page.hpp"

namespace assay::engine {

void draw_boards(Page& page, std::span<const board::FoundBoard> boards);
std::string boards_json(std::span<const board::FoundBoard> boards);

}  // namespace assay::engine
