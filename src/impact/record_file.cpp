#include "impact/record_file.hpp"

#include <fmt/format.h>
#include <sys/file.h>

#include <unordered_set>

#include "sys/atomic_file.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

constexpr std::uint64_t largest_record = gibibyte;

}  // namespace

std::string record_file(const std::string& state_folder) { return join(state_folder, "traces"); }

TraceRecord load_record(const std::string& state_folder, const std::string& root) {
  const std::string path = record_file(state_folder);
  const std::optional<Content> content = Content::if_present(path);
  if (!content) return {};
  const std::string bytes =
      content->size() <= largest_record ? content->read(0, content->size()) : "";
  try {
    if (content->size() > largest_record)
      throw Error("is over the limit of " + size_text(largest_record));
    return decode_record(bytes, root);
  } catch (const Error& error) {
    throw Error(fmt::format("{} {}", shown_path(path), error.what()));
  }
}

void update_record(const std::string& state_folder, const std::string& root,
                   std::vector<RecordedTest> tests, std::span<const TracedInput> restamped) {
  const Fd lock = open_to_read(state_folder);
  flock(lock.get(), LOCK_EX);
  TraceRecord stored;
  try {
    stored = load_record(state_folder, root);
  } catch (const Error&) {
    // The run said so when it started.
  }
  std::unordered_set<std::string_view> labels;
  for (const RecordedTest& test : tests) labels.insert(test.set->owner);
  std::optional<std::pair<std::string, bool>> last_file;
  for (RecordedTest& test : stored.tests) {
    if (labels.contains(test.set->owner)) continue;
    if (!last_file || last_file->first != test.file)
      last_file.emplace(test.file, exists(join(root, test.file)));
    if (last_file->second) tests.push_back(std::move(test));
  }
  AtomicFile file(record_file(state_folder), AtomicFile::Link::replace);
  file.write(encode_record(tests, restamped, root));
  file.commit();
}

}  // namespace assay
