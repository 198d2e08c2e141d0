#include "impact/spread.hpp"

#include <fmt/format.h>

#include <unordered_map>

#include "impact/definitions.hpp"
#include "model/prerequisites.hpp"
#include "settings/serial_cases.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

// The nodes are the tests, and after them whatever tests have in common: a batch, a stage, a file.
// So there are never more edges than the record has inputs.
class ImpactGraph {
 public:
  explicit ImpactGraph(std::size_t tests) : nodes_(tests) {}

  // `how` ends the sentence "TEST is affected, and ...".
  std::size_t add_node(std::string how = {}) {
    nodes_.push_back({std::move(how)});
    return nodes_.size() - 1;
  }
  void link(std::size_t from, std::size_t to) { nodes_[from].followers.push_back(to); }

  // Calls `reach` once for each other test that a path leads to, with the last test and the last
  // words on that path.
  void flood(std::vector<bool> is_reached,
             const std::function<void(std::size_t test, std::size_t from, const std::string& how)>&
                 reach) const {
    struct Arrival {
      std::size_t node;
      std::size_t from;
      const std::string* how;
    };
    const std::size_t tests = is_reached.size();
    std::deque<Arrival> pending;
    for (std::size_t i = 0; i < tests; ++i) {
      if (is_reached[i]) pending.push_back({i, i, &nodes_[i].how});
    }
    is_reached.resize(nodes_.size());
    for (; !pending.empty(); pending.pop_front()) {
      const auto [node, from, how] = pending.front();
      for (const std::size_t next : nodes_[node].followers) {
        if (is_reached[next]) continue;
        is_reached[next] = true;
        if (next < tests) reach(next, from, *how);
        pending.push_back(
            {next, next < tests ? next : from, nodes_[next].how.empty() ? how : &nodes_[next].how});
      }
    }
  }

 private:
  struct Node {
    std::string how;
    std::vector<std::size_t> followers;
  };

  std::vector<Node> nodes_;
};

class Spreading {
 public:
  Spreading(std::span<const Test> tests, const FileChanges& files, std::span<TestImpact> impacts)
      : tests_(tests),
        files_(files),
        impacts_(impacts),
        reaches_(tests.size()),
        needs_(tests.size()) {}

  void run() {
    link_stages();
    link_ties();
    link_serial_cases();
    link_files();
    reaches_.flood(marks(&TestImpact::may_differ),
                   [&](std::size_t test, std::size_t from, const std::string& how) {
                     impacts_[test].may_differ = true;
                     impacts_[test].reasons.push_back(
                         fmt::format("{} is affected, and {}", label(tests_[from]), how));
                   });
    needs_.flood(marks([](const TestImpact& test) { return !test.reasons.empty(); }),
                 [&](std::size_t test, std::size_t from, const std::string& how) {
                   impacts_[test].reasons.push_back(
                       fmt::format("{} is to run, and {}", label(tests_[from]), how));
                 });
  }

 private:
  // One in each graph.
  struct Pair {
    std::size_t reaching;
    std::size_t needing;
  };

  template <typename Mark>
  std::vector<bool> marks(const Mark& mark) const {
    std::vector<bool> all;
    for (const TestImpact& test : impacts_) all.push_back(std::invoke(mark, test));
    return all;
  }

  void link_stages() {
    for (const auto& [key, stages] : staged_tests(tests_)) {
      std::optional<Pair> before;
      for (const auto& [stage, members] : stages) {
        const Pair after{reaches_.add_node("is of an earlier stage"),
                         needs_.add_node("is of a later stage")};
        for (const std::size_t test : members) {
          reaches_.link(test, after.reaching);
          needs_.link(after.needing, test);
          if (!before) continue;
          reaches_.link(before->reaching, test);
          needs_.link(test, before->needing);
        }
        before = after;
      }
    }
  }

