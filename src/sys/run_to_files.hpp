// Runs a command with its output in files, and says if some of that may be lost.
#pragma once

#include "sys/fd.hpp"
#include "sys/process.hpp"

namespace assay {

struct OutputFiles {
  std::string out;
  std::string err;  // if empty, standard error goes to `out`
  // Appending keeps the output in order with what other processes append to the file. But a program
  // that goes back to finish a header, as those that write audio do, needs this off.
  bool append = true;
  Sink echo;  // if given, gets the content of `out` as it grows
  // The process writes to pipes, and assay to the files. Meanwhile `out` names the first pipe.
  bool piped = false;
  // If given, losses are looked for, and room is reserved for so many bytes.
  std::optional<std::uint64_t> expected_size;
  bool may_be_brief = false;             // it is compiled; see OutputFile::guard_later()
  std::function<bool()> is_appended_to;  // whether the process is known to open `out` by its name
};

struct FileEnding {
  Ending ending;
  Content out;
  std::optional<Content> err;
  // Why each may not be all that was written.
  std::string out_loss;
  std::string err_loss;
};

// The file and its path must outlive it.
Sink writing_to(const Fd& file, const std::string& path, Sink echo = {});

// Throws Error if the disk is full.
FileEnding run_to_files(const Command& command, const OutputFiles& files, const Limits& limits);

}  // namespace assay
