#include "standin/engine/board_list.hpp"

#include "report/json.hpp"
#include "report/table.hpp"

namespace assay::engine {

void draw_boards(Page& page, std::span<const board::FoundBoard> boards) {
  if (boards.empty()) {
    page.line("no boards found: no USB serial device has a known id");
    return;
  }
  std::vector<TableLine> rows{{{"port"}, {"id"}, {"firmware"}}};
  for (const board::FoundBoard& board : boards) {
    rows.push_back(
        {{board.port},
         {board.id.empty() ? "-" : board.id},
         {board.firmware + board.problem, board.problem.empty() ? Ink::plain : Ink::red}});
  }
  draw_table(page, rows);
}

std::string boards_json(std::span<const board::FoundBoard> boards) {
  Json list = Json::array();
  for (const board::FoundBoard& board : boards) {
    list.push_back({{"port", board.port},
                    {"id", text_or_null(board.id)},
                    {"firmware", text_or_null(board.firmware)},
                    {"problem", text_or_null(board.problem)}});
  }
  return dumped({{"schema", 1}, {"boards", list}}) + "\n";
}

}  // namespace assay::engine
