#include "impact/clashes.hpp"

#include <algorithm>

#include "settings/toml_text.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

struct FileUse {
  std::size_t attempt = 0;
  bool reads = false;
  bool writes = false;
};

// Many tests make one folder to work in, and Python replaces its caches all at once.
bool can_clash(const WrittenFile& file) {
  return !(file.is_folder && file.is_left) && file_name(folder_of(file.path)) != "__pycache__";
}

// Of the paths that some attempt wrote.
std::map<std::string_view, std::vector<FileUse>> uses_of_written(const RunTraces& traces) {
  std::map<std::string_view, std::vector<FileUse>> uses;
  for (const AttemptTrace& attempt : traces.attempts) {
    for (const WrittenFile& file : attempt.written) {
      if (can_clash(file)) uses.try_emplace(file.path);
    }
  }
  for (std::size_t i = 0; i < traces.attempts.size() && !uses.empty(); ++i) {
    const auto use_of = [&](std::string_view path) -> FileUse* {
      const auto found = uses.find(path);
      if (found == uses.end()) return nullptr;
      if (found->second.empty() || found->second.back().attempt != i) found->second.push_back({i});
      return &found->second.back();
    };
    for (const WrittenFile& file : traces.attempts[i].written) {
      if (FileUse* use = use_of(file.path)) use->writes = true;
    }
    for (const TracedInput* input : traces.attempts[i].inputs) {
      if (FileUse* use = input->aspect == Aspect::place ? nullptr : use_of(input->path))
        use->reads = true;
    }
  }
  return uses;
}

std::optional<FileRace> race_for(std::string_view path, std::vector<FileUse>& uses,
                                 std::deque<AttemptTrace>& attempts) {
  std::ranges::sort(uses, {}, [&](const FileUse& use) { return attempts[use.attempt].started; });
  const auto test_of = [&](const FileUse& use) { return attempts[use.attempt].tests.front(); };
  std::optional<FileRace> race;
  const auto meet = [&](const FileUse& writer, const FileUse& other) {
    if (!writer.writes) return;
    if (!race) race = {std::string(path), test_of(writer), test_of(other), other.writes};
    if (std::string& doubt = attempts[other.attempt].doubt; other.reads && doubt.empty())
      doubt = "read " + shown_path(path) + ", which another test wrote while it ran";
  };
  std::vector<FileUse> running;
  for (const FileUse& use : uses) {
    std::erase_if(running, [&](const FileUse& each) {
      return attempts[each.attempt].ended <= attempts[use.attempt].started;
    });
    for (const FileUse& earlier : running) {
      meet(earlier, use);
      meet(use, earlier);
    }
    running.push_back(use);
  }
  if (race) std::ranges::transform(uses, std::inserter(race->users, race->users.end()), test_of);
  return race;
}

}  // namespace

std::vector<FileRace> find_races(RunTraces& traces) {
  std::vector<FileRace> races;
  for (auto& [path, uses] : uses_of_written(traces)) {
    if (std::optional<FileRace> race = race_for(path, uses, traces.attempts))
      races.push_back(std::move(*race));
  }
  return races;
}

std::vector<SharedFile> files_shared_with(std::size_t test, const RunTraces& traces) {
  const auto is_own = [&](const FileUse& use) {
    return std::ranges::count(traces.attempts[use.attempt].tests, test) != 0;
  };
  std::vector<SharedFile> shared;
  std::set<std::string> listed;
  for (const AttemptTrace& attempt : traces.attempts) {
    if (std::ranges::count(attempt.tests, test) == 0) continue;
    for (const TracedInput* input : attempt.inputs) {
      if (input->aspect == Aspect::listing || input->path.ends_with('/'))
        listed.insert(join(input->path, ""));
    }
  }
  for (const auto& [path, uses] : uses_of_written(traces)) {
    const auto found = std::ranges::find_if(uses, is_own);
    if (found == uses.end() && !listed.contains(join(folder_of(path), ""))) continue;
    const FileUse own = found != uses.end() ? *found : FileUse{.reads = true};
    for (const FileUse& use : uses) {
      if (is_own(use) || (!use.writes && !own.writes)) continue;
      for (const std::size_t other : traces.attempts[use.attempt].tests)
        shared.push_back({std::string(path), other, use.writes, own.reads});
    }
  }
  return shared;
}

std::map<std::size_t, std::set<std::string>> find_litter(std::span<const Test> tests,
                                                         const RunTraces& traces,
                                                         const std::string& state_folder) {
  const std::string state = real_path(state_folder);
  std::map<std::size_t, std::set<std::string>> litter;
  for (const AttemptTrace& attempt : traces.attempts) {
    const Test& test = tests[attempt.tests.front()];
    std::set<std::string_view> new_folders;
    for (const WrittenFile& file : attempt.written) {
      const std::string& path = file.path;
      if (!file.is_left || file.by_assay || !is_within(path, test.settings->root) ||
          is_within(path, state) || (test.ties && is_within(path, test.entry->file)) ||
          (file.is_folder && file.was_there) || !exists(path))
        continue;
      if (file.is_folder) new_folders.insert(path);
      if (!new_folders.contains(folder_of(path))) litter[attempt.tests.front()].insert(path);
    }
  }
  return litter;
}

std::string locks_line(const Test& test, std::string_view path) {
  const std::string& root = test.settings->root;
  const std::string name = is_within(path, root) ? relative_path(path, root) : std::string(path);
  return "locks = [" + toml_string(name) + "]";
}

}  // namespace assay
