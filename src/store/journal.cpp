#include "store/journal.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/wire.hpp"
#include "sys/content.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

constexpr std::string_view journal_header = "assay results 2\n";

}  // namespace

Journal::Journal(const Fd& file, std::span<const Test> tests)
    : file_(file), tests_(tests), pending_(journal_header) {}

void Journal::on(const Event& event) {
  if (!file_) return;
  if (const auto* finished = std::get_if<TestFinished>(&event)) {
    const std::string record = encode(tests_[finished->index], finished->verdict);
    pending_ += fmt::format("{}\n{}", record.size(), record);
  }
  if (std::holds_alternative<Tick>(event) || pending_.size() > 64 * kibibyte) flush();
}

bool Journal::flush() {
  intact_ = intact_ && (!file_ || write_all(file_.get(), pending_));
  pending_.clear();
  return intact_;
}

std::vector<Result> read_journal(const std::string& path) {
  const Content content = Content::of_file(path);
  const std::string bytes = content.read(0, content.size());
  std::string_view rest = bytes;
  std::vector<Result> results;
  try {
    if (!rest.empty() && !consume(rest, journal_header)) {
      throw Error("another version of assay wrote it");
    }
    while (!std::ranges::all_of(rest, is_digit)) {
      const auto length = consume_number(rest);
      if (!length || !consume(rest, "\n")) throw Error("a record has no length");
      if (*length > rest.size()) break;
      results.push_back(decode(rest.substr(0, *length)));
      rest.remove_prefix(*length);
    }
  } catch (const Error& error) {
    throw Error(fmt::format("{}: cannot read this run: {}; run the tests again", shown_path(path),
                            error.what()));
  }
  return results;
}

}  // namespace assay
