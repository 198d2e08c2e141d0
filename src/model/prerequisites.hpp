// What must run if a test does: the earlier stages of its suite, and the tests that it is tied to.
#pragma once

#include <tuple>

#include "model/test.hpp"

namespace assay {

using TestAt = std::function<const Test&(std::size_t index)>;

// Finds, among some tests, those that Ties name.
class TiedTests {
 public:
  TiedTests(std::size_t count, TestAt test_at);
  explicit TiedTests(std::span<const Test> tests);

  using Relation = Ties::Numbers Ties::*;

  // The indexes of those that are there.
  std::vector<std::size_t> of(std::size_t index, Relation relation) const;

  // Chooses all that can be reached from the chosen ones.
  void follow(std::initializer_list<Relation> relations, std::vector<bool>& chosen) const;

  // Chooses the earlier tests that may have left something for a chosen one to find: those that
  // share a lock or a fixture with it, or that also run alone. It is for tests that
  // `used_to_be_alone`.
  void choose_forerunners(std::vector<bool>& chosen) const;

  // For each test, the lowest index of those that any chain of such ties joins it with.
  std::vector<std::size_t> clusters(std::initializer_list<Relation> relations) const;

 private:
  using Listing = std::tuple<std::string_view, std::string_view, std::string_view>;
  static Listing listing_of(const Test& test);

  std::size_t count_;
  TestAt test_at_;
  // By number. The cases of an entry that is split all have its number.
  std::map<Listing, std::multimap<std::size_t, std::size_t>> indexes_;
};

// Of the same suite and variant.
bool is_earlier_stage(const Test& one, const Test& test);

// `chosen` runs parallel to `tests`.
void choose_prerequisites(std::span<const Test> tests, std::vector<bool>& chosen);

void choose_prerequisites(const TestAt& test_at, std::vector<bool>& chosen);

std::vector<Test> with_prerequisites(std::span<const Test> tests,
                                     const std::function<bool(const Test&)>& is_chosen);

}  // namespace assay
