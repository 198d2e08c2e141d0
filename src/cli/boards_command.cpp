// assay boards
#include <unistd.h>

#include <csignal>

#include "boards/keys.hpp"
#include "cli/report_flags.hpp"
#include "cli/setting_flags.hpp"
#include "cli/shared_flags.hpp"
#include "standin/engine/board_list.hpp"
#include "standin/engine/engine.hpp"
#include "sys/spawn.hpp"

namespace assay::cli {
namespace {

struct BoardsFlags {
  SettingFlags boards;
  std::string json;
};

int show_boards(const BoardsFlags& flags) {
  ignore_signal(SIGPIPE);  // a socket may close at any moment

  const std::vector<board::FoundBoard> boards =
      board::probe_boards(engine::lone_settings(load_project(), flags.boards.layer()));
  answer(
      flags.json, [&] { return engine::boards_json(boards); },
      [&](Page& page) { engine::draw_boards(page, boards); });
  return 0;
}

}  // namespace

Action boards_command(CLI::App& app) {
  auto flags = std::make_shared<BoardsFlags>();
  flags->boards.declare(app, board::board_keys);
  add_json(app, flags->json, "the list");
  app.footer("Example: assay boards --ports /dev/ttyUSB2");
  return [flags] { return show_boards(*flags); };
}

}  // namespace assay::cli
