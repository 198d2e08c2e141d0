// Precompiled for builds that go file by file: what nearly every file would read and instantiate.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cmath>
#include <condition_variable>
#include <deque>
#include <filesystem>
#include <future>
#include <mutex>
#include <set>
#include <shared_mutex>
#include <stop_token>
#include <thread>

#include "model/test.hpp"
#include "model/verdict.hpp"

// Nothing calls these.
namespace assay::precompiled {

template <typename Value>
void copy_and_keep(Value& value) {
  Value copy = value;
  Value moved = std::move(value);
  value = copy;
  copy = std::move(moved);
  std::vector<Value> values(1);
  values.push_back(value);
  values.push_back(std::move(copy));
  std::vector<Value> others = values;
  others = values;
  values = std::move(others);
  std::optional<Value> maybe;
  maybe = value;
}

inline std::string instantiate(Verdict& verdict, Difference& difference, Test& test,
                               Settings& settings, std::string& text, std::string_view view) {
  copy_and_keep(verdict);
  copy_and_keep(difference);
  copy_and_keep(test);
  copy_and_keep(settings);
  copy_and_keep(text);
  copy_and_keep(view);
  return fmt::format("{}{}{}{}{}", text, view, 1, 1UL, "");
}

}  // namespace assay::precompiled
