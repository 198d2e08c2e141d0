// Adds what a process of cases printed to their verdicts, and keeps it in files.
#pragma once

#include "cases/framework.hpp"
#include "sys/spool.hpp"

namespace assay {

class ShownOutputs {
 public:
  // The files' names start with `stem`.
  ShownOutputs(const Framework& framework, std::string stem)
      : framework_(framework), stem_(std::move(stem)) {}

  // These add nothing if there is nothing to read. A spool is saved once, however many show it.
  void add(Verdict& verdict, std::string name, std::string_view text);
  void add(Verdict& verdict, std::string name, Spool& output, std::span<const Assertion> shown);

 private:
  std::optional<Excerpt> saved(std::string name, std::string_view text);

  const Framework& framework_;
  std::string stem_;
  std::size_t count_ = 0;
  std::map<const Spool*, std::optional<Excerpt>> spools_;
};

}  // namespace assay
