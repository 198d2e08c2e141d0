// Decides which test may start next. It only keeps the books: no threads, no clock.
#pragma once

#include <set>

#include "model/test.hpp"

namespace assay {

// A test takes all of its resources at once or none, so tests cannot deadlock over them. A resource
// whose capacity was never set is a lock: there is one of it.
class Queue {
 public:
  void set_capacity(const std::string& resource, std::size_t count);

  // Tests are numbered from 0 as they are added. Add all of them, then call start().
  void add(const Needs& needs);
  void start();

  bool can_take() const { return best_lane() != nullptr; }

  // The earliest test that can start now.
  std::optional<std::size_t> take();

  void finish(std::size_t test);
  void put_back(std::size_t test);  // it could not start after all

 private:
  struct Resource {
    std::size_t capacity = 1;
    std::size_t used = 0;
  };
  // The ready tests that need the same resources, so that a blocked crowd is passed over at once.
  struct Lane {
    std::vector<std::pair<Resource*, std::size_t>> claims;
    std::set<std::size_t> ready;
  };
  struct Stage {
    std::vector<std::size_t> tests;
    std::size_t unfinished = 0;
  };
  using Sequence = std::map<std::size_t, Stage>;  // the first stage is the open one
  struct Entry {
    Lane* lane = nullptr;
    std::vector<Sequence*> sequences;
    std::size_t closed_stages = 0;
  };

  Lane* best_lane() const;
  void open_first_stage(const Sequence& sequence);
  void make_ready(std::size_t test);
  void release(std::size_t test);

  std::map<std::string, Resource> resources_;
  std::map<std::map<std::string, std::size_t>, Lane> lanes_;
  std::set<Lane*> waiting_lanes_;
  std::map<std::string, Sequence> sequences_;
  std::vector<Entry> entries_;
};

}  // namespace assay
