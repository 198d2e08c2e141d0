// The APIs that modules export, and that tests cover.
#pragma once

#include <string>
#include <vector>

namespace assay::coverage {

// A function or a variable, with the module that exports it.
struct Api {
  std::string module;  // may be empty in a question: any module
  std::string name;
};

struct Export {
  Api api;
  bool stub = false;  // declared, but not implemented
  bool of_grammar = false;
};

struct ApiClaim {
  Api api;
  std::string file;
  std::size_t line = 0;
};

// What a test's format can tell from the test itself.
struct Implied {
  std::vector<Export> functions;  // all that it could call
  std::vector<ApiClaim> calls;
};

}  // namespace assay::coverage
