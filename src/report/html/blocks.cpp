#include "report/html/blocks.hpp"

#include "match/first_error.hpp"
#include "report/html/marked_words.hpp"
#include "report/html/waveforms.hpp"
#include "report/result_view.hpp"
#include "sys/file.hpp"

namespace assay::html {
namespace {

std::string_view kind_of(const Excerpt& excerpt) {
  switch (excerpt.kind) {
    case Excerpt::Kind::transcript: return "transcript";
    case Excerpt::Kind::log: return "log";
    default: return "output";
  }
}

// Text in the terminal's form, less the indent that it has there.
std::string unindented(std::string_view text) {
  std::string lines;
  for (std::string_view line : split_lines(text)) {
    consume(line, detail_indent);
    lines += line;
  }
  return lines;
}

// The first line is the title.
Json titled_block(std::string_view text) {
  const std::size_t end = std::min(text.find('\n'), text.size());
  return {{"kind", "plain"},
          {"title", trim(text.substr(0, end))},
          {"text", unindented(text.substr(std::min(end + 1, text.size())))}};
}

bool may_hold_error(const Verdict& verdict) {
  return verdict.outcome.status != Status::pass && verdict.outcome.status != Status::skip;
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

  Json operator()(const Excerpt& excerpt) const {
    const Content kept =
        is_file(excerpt.file) ? Content::of_file(excerpt.file) : Content(excerpt.text);
    const std::uint64_t size = std::max(excerpt.size, kept.size());
    // Without a file there is no link to the rest.
    const std::uint64_t shown =
        excerpt.file.empty() ? kept.size() : std::min(kept.size(), shown_bytes);
    const bool cut = shown < size;
    Json block{{"kind", kind_of(excerpt)},
               {"name", excerpt.name},
               {"whole_size", cut ? size_text(size) : ""},
               {"link", cut ? attachments.add_text(excerpt.file) : ""}};
    if (excerpt.kind == Excerpt::Kind::output) {
      block["text"] = kept.read(kept.size() - shown, shown);
    } else {
      block["entries"] = log_rows(kept, excerpt.kind, may_hold_error(verdict), split);
    }
    return block;
  }

  Json operator()(const AudioDifference& audio) const {
    return {{"kind", "audio"},
            {"name", audio.expected_name},
            {"text", unindented(plain_text(audio))},
            {"waves", waveforms(verdict, audio, attachments)}};
  }

  Json operator()(const Heading& heading) const {
    return {{"kind", "heading"}, {"text", heading.text}};
  }

  Json operator()(const Stack& stack) const { return titled_block(plain_text(stack)); }
  Json operator()(const ProcessTree& tree) const { return titled_block(plain_text(tree)); }

  // The terminal's form of the other kinds needs nothing more.
  Json operator()(const auto& other) const {
    return {{"kind", "plain"}, {"text", unindented(plain_text(other))}};
  }

  static std::string plain_text(Difference difference) {
    return details_text({.differences = {std::move(difference)}});
  }
};

}  // namespace

Verdict with_first_errors(Verdict verdict) {
  if (may_hold_error(verdict) && !has_failed(verdict.outcome.status)) mark_first_errors(verdict);
  return verdict;
}

Json blocks_of(const Verdict& verdict, Attachments& attachments, const LogSplitter& split) {
  Json blocks = Json::array();
  for (const Difference& difference : verdict.differences) {
    // An output opens at its end, so its first error is out of sight however much of it is there.
    Page error;
    if (const auto* excerpt = std::get_if<Excerpt>(&difference))
      draw_first_error(error, *excerpt, 0);
    if (!error.pending().empty()) blocks.push_back(titled_block(error.pending()));
    blocks.push_back(std::visit(BlockMaker{verdict, attachments, split}, difference));
  }
  return blocks;
}

}  // namespace assay::html