  void link_ties() {
    const TiedTests tied(tests_);
    std::vector<bool> cleans_up(tests_.size());
    for (std::size_t test = 0; test < tests_.size(); ++test) {
      for (const std::size_t other : tied.of(test, &Ties::undone_by)) cleans_up[other] = true;
    }
    const auto link = [](ImpactGraph& graph, std::size_t from, const char* how, std::size_t to) {
      const std::size_t between = graph.add_node(how);
      graph.link(from, between);
      graph.link(between, to);
    };
    for (std::size_t test = 0; test < tests_.size(); ++test) {
      for (const auto relation : {&Ties::after, &Ties::relies_on}) {
        for (const std::size_t other : tied.of(test, relation)) {
          // A clean-up is brought along, and changes nothing for the fixture's other users.
          if (!cleans_up[test]) link(reaches_, other, "is declared to run before it", test);
        }
      }
      for (const auto relation : {&Ties::brings, &Ties::undone_by}) {
        for (const std::size_t other : tied.of(test, relation))
          link(needs_, test, "needs it as a fixture", other);
      }
    }
  }

  void link_serial_cases() {
    std::map<std::size_t, Pair> processes;  // by family
    for (std::size_t test = 0; test < tests_.size(); ++test) {
      const std::size_t family = serial_family_of(tests_[test]);
      if (family == 0 || tests_[test].as_case->disabled) continue;
      const auto [entry, is_new] = processes.try_emplace(family);
      Pair& process = entry->second;
      if (is_new)
        process = {reaches_.add_node("shares its process"), needs_.add_node("shares its process")};
      reaches_.link(test, process.reaching);
      reaches_.link(process.reaching, test);
      needs_.link(test, process.needing);
      needs_.link(process.needing, test);
    }
  }

  // The sets that say what the tests themselves did, each with its tests.
  std::map<const InputSet*, std::vector<std::size_t>> own_sets() const {
    std::map<const InputSet*, std::vector<std::size_t>> sets;
    for (std::size_t test = 0; test < impacts_.size(); ++test) {
      if (impacts_[test].recorded == nullptr) continue;
      for (const InputSet* set : own_sets_of(*impacts_[test].recorded->set))
        sets[set].push_back(test);
    }
    return sets;
  }

  void link_files() {
    const auto sets = own_sets();
    std::unordered_map<std::string, Pair> files;
    for (const auto& [set, tests] : sets) {
      if (set->written.empty()) continue;
      const Pair writer{reaches_.add_node(), needs_.add_node()};
      for (const std::size_t test : tests) {
        reaches_.link(test, writer.reaching);
        needs_.link(writer.needing, test);
      }
      for (const std::string& path : set->written) {
        for (const std::string& name : {path, listing_name_for(path)}) {
          const auto [file, is_new] = files.try_emplace(name);
          if (is_new)
            file->second = {
                reaches_.add_node(
                    fmt::format("writes {}, which this test reads", shown_path(name))),
                needs_.add_node(fmt::format("reads {}, which this test writes", shown_path(name)))};
          reaches_.link(writer.reaching, file->second.reaching);
          needs_.link(file->second.needing, writer.needing);
        }
      }
    }
    if (files.empty()) return;
    for (const auto& [set, tests] : sets) link_reader(*set, tests, files);
  }

  void link_reader(const InputSet& set, std::span<const std::size_t> tests,
                   const std::unordered_map<std::string, Pair>& files) {
    const Pair reader{reaches_.add_node(), needs_.add_node()};
    for (const std::size_t test : tests) {
      reaches_.link(reader.reaching, test);
      needs_.link(test, reader.needing);
    }
    for (const TracedInput* input : set.inputs) {
      const bool is_made = input->aspect == Aspect::made;
      const auto file =
          is_made || input->aspect == Aspect::entry ? files.find(input->path) : files.end();
      if (file == files.end()) continue;
      reaches_.link(file->second.reaching, reader.reaching);
      if (needs_its_writers(*input) || !files_.change_of(*input).empty())
        needs_.link(reader.needing, file->second.needing);
    }
  }

  std::span<const Test> tests_;
  const FileChanges& files_;
  std::span<TestImpact> impacts_;
  ImpactGraph reaches_;
  ImpactGraph needs_;
};

}  // namespace

void spread_impact(std::span<const Test> tests, const FileChanges& files,
                   std::span<TestImpact> impacts) {
  const auto is_affected = [](const TestImpact& test) { return !test.reasons.empty(); };
  if (std::ranges::any_of(impacts, is_affected)) Spreading(tests, files, impacts).run();
}

std::string listing_name_for(std::string_view path) { return std::string(folder_of(path)) + "/"; }

}  // namespace assay
