#include "cli/build_flag.hpp"

#include "formats/registry.hpp"
#include "suite/path_argument.hpp"
#include "suite/walk.hpp"
#include "sys/file.hpp"

namespace assay {
namespace {

// A program that no search would find is taken for a build script.
bool names_tests(const std::string& word) try {
  const PathArgument target = path_argument_of(word, project_root());
  return is_folder(target.path) || !is_executable(target.path) || !target.entry.empty() ||
         !target.suite.empty() || format_claiming(found_file_at(target.path, false)) != nullptr;
} catch (const Error&) {
  return looks_like_entry(word);
}

}  // namespace

void BuildFlag::declare(CLI::App& app) {
  option_ = app.add_option("--build", command_, "Build first; a build folder needs no command")
                ->type_name("[COMMAND]")
                ->expected(0, 1)
                ->take_last();
}

std::vector<std::string> BuildFlag::take_paths() {
  if (command_.empty() || was_typed("--build=" + command_) || !names_tests(command_)) return {};
  return {std::exchange(command_, {})};
}

}  // namespace assay
