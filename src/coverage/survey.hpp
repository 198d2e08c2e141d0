// Sets what tests claim beside what modules export.
#pragma once

#include <set>

#include "coverage/claims.hpp"
#include "coverage/exports.hpp"

namespace assay::coverage {

struct ApiStatus {
  bool exported = false;
  bool stub = false;
  std::set<std::string> tests;  // their ids
};

struct Module {
  std::string name;
  bool has_export_list = false;
  bool is_grammar = false;  // a DDTT grammar, which is its own export list
  std::map<std::string, ApiStatus> apis;

  // With an export list, these count exported names only.
  std::size_t exported() const;
  std::size_t tested() const;
  std::size_t stubs() const;
  std::size_t tests() const;
};

struct Survey {
  std::map<std::string, Module> modules;  // by module_key()
  std::size_t tests = 0;
  std::size_t silent_tests = 0;  // those that claim nothing
  std::vector<std::string> warnings;
};

// What a test costs whose claims cannot be read.
enum class Broken { error, warn };

Survey survey(std::span<const Test> tests, std::span<const std::string> export_lists,
              Broken broken = Broken::error);

}  // namespace assay::coverage
