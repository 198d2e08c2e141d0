// Starts a program to have it list its cases, and keeps the answer for later runs.
//
// A list that is out of date would leave new cases out unseen. So an answer is used again only if
// the program's content, its command, its environment and every file that it looked at are the
// same. Where those files cannot be found out, nothing is kept.
#pragma once

#include <mutex>

#include "formats/format.hpp"
#include "sys/process.hpp"

namespace assay {

struct ListingReply {
  Ending ending;
  std::string out;
  std::string err;
  std::optional<std::string> file;  // what it wrote to Lister::file

  // For Lister::ask(), where the program is to write the file and exit with 0.
  static std::string written_list(ListingReply& reply);

  // Throws Error: "it PROBLEM", with the program's last words.
  [[noreturn]] void refuse(std::string_view problem) const;
};

class Lister {
 public:
  // In an argument or a variable, these stand for an empty folder, and for a file in it.
  static constexpr std::string_view folder = "/{listing}";
  static constexpr std::string_view file = "/{listing}/list.xml";

  // With an empty `state_folder`, nothing is kept.
  // `jobs` is -j, or 0.
  Lister(std::string state_folder, std::stop_token stop, std::size_t jobs = 0)
      : state_folder_(std::move(state_folder)), stop_(std::move(stop)), jobs_(jobs) {}

  // `take` gets the reply of a program that has exited, and returns what is worth keeping or
  // refuses it. `test` gives the timeout. Called from many threads. Throws Error.
  // `Watch::nothing` is for a list that rests on the program alone.
  enum class Watch { files, nothing };
  using Take = std::function<std::string(ListingReply& reply)>;
  std::string ask(const Test& test, const std::string& program, const Command& command,
                  const Take& take, Watch watch = Watch::files) const;

 private:
  ListingReply run(const Test& test, Command command, const std::string& scratch) const;
  Ending run_elsewhere(const Test& test, Command command, const Streams& streams,
                       const Limits& limits) const;
  void keep(const std::string& path, const std::string& head, std::string_view answer) const;

  std::string state_folder_;
  std::stop_token stop_;
  std::size_t jobs_;
  mutable std::mutex making_folder_;
};

}  // namespace assay
