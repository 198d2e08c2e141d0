#include "formats/cram/rewrite.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/cram/pairing.hpp"
#include "formats/ending.hpp"

namespace assay::cram {
namespace {

constexpr std::size_t most_pattern_notes = 5;

// A command, with the prose before it. The last passage has only the closing prose. Before the
// first there is one with neither, for what a shell prints as it starts.
struct Passage {
  std::vector<std::size_t> fixed;     // lines of prose and commands
  std::vector<std::size_t> expected;  // lines of output
  std::vector<PrintedLine> printed;
  int exit_code = 0;
  bool reached = false;
};

std::vector<Passage> passages_of(const CramFile& file) {
  std::vector<Passage> passages(file.commands.size() + 2);
  std::size_t current = 0;
  for (std::size_t i = 0; i < file.lines.size(); ++i) {
    switch (file.lines[i].role) {
      case CramLine::Role::prose: passages[current + 1].fixed.push_back(i); break;
      case CramLine::Role::command: passages[++current].fixed.push_back(i); break;
      case CramLine::Role::continuation:
        passages[std::max<std::size_t>(current, 1)].fixed.push_back(i);
        break;
      case CramLine::Role::output: passages[current].expected.push_back(i); break;
    }
  }
  return passages;
}

// A CR alone ends a line too, as it does for cram.
std::string_view take_line(std::string_view& text) {
  std::size_t end = std::min(text.find_first_of("\r\n"), text.size() - 1);
  if (text.substr(end).starts_with("\r\n")) ++end;
  const std::string_view line = text.substr(0, end + 1);
  text.remove_prefix(line.size());
  return line;
}

class Rewriter {
 public:
  Rewriter(const CramFile& file, const MatchRules& rules)
      : file_(file), pairing_(rules), passages_(passages_of(file)), started_(passages_.size() - 1) {
    passages_.front().reached = true;
  }

  // cram drops the last byte, which is a line end unless the shell left early. Transcripts rely on
  // that.
  void read(std::string_view output, std::string_view salt) {
    if (!output.empty()) output.remove_suffix(1);
    while (!output.empty()) {
      const std::string_view line = take_line(output);
      const std::size_t marker = line.find(salt);
      add_printed(line.substr(0, marker));
      if (marker != std::string_view::npos) take_marker(line.substr(marker + salt.size()));
    }
    reach(next_);
  }

  Rewrite finish() && {
    const std::size_t commands = file_.commands.size();
    result_.reached_end = started_[commands];
    const std::size_t missed = std::ranges::find(started_, false) - started_.begin();
    if (missed < commands) result_.first_missed = missed;
    result_.text = file_.mark;
    for (std::size_t i = 0; i <= commands; ++i)
      write_passage(passages_[i], i == commands ? &passages_.back() : nullptr);
    return std::move(result_);
  }

 private:
  void add_printed(std::string_view line) {
    if (line.empty()) return;
    const bool has_end = line.ends_with('\n');
    if (has_end) line.remove_suffix(1);
    passages_[current_].printed.push_back(pairing_.printed(line, has_end));
  }

  void take_marker(std::string_view rest) {
    const auto number = consume(rest, " ") ? consume_number(rest) : std::nullopt;
    const auto code = consume(rest, " ") ? consume_number(rest) : std::nullopt;
    // A command has read the script from its standard input, and printed it.
    if (!number || !code || *number >= started_.size()) {
      result_.broken = true;
      return;
    }
    if (*code != 0) {
      const std::string status = fmt::format("[{}]", *code);
      passages_[current_].printed.push_back({status, status, true});
      passages_[current_].exit_code = static_cast<int>(*code);
    }
    // It is the marker before that says which passage follows, which matters if one goes missing.
    reach(std::exchange(next_, *number + 2));
    started_[*number] = true;
    if (*number < file_.commands.size()) result_.last_started = number;
  }

  void reach(std::size_t passage) {
    if (passage <= current_ || passage >= passages_.size()) return;
    passages_[current_ = passage].reached = true;
  }

  void write_line(std::string_view line, std::string_view end = {}) {
    if (result_.text.size() > file_.mark.size() && !result_.text.ends_with('\n'))
      result_.text += result_.text.ends_with('\r') ? "\n" : file_.line_end;
    result_.text.append(line).append(end);
  }

  void write_lines(std::span<const std::size_t> lines) {
    for (const std::size_t line : lines) write_line(file_.lines[line].raw);
  }

  void write_fixed(const Passage& passage) {
    write_lines(passage.fixed);
    if (!passage.reached && !passage.fixed.empty()) result_.broken = true;
  }

  void note_losses(const Passage& passage, std::span<const std::optional<std::size_t>> partners) {
    std::vector<bool> kept(passage.expected.size());
    for (const std::optional<std::size_t>& partner : partners) {
      if (partner) kept[*partner] = true;
    }
    bool after_prose = passage.fixed.empty();
    for (std::size_t i = 0; i < kept.size() && !result_.doubtful_loss; ++i) {
      const std::size_t line = passage.expected[i];
      const std::string_view text = trim(file_.lines[line].text);
      after_prose = after_prose || file_.lines[line - 1].role == CramLine::Role::prose;
      if (!kept[i] && !text.empty() && (after_prose || text.starts_with('$') || text == ">"))
        result_.doubtful_loss = line;
    }
  }

  // What a trap prints follows the `closing` prose, and is expected among the last command's lines.
  void write_passage(Passage& passage, const Passage* closing) {
    write_fixed(passage);
    const std::size_t own = passage.printed.size();
    if (closing != nullptr)
      passage.printed.insert(passage.printed.end(), closing->printed.begin(),
                             closing->printed.end());
    if (!passage.reached) write_lines(passage.expected);
    std::vector<ExpectedLine> expected;
    for (const std::size_t line : passage.expected) {
      const std::string& problem =
          expected.emplace_back(file_.lines[line].text, file_.indent).problem();
      if (!problem.empty() && result_.notes.size() < most_pattern_notes)
        result_.notes.push_back(fmt::format("line {}: {}", line + 1, problem));
    }
    const std::vector<std::optional<std::size_t>> partners =
        pairing_.pair(expected, passage.printed);
    const auto write_printed = [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        const PrintedLine& line = passage.printed[i];
        if (partners[i]) {
          write_line(file_.lines[passage.expected[*partners[i]]].raw);
        } else {
          write_line(std::string(file_.indent, ' ') + safe_form(line.scrubbed), file_.line_end);
          if (line.is_status && is_hard_error(passage.exit_code)) result_.crashed = true;
        }
      }
    };
    if (passage.reached) note_losses(passage, partners);
    write_printed(0, own);
    if (closing != nullptr) write_fixed(*closing);
    write_printed(own, passage.printed.size());
  }

  const CramFile& file_;
  LinePairing pairing_;
  std::vector<Passage> passages_;
  std::vector<bool> started_;  // by command, and then the script's end
  std::size_t current_ = 0;    // the passage that output goes to
  std::size_t next_ = 1;
  Rewrite result_;
};

}  // namespace

Rewrite rewrite(const CramFile& file, std::string_view output, std::string_view salt,
                const MatchRules& rules) {
  Rewriter rewriter(file, rules);
  rewriter.read(output, salt);
  return std::move(rewriter).finish();
}

}  // namespace assay::cram
