#include "report/merge.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/json_reader.hpp"
#include "sys/command.hpp"

namespace assay {
namespace {

struct ShardFile {
  std::string name;
  RunResults run;
};

using ShardFiles = std::map<std::size_t, ShardFile>;  // by their number

void require_fit(const ShardFile& file, const ShardFiles& others) {
  const auto refuse = [&](const std::string& reason) { throw Error(file.name + ": " + reason); };
  if (!file.run.shard) refuse("this run was not made with --shard");
  const Shard& shard = *file.run.shard;
  if (shard.number == 0 || shard.number > shard.count ||
      shard.places.size() != file.run.tests.size())
    refuse("its tests are not those that its shard lists");
  if (others.empty()) return;
  const ShardFile& first = others.begin()->second;
  const Shard& model = *first.run.shard;
  if (shard.count != model.count)
    refuse(fmt::format("it is one of {} shards, and {} one of {}", shard.count, first.name,
                       model.count));
  if (const auto twin = others.find(shard.number); twin != others.end())
    refuse(fmt::format("it is shard {}, and so is {}", shard.number, twin->second.name));
  if (shard.plan != model.plan || shard.total != model.total)
    refuse(
        fmt::format("it divides the tests otherwise than {}; all shards need the same tests, "
                    "selection and --timings",
                    first.name));
  const Revision& revision = file.run.info.revision;
  for (const auto& [number, other] : others) {
    const Revision& theirs = other.run.info.revision;
    if (revision.name != theirs.name && !revision.name.empty() && !theirs.name.empty())
      refuse(fmt::format("it tested {}, and {} tested {}", to_string(revision), other.name,
                         to_string(theirs)));
  }
}

void require_all(const ShardFiles& files) {
  constexpr std::size_t most_named = 20;
  const std::size_t count = files.begin()->second.run.shard->count;
  std::vector<std::size_t> missing;
  for (std::size_t number = 1; number <= count && missing.size() < most_named; ++number) {
    if (!files.contains(number)) missing.push_back(number);
  }
  if (missing.empty()) return;
  throw Error(fmt::format("of {} shards, {} missing: {}", count,
                          count - files.size() == 1 ? "one is" : "these are",
                          fmt::join(missing, ", ")));
}

RunInfo joint_info(const ShardFiles& files) {
  RunInfo whole{.started = INT64_MAX, .command = own_command_line(), .state = RunState::complete};
  for (const auto& [number, file] : files) {
    const RunInfo& part = file.run.info;
    whole.started = std::min(whole.started, part.started);
    whole.seconds = std::max(whole.seconds, part.seconds);
    if (!part.revision.name.empty())
      whole.revision = {part.revision.name, part.revision.edited || whole.revision.edited};
    if (part.state != RunState::complete) whole.state = part.state;
    if (part.unaffected) whole.unaffected = whole.unaffected.value_or(0) + *part.unaffected;
  }
  return whole;
}

}  // namespace

RunResults merge_shards(std::span<const std::string> files, const std::string& root) {
  ShardFiles shards;
  for (const std::string& name : files) {
    ShardFile file{name, read_run_json(name, root)};
    require_fit(file, shards);
    const std::size_t number = file.run.shard->number;
    shards.emplace(number, std::move(file));
  }
  require_all(shards);

  std::map<std::size_t, Result> by_place;
  for (const auto& [number, file] : shards) {
    for (std::size_t i = 0; i < file.run.tests.size(); ++i) {
      Result result{file.run.tests[i], file.run.verdict(i)};
      std::string& node = result.verdict.outcome.node;
      if (node.empty()) node = fmt::format("shard {}", number);
      if (!by_place.emplace(file.run.shard->places[i], std::move(result)).second)
        throw Error(fmt::format("{}: {} has the place of a test in another shard", file.name,
                                label(file.run.tests[i])));
    }
  }
  RunResults whole{joint_info(shards)};
  const std::size_t total = shards.begin()->second.run.shard->total;
  if (const std::size_t held = by_place.size() + whole.info.unaffected.value_or(0); held != total)
    throw Error(fmt::format("the shards hold {} of {}", held, count_of(total, "test")));
  for (auto& [place, result] : by_place) whole.add(std::move(result));
  return whole;
}

}  // namespace assay
