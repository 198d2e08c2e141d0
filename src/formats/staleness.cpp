#include "formats/staleness.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

#include "sys/clock.hpp"
#include "sys/file.hpp"
#include "sys/job_server.hpp"
#include "sys/path.hpp"
#include "sys/process.hpp"

namespace assay {
namespace {

constexpr double patience_seconds = 2;

std::string newer_text(std::string_view source, std::string_view product, std::string_view folder) {
  return fmt::format("{} is newer than {}", shown_path(absolute_path(source, folder)),
                     shown_path(absolute_path(product, folder)));
}

// Other explanations follow from these, or concern steps that run every time.
std::string sign_in_explanation(std::string_view line, const std::string& folder) {
  constexpr std::string_view older = " older than most recent input ";
  if (!consume(line, "ninja explain: ")) return {};
  if (consume(line, "command line changed for "))
    return "the command has changed for " + shown_path(absolute_path(line, folder));
  const std::size_t middle = line.find(older);
  if (middle == std::string_view::npos) return {};
  std::string_view product = line.substr(0, middle);
  for (const std::string_view start : {"output ", "recorded mtime of ", "restat of output "})
    consume(product, start);
  const std::string_view source = line.substr(middle + older.size());
  return newer_text(source.substr(0, source.rfind(" (")), product, folder);
}

bool has_extension(std::string_view path, std::initializer_list<std::string_view> extensions) {
  return std::ranges::count(extensions, extension_of(path)) != 0;
}

// Other rules may leave their target as it is, so that it is older for good.
bool always_writes(std::string_view target, std::string_view source) {
  return has_extension(target, {".o", ".lo", ".obj"}) ||
         has_extension(source, {".o", ".lo", ".obj", ".a", ".la"}) ||
         (extension_of(source) == ".in" && stem_of(source) == file_name(target)) ||
         (file_name(target).starts_with("Makefile") && file_name(source).starts_with("Makefile."));
}

}  // namespace

std::string ninja_sign_of_staleness(const std::string& ninja, const std::string& folder,
                                    const std::string& manifest, const Texts& targets) try {
  // ninja may rewrite its logs even in a dry run, so it gets copies.
  const TemporaryFolder scratch;
  for (const char* log : {".ninja_log", ".ninja_deps"}) {
    std::error_code absent;
    std::filesystem::copy_file(join(folder, log), join(scratch.path(), log), absent);
  }
  const std::string wrapper = join(scratch.path(), "wrapper.ninja");
  create_file(wrapper);
  append_to_file(wrapper, fmt::format("include {}\nbuilddir = {}\n", manifest,
                                      replace_all(scratch.path(), "$", "$$")));
  Command command{{ninja, "-f", wrapper, "-n", "-d", "explain", manifest}, folder, outside_make()};
  command.argv.insert(command.argv.end(), targets.begin(), targets.end());
  std::string explanations;
  run_piped(command, {[](std::string_view /*steps*/) {}, appending_to(explanations)},
            {.timeout = patience_seconds});
  for (const std::string_view line : split_words(explanations, "\n")) {
    if (std::string sign = sign_in_explanation(line, folder); !sign.empty()) return sign;
  }
  return {};
} catch (const Error&) {
  return {};  // the tests can run on a machine that has no ninja
}

RuleChecker::RuleChecker() : deadline_(run_time() + patience_seconds) {}

bool RuleChecker::has_time() const { return run_time() < deadline_; }

std::int64_t RuleChecker::time_of(const std::string& path) {
  constexpr std::int64_t nanoseconds = 1'000'000'000;
  const auto [known, is_new] = times_.try_emplace(path);
  if (struct stat status{}; is_new && stat(path.c_str(), &status) == 0)
    known->second = status.st_mtim.tv_sec * nanoseconds + status.st_mtim.tv_nsec;
  return known->second;
}

std::string RuleChecker::sign_between(const std::string& source, const std::string& product) {
  const std::int64_t made = time_of(product);
  return made != 0 && time_of(source) > made ? newer_text(source, product, "/") : "";
}

std::string RuleChecker::sign_in(std::string_view rules, const std::string& folder) {
  const std::string text = replace_all(replace_all(rules, "\\\n", " "), "\\ ", "\1");
  const auto path_of = [&](std::string_view word) {
    return join(folder, replace_all(word, "\1", " "));
  };
  for (const std::string_view line : split_words(text, "\n")) {
    const std::size_t colon = line.find(": ");
    if (colon == std::string_view::npos || contains("#\t", line.front())) continue;
    if (!has_time()) break;
    const std::string target = path_of(line.substr(0, colon));
    for (const std::string_view source : split_words(line.substr(colon + 1))) {
      if (source == "|") break;  // those that follow only need to exist
      if (!always_writes(target, source)) continue;
      if (std::string sign = sign_between(path_of(source), target); !sign.empty()) return sign;
    }
  }
  return {};
}

}  // namespace assay
