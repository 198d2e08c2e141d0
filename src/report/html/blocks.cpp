#include "report/html/blocks.hpp"

#include "report/html/marked_words.hpp"
#include "report/html/waveforms.hpp"
#include "report/result_view.hpp"
#include "sys/file.hpp"

namespace assay::html {
namespace {

// Of an output's end. The page links to the rest.
constexpr std::uint64_t shown_bytes = 128 * kibibyte;

std::string_view kind_of(const Excerpt& excerpt) {
  switch (excerpt.kind) {
    case Excerpt::Kind::transcript: return "transcript";
    case Excerpt::Kind::log: return "log";
    default: return "output";
  }
}

struct BlockMaker {
  const Verdict& verdict;
  Attachments& attachments;
  const LogSplitter& split;

  Json operator()(const TextDifference& text) const {
    Json rows = Json::array();
    for (const DiffRow& row : text.rows) {
      const auto [left, right] = marked_words(row);
      rows.push_back(
          {row.expected_line, row.actual_line, left, right, row.changed, row.starts_hunk});
    }
    return {{"kind", "diff"},
            {"name", text.expected_name},
            {"rows", std::move(rows)},
            {"removed", text.removed},
            {"added", text.added},
            {"partial", text.partial},
            {"link", attachments.add_text(text.diff_file)}};
  }

  Json operator()(const CheckDifference& failures) const {
    Json checks = Json::array();
    for (const FailedCheck& check : failures.checks)
      checks.push_back({{"depth", check.depth}, {"line", check.line}, {"details", check.details}});
    return {{"kind", "checks"}, {"checks", std::move(checks)}, {"omitted", failures.omitted}};
  }

  Json operator()(Excerpt excerpt) const {
    if (is_file(excerpt.file)) {
      const Content whole = Content::of_file(excerpt.file);
      excerpt.size = std::max(excerpt.size, whole.size());
      excerpt.text = whole.read(whole.size() - std::min(whole.size(), shown_bytes), shown_bytes);
    }
    const bool cut = excerpt.text.size() < excerpt.size;
    Json block{{"kind", kind_of(excerpt)},
               {"name", excerpt.name},
               {"whole_size", cut ? size_text(excerpt.size) : ""},
               {"link", cut ? attachments.add_text(excerpt.file) : ""}};
    if (excerpt.kind == Excerpt::Kind::output) {
      block["text"] = excerpt.text;
      return block;
    }
    Json& entries = block["entries"] = Json::array();
    for (const auto& [date, time, source, text, marked] : split(excerpt))
      entries.push_back({date, time, source, text, marked});
    return block;
  }

  Json operator()(const AudioDifference& audio) const {
    return {{"kind", "audio"},
            {"name", audio.expected_name},
            {"text", plain_text(audio)},
            {"waves", waveforms(verdict, audio, attachments)}};
  }

  Json operator()(const Heading& heading) const {
    return {{"kind", "heading"}, {"text", heading.text}};
  }

  // The terminal's form of the other kinds needs nothing more.
  Json operator()(const auto& other) const {
    return {{"kind", "plain"}, {"text", plain_text(other)}};
  }

  static std::string plain_text(Difference difference) {
    return details_text({.differences = {std::move(difference)}});
  }
};

}  // namespace

Json blocks_of(const Verdict& verdict, Attachments& attachments, const LogSplitter& split) {
  Json blocks = Json::array();
  for (const Difference& difference : verdict.differences) {
    // An output opens at its end, so its first error is out of sight however much of it is there.
    Page error;
    if (const auto* excerpt = std::get_if<Excerpt>(&difference))
      draw_first_error(error, *excerpt, 0);
    if (!error.pending().empty()) blocks.push_back({{"kind", "plain"}, {"text", error.pending()}});
    blocks.push_back(std::visit(BlockMaker{verdict, attachments, split}, difference));
  }
  return blocks;
}

}  // namespace assay::html
