#include "formats/ctest/cmake_build.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include <cstdlib>
#include "formats/launch.hpp"
#include "formats/staleness.hpp"
#include "sys/file.hpp"
#include "sys/job_server.hpp"
#include "sys/path.hpp"
#include "sys/process.hpp"

namespace assay::ctest {
namespace {

constexpr std::string_view cache_file = "CMakeCache.txt";
constexpr std::string_view target_list = "CMakeFiles/TargetDirectories.txt";

// The quoted words of `set(NAME ...)`.
Texts words_of_set(std::string_view text, std::string_view name) {
  text.remove_prefix(std::min(text.find(fmt::format("set({}\n", name)), text.size()));
  Texts words;
  for (const std::string_view line : split_words(text.substr(0, text.find("\n  )")), "\n")) {
    if (line.starts_with("  \"")) words.emplace_back(line.substr(3, line.size() - 4));
  }
  return words;
}

// `text` ends in a newline.
bool has_path(std::string_view text, std::string_view path) {
  for (std::size_t at = text.find(path); at != std::string_view::npos;
       at = text.find(path, at + 1)) {
    const char next = text[std::min(at + path.size(), text.size() - 1)];
    if (!is_word(next) && !contains("./-", next)) return true;
  }
  return false;
}

}  // namespace

std::string cache_folder_of(std::string_view folder) {
  for (; !exists(join(folder, cache_file)); folder = folder_of(folder)) {
    if (folder == "/") return {};
  }
  return std::string(folder);
}

CmakeBuild::CmakeBuild(const std::string& folder, std::string config)
    : root_(cache_folder_of(folder)), config_(std::move(config)) {
  if (root_.empty()) return;
  cache_ = Cache(read_file(join(root_, cache_file)));
  require_usable();
  if (!has_many_configs()) return;
  const Texts configs = list_items(cache_["CMAKE_CONFIGURATION_TYPES"]);
  const std::string log = text_or_nothing(join(root_, ".ninja_log"));
  const auto objects_of = [&](const std::string& each) {
    std::set<std::string_view> objects;
    for (const std::string_view field : split_words(log, "\t\n")) {
      if (contains(field, fmt::format(".dir/{}/", each))) objects.insert(field);
    }
    return objects.size();
  };
  const auto is_asked_for = [&](const std::string& each) { return equal_nocase(each, config_); };
  const auto chosen = config_.empty() ? std::ranges::max_element(configs, {}, objects_of)
                                      : std::ranges::find_if(configs, is_asked_for);
  if (chosen == configs.end())
    throw Error(fmt::format(R"({} has no configuration "{}": use one of {})", shown_path(root_),
                            config_, fmt::join(configs, ", ")));
  config_ = *chosen;
}

void CmakeBuild::require_usable() const {
  const std::string sources = cache_["CMAKE_HOME_DIRECTORY"];
  const std::string places = fmt::format(
      "-S {} -B {}", is_folder(sources) ? path_to_type(sources) : "SOURCES", path_to_type(root_));
  const std::string afresh =
      fmt::format("rm {} && cmake {}", path_to_type(join(root_, cache_file)), places);
  if (cache_["CMAKE_CACHEFILE_DIR"].empty())
    throw_unusable(root_, "has a CMakeCache.txt that is cut short", afresh);
  require_unmoved(root_, cache_["CMAKE_CACHEFILE_DIR"], afresh);
  if (!exists(join(root_, target_list)))
    throw_unusable(root_, "is only half configured", "cmake " + places);
}

std::string CmakeBuild::program(std::string_view cache_name, std::string_view name) const {
  const std::string path = cache_[cache_name];
  return is_executable(path) ? path : std::string(name);
}

std::pair<int, int> CmakeBuild::release() const {
  const auto part = [&](std::string_view name) {
    return static_cast<int>(std::strtol(cache_[name].c_str(), nullptr, 10));
  };
  return {part("CMAKE_CACHE_MAJOR_VERSION"), part("CMAKE_CACHE_MINOR_VERSION")};
}

std::string CmakeBuild::manifest() const {
  return has_many_configs() ? fmt::format("build-{}.ninja", config_) : "build.ninja";
}

Texts CmakeBuild::target_folders() const {
  const std::string text = read_file(join(root_, target_list));
  const std::vector<std::string_view> lines = split_words(text, "\n");
  return {lines.begin(), lines.end()};
}

NamedTexts CmakeBuild::targets_by_file() const {
  const std::string top = cache_["CMAKE_CACHEFILE_DIR"];  // as the tests have it
  NamedTexts targets;
  if (uses_ninja()) {
    const std::string all = output_of(
        {{program("CMAKE_MAKE_PROGRAM", "ninja"), "-f", manifest(), "-t", "targets", "all"},
         root_,
         outside_make()});
    for (const std::string_view line : split_words(all, "\n")) {
      const std::size_t colon = line.rfind(": ");
      if (colon != std::string_view::npos && contains(line.substr(colon), "_LINKER"))
        targets[absolute_path(line.substr(0, colon), top)] = line.substr(0, colon);
    }
    return targets;
  }
  for (const std::string& folder : target_folders()) {
    const std::string rules = text_or_nothing(join(folder, "build.make"));
    constexpr std::string_view mark = ".dir/build: ";
    for (const std::string_view line : split_words(rules, "\n")) {
      if (const std::size_t at = line.find(mark); at != std::string_view::npos)
        targets[absolute_path(replace_all(line.substr(at + mark.size()), "\\ ", " "), top)] =
            stem_of(folder);
    }
  }
  return targets;
}

std::vector<Command> CmakeBuild::build_commands(std::span<const Texts> commands, bool with_default,
                                                std::size_t jobs) const {
  if (root_.empty()) return {};
  const NamedTexts targets = targets_by_file();
  std::set<std::string> names;
  for (const Texts& words : commands) {
    const std::string text = fmt::format("{}\n", fmt::join(words, "\n"));
    bool names_one = false;
    for (const auto& [file, target] : targets) {
      if (!has_path(text, file) && !text.starts_with(fmt::format("{}_NOT_BUILT", file_name(file))))
        continue;
      names.insert(target);
      names_one = true;
    }
    with_default = with_default || !names_one;
  }
  Command command{
      {program("CMAKE_COMMAND", "cmake"), "--build", relative_path(root_, start_folder())}};
  command.argv.back() = as_argument(command.argv.back());
  if (has_many_configs()) command.argv.insert(command.argv.end(), {"--config", config_});
  if (jobs != 0) command.argv.insert(command.argv.end(), {"--parallel", std::to_string(jobs)});
  std::vector<Command> steps(with_default ? 1 : 0, command);
  // ninja is quick to find that there is nothing to do. make goes through the targets one by one.
  if (with_default && !uses_ninja()) {
    const std::string rules = read_file(join(root_, "CMakeFiles/Makefile2"));
    const std::vector<std::string_view> lines = split_words(rules, "\n");
    std::erase_if(names, [&](const std::string& name) {
      return std::ranges::any_of(lines, [&](std::string_view line) {
        const std::string_view goal = line.substr(0, line.find(": "));
        return line.ends_with("CMakeFiles/" + name + ".dir/all") && file_name(goal) == "all" &&
               !goal.ends_with(".dir/all");
      });
    });
  }
  if (names.empty()) return steps;
  command.argv.emplace_back("--target");
  command.argv.insert(command.argv.end(), names.begin(), names.end());
  steps.push_back(std::move(command));
  return steps;
}

Command CmakeBuild::refresh_command() const {
  if (root_.empty()) return {};
  if (uses_ninja())
    return {{program("CMAKE_MAKE_PROGRAM", "ninja"), "-f", manifest(), manifest()}, root_};
  return {{program("CMAKE_MAKE_PROGRAM", "make"), "-s", "cmake_check_build_system"}, root_};
}

std::string CmakeBuild::sign_of_staleness() const {
  if (root_.empty()) return {};
  if (uses_ninja())
    return ninja_sign_of_staleness(program("CMAKE_MAKE_PROGRAM", "ninja"), root_, manifest(),
                                   {"all"});
  RuleChecker checker;
  std::string sign;
  const std::string generated = join(root_, "CMakeFiles/cmake.check_cache");
  for (const std::string& source : words_of_set(
           text_or_nothing(join(root_, "CMakeFiles/Makefile.cmake")), "CMAKE_MAKEFILE_DEPENDS")) {
    if (sign.empty() && source.starts_with('/')) sign = checker.sign_between(source, generated);
  }
  for (const std::string& folder : target_folders()) {
    if (!sign.empty() || !checker.has_time()) break;
    const std::string rules = text_or_nothing(join(folder, "build.make"));
    sign = checker.sign_in(rules, root_);
    // The compiler has left the headers of each object beside it.
    for (const std::string_view line : split_words(rules, "\n")) {
      const std::size_t end = line.find(".o: ");
      if (sign.empty() && end != std::string_view::npos && line.ends_with("/flags.make"))
        sign = checker.sign_in(text_or_nothing(join(root_, line.substr(0, end)) + ".o.d"), root_);
    }
  }
  return sign;
}

std::string CmakeBuild::configure_script(const BuildFolder::Relocation& moved) const {
  if (root_.empty()) return ":";
  Texts words{program("CMAKE_COMMAND", "cmake"), "-S", cache_["CMAKE_HOME_DIRECTORY"], "-G",
              cache_["CMAKE_GENERATOR"],         "-B"};
  // The cache does not say which values the user chose. They are those that differ from a fresh
  // one's.
  const TemporaryFolder fresh;
  Command trial{words};
  std::ranges::transform(words, trial.argv.begin(), moved);
  trial.argv.push_back(fresh.path());
  run_piped(trial, {[](std::string_view /*output*/) {}}, {});
  const Cache defaults(text_or_nothing(join(fresh.path(), cache_file)));
  words.push_back(root_);
  for (const auto& [name, entry] : cache_.entries) {
    if (entry.type != "INTERNAL" && entry.type != "STATIC" && moved(entry.value) != defaults[name])
      words.push_back(fmt::format("-D{}:{}={}", name, entry.type, entry.value));
  }
  return script_of(words, moved);
}

}  // namespace assay::ctest
