// What a case's requirements ask of the machine that would run it: this one, or a target.
#pragma once

#include <memory>

#include "formats/format.hpp"

namespace assay::atf {

class TestMachine {
 public:
  TestMachine() = default;
  TestMachine(const TestMachine&) = delete;
  TestMachine& operator=(const TestMachine&) = delete;
  virtual ~TestMachine() = default;

  virtual std::string architecture() const = 0;
  virtual bool is_root() const = 0;
  virtual bool can_change_user() const = 0;
  virtual bool has_file(std::string_view path) const = 0;
  virtual bool has_program(std::string_view name) const = 0;
  // In bytes.
  virtual double memory() const = 0;
  virtual double free_disk_space() const = 0;
};

// As the command would find it. All three must outlive the result.
std::unique_ptr<TestMachine> machine_of(const Test& test, const Attempt& attempt,
                                        const Command& command);

}  // namespace assay::atf
