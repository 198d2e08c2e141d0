// A program that assay talks to through pipes, and that ends when its input closes: ssh, srun or
// salloc.
#pragma once

#include "sys/child.hpp"

namespace assay::cluster {

class Conversation {
 public:
  // Its standard error goes to the file `log`.
  Conversation(const Command& command, std::string log);

  int input() const { return input_.get(); }
  int output() const { return output_.get(); }
  void close_input() { input_.close(); }

  // Gives it `patience` seconds to end by itself, and then signals it. Returns how it ended, with
  // its last words.
  std::string end(double patience);

  std::string last_words() const;

 private:
  std::string name_;
  std::string log_;
  Fd input_;
  Fd output_;
  std::optional<Child> child_;
};

}  // namespace assay::cluster
