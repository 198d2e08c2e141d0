// What the unit tests share.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/gtest.h>

#include <string>
#include <vector>

#include "model/diagnostic.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

// The message of the Error that `action` throws; empty if it throws none.
template <typename Action>
std::string error_from(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

// A new folder, with files in it.
class Sandbox {
 public:
  const std::string& root() const { return folder_.path(); }
  std::string operator/(std::string_view name) const { return join(root(), name); }

  std::string write(std::string_view name, std::string_view text) const {
    EXPECT_TRUE(write_all(create_file(*this / name).get(), text));
    return *this / name;
  }
  std::string read(std::string_view name) const { return read_file(*this / name); }

 private:
  TemporaryFolder folder_;
};

// For property tests: a text made of these pieces. Few kinds of piece make for many coincidences.
inline std::string text_from(const std::vector<std::string>& pieces) {
  std::string text;
  for (const std::string& piece :
       *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces))) {
    text += piece;
  }
  return text;
}

inline std::size_t number_below(std::size_t limit) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<std::size_t>(0, limit));
}

}  // namespace assay
