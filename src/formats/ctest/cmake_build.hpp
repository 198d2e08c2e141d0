// What CMake's own files tell of a build: its targets, its configurations, and whether it is stale.
#pragma once

#include "formats/build_folder.hpp"
#include "formats/ctest/cmake_text.hpp"

namespace assay::ctest {

class CmakeBuild {
 public:
  // `folder` is the top of the build, or lies within it. Throws Error if it is of no use.
  CmakeBuild(const std::string& folder, std::string config);

  // Both are empty for hand-written test files, which have no cache.
  const std::string& root() const { return root_; }
  const Cache& cache() const { return cache_; }

  std::pair<int, int> release() const;  // of the CMake that made it; 0.0 if that is unknown

  // The one that was asked for. Where the generator has several, else the one of which most is
  // built.
  const std::string& config() const { return config_; }

  // That of the cache if it is still there, else the one on PATH.
  std::string program(std::string_view cache_name, std::string_view name) const;

  // Each of `commands` is that of a test, with its environment. One that names no target's file
  // needs the default ones.
  std::vector<Command> build_commands(std::span<const Texts> commands, bool with_default,
                                      std::size_t jobs) const;

  Command refresh_command() const;
  std::string sign_of_staleness() const;
  std::string configure_script(const BuildFolder::Relocation& moved) const;

 private:
  void require_usable() const;
  bool uses_ninja() const { return cache_["CMAKE_GENERATOR"].starts_with("Ninja"); }
  bool has_many_configs() const { return cache_["CMAKE_GENERATOR"].ends_with("Multi-Config"); }
  std::string manifest() const;
  Texts target_folders() const;
  NamedTexts targets_by_file() const;

  std::string root_;
  Cache cache_;
  std::string config_;
};

// The nearest folder with a CMakeCache.txt, from this one up. Empty if there is none.
std::string cache_folder_of(std::string_view folder);

}  // namespace assay::ctest
