#include "workflow/engine/board_list.hpp"

#include "report/json.hpp"
#include "report/visible.hpp"

namespace assay::engine {

void draw_boards(Page& page, std::span<const board::FoundBoard> boards) {
  if (boards.empty()) {
    page.line("no boards found: no USB serial device has a known id");
    return;
  }
  std::size_t port_width = 4;
  std::size_t id_width = 2;
  for (const board::FoundBoard& board : boards) {
    port_width = std::max(port_width, board.port.size());
    id_width = std::max(id_width, board.id.size());
  }
  const auto columns = [&](std::string_view port, std::string_view id) {
    return pad_to_width(printable(port), port_width + 2) +
           pad_to_width(printable(id), id_width + 2);
  };
  page.line(columns("port", "id") + "firmware", Ink::bold);
  for (const board::FoundBoard& board : boards) {
    page.put(columns(board.port, board.id.empty() ? "-" : board.id))
        .put(board.firmware)
        .line(board.problem, Ink::red);
  }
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
