// A private X server for tests that open windows.
#pragma once

#include "model/settings.hpp"
#include "sys/child.hpp"

namespace assay {

// An Xvfb that only holders of its cookie can reach, and only on this machine.
class Display {
 public:
  // `stem` is a path for its cookie and log.
  explicit Display(const std::string& stem);
  Display(const Display&) = delete;
  Display& operator=(const Display&) = delete;
  ~Display();

  bool alive() const;
  EnvChanges environment() const;

 private:
  std::string cookie_file_;
  std::optional<Child> server_;
  std::string name_;
};

}  // namespace assay
