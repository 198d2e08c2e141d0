// What is wrong with some input, and where.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace assay {

struct Diagnostic {
  std::string file;        // as the user would name it; empty if no file is at fault
  std::size_t line = 0;    // from 1; 0 if unknown
  std::size_t column = 0;  // in characters, from 1; 0 if unknown
  std::size_t length = 0;  // characters to underline
  std::string source;      // the text of that line
  std::string message;
};

// "file:line:column: message", leaving out what is unknown.
std::string to_string(const Diagnostic& diagnostic);

// Thrown for bad input. While a test runs it fails that test; at any other time, the command.
class Error : public std::runtime_error {
 public:
  explicit Error(Diagnostic diagnostic);
  explicit Error(std::string message);
  // Blames one whole line of a file.
  Error(std::string file, std::size_t line, std::string_view source, std::string message);

  const Diagnostic& diagnostic() const { return diagnostic_; }

 private:
  Diagnostic diagnostic_;
};

// The machine is out of descriptors or processes: no fault of the test, which can be tried again.
class Shortage : public Error {
 public:
  using Error::Error;
};

}  // namespace assay
