// Draws stacks, and the processes of a test that hung.
#pragma once

#include "model/difference.hpp"
#include "report/page.hpp"

namespace assay {

void draw_stack(Page& page, const Stack& stack);
void draw_processes(Page& page, const ProcessTree& tree);

}  // namespace assay
