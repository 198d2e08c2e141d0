// Finds the tests of a traced run that got in each other's way, or left files behind.
#pragma once

#include "model/test.hpp"
#include "trace/run_traces.hpp"

namespace assay {

// Tests are known by their places in the run. A batch of cases is known by its first.
struct FileRace {
  std::string path;
  std::size_t writer = 0;
  std::size_t other = 0;  // it overlapped the writer
  bool both_write = false;
  std::set<std::size_t> users;  // all that read or write it, overlapping or not
};

// By path. An attempt that read a file while another could write it gets a doubt.
std::vector<FileRace> find_races(RunTraces& traces);

struct SharedFile {
  std::string path;
  std::size_t other = 0;
  bool other_writes = false;
  bool test_reads = false;  // else it only writes it
};

// Those that this test has in common with another, and that one of the two writes.
std::vector<SharedFile> files_shared_with(std::size_t test, const RunTraces& traces);

// By test, what it wrote in the project that is still there. A new folder stands for all that it
// holds. Its own build folder and `state_folder` are no part of the project.
std::map<std::size_t, std::set<std::string>> find_litter(std::span<const Test> tests,
                                                         const RunTraces& traces,
                                                         const std::string& state_folder);

// The setting that keeps this test from overlapping others that have such a lock too.
std::string locks_line(const Test& test, std::string_view path);

}  // namespace assay
