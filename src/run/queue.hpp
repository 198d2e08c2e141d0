// Decides which test may start next, and where. It only keeps the books: no threads, no clock.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <functional>
#include "model/test.hpp"

namespace assay {

// A site is a machine that runs tests. Both count from 0.
struct Placement {
  std::size_t test = 0;
  std::size_t site = 0;
};

// A test takes all of its resources and locks at once or none, so tests cannot deadlock over them.
class Queue {
 public:
  explicit Queue(std::size_t sites) : sites_(sites) {}

  // The site has none of the resources that are not named.
  void set_capacities(std::size_t site, const Counts& counts);

  // Tests are numbered as they are added. Add all of them, then call start().
  void add(const Needs& needs);
  void order(std::size_t first, std::size_t then);
  void start();

  bool can_take() const { return best_choice().lane != nullptr; }

  // The earliest test that can start now, at the site that has the most room for it.
  std::optional<Placement> take();
  void finish(Placement placement);
  void put_back(Placement placement);  // it could not run after all

  // Further tests of the family of one that has just been taken, which run in its place and need
  // nothing of their own. They come in their order, for as long as `admits` agrees.
  std::vector<std::size_t> take_company(std::size_t test,
                                        const std::function<bool(std::size_t)>& admits);
  void finish_company(std::size_t test);
  void put_back_company(std::size_t test) { make_ready(test); }

 private:
  struct Stock {
    std::size_t capacity = 0;
    std::size_t used = 0;
  };
  using Resource = std::vector<Stock>;  // by site
  using Claims = std::map<Resource*, std::size_t>;

  struct Group {
    Claims most;  // that any of its tests needs
    std::optional<std::size_t> site;
  };

  // The ready tests that need the same, so that a blocked crowd is passed over at once.
  struct Lane {
    Claims claims;
    std::vector<bool*> locks;
    bool alone = false;
    Group* group = nullptr;
    std::set<std::size_t> ready;
  };

  struct Stage {
    std::vector<std::size_t> tests;
    std::size_t unfinished = 0;
  };
  using Sequence = std::map<std::size_t, Stage>;  // the first stage is the open one

  struct QueuedTest {
    Lane* lane = nullptr;
    std::vector<Sequence*> sequences;
    std::size_t awaited = 0;  // stages that are not open yet, and tests that it follows
    std::vector<std::size_t> followers;
  };

  struct Choice {
    Lane* lane = nullptr;
    std::size_t site = 0;
  };

  Resource& resource(const std::string& name);
  Lane& lane_for(const Needs& needs);
  std::optional<std::size_t> best_site(const Lane& lane) const;
  Choice best_choice() const;
  void open_first_stage(const Sequence& sequence);
  void make_ready(std::size_t test);
  void release(Placement placement);

  std::size_t sites_;
  std::map<std::string, Resource> resources_;
  const Resource* cpus_ = &resource(cpu_resource);
  std::map<std::string, bool> held_locks_;
  std::map<std::string, Group> groups_;
  std::map<std::tuple<Counts, std::vector<std::string>, bool, std::string, std::size_t>, Lane,
           std::less<>>
      lanes_;
  std::set<Lane*> waiting_lanes_;
  std::map<std::string, Sequence> sequences_;
  std::vector<QueuedTest> tests_;
  std::size_t taken_ = 0;  // and not yet released
  bool one_is_alone_ = false;
};

}  // namespace assay
