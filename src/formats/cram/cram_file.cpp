#include "formats/cram/cram_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/diagnostic.hpp"
#include "model/text.hpp"

namespace assay::cram {
namespace {

using Role = CramLine::Role;

CramLine line_of(std::string_view raw, std::size_t indent, bool crlf) {
  std::string_view text = raw;
  if (text.ends_with('\n')) text.remove_suffix(1);
  if (crlf && text.ends_with('\r')) text.remove_suffix(1);
  if (std::min(text.find_first_not_of(' '), text.size()) < indent) return {Role::prose, raw, text};
  text.remove_prefix(indent);
  const Role role = consume(text, "$ ")   ? Role::command
                    : consume(text, "> ") ? Role::continuation
                                          : Role::output;
  return {role, raw, text};
}

// Why a line that is no command was surely meant as one; empty if it may not have been.
std::string slip_in(const CramLine& line, const CramFile& file) {
  const std::string_view lead = line.raw.substr(0, indent_of(line.raw));
  const std::string_view rest = line.raw.substr(lead.size());
  const std::string wanted = count_of(file.indent, "space");
  if (line.role == Role::prose && contains(lead, '\t') && rest.starts_with("$ "))
    return fmt::format("this command is indented with a tab, and would not run; use {}", wanted);
  if (!file.commands.empty()) return {};
  if (contains(line.raw, '\0')) return "it has a NUL byte; save the transcript as UTF-8";
  if (contains(chomp(line.raw), "\r "))
    return "it has a bare CR; save the transcript with LF or CRLF line ends";
  if (!rest.starts_with("$ ")) return {};
  return fmt::format("this command is indented by {}, and would not run; use {}{}",
                     count_of(lead.size(), "space"), wanted,
                     lead.empty() ? "" : fmt::format(", or set cram-indent = {}", lead.size()));
}

}  // namespace

bool looks_like_command(std::string_view line) {
  return indent_of(line) != 0 && trim_left(line).starts_with("$ ");
}

CramFile parse_cram_file(std::string_view text, std::size_t indent, const std::string& name) {
  const std::string_view body = without_bom(text);
  const std::vector<std::string_view> lines = split_lines(body);
  // Elsewhere a CR may be part of what a command prints or reads.
  const bool crlf = std::ranges::any_of(lines,
                                        [&](std::string_view raw) {
                                          return raw.ends_with("\r\n") &&
                                                 line_of(raw, indent, false).role == Role::command;
                                        }) ||
                    (!lines.empty() && lines.front().ends_with("\r\n"));
  CramFile file{text.substr(0, text.size() - body.size()), crlf ? "\r\n" : "\n", indent};
  for (const std::string_view raw : lines) {
    const CramLine& line = file.lines.emplace_back(line_of(raw, indent, crlf));
    if (line.role == Role::command) file.commands.push_back(file.lines.size() - 1);
  }
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (std::string slip = slip_in(file.lines[i], file); !slip.empty())
      throw Error(name, i + 1, lines[i], std::move(slip));
  }
  return file;
}

// It has the same lines as cram's, since the shell's messages give their numbers.
std::string script_of(const CramFile& file, std::string_view salt) {
  std::string script;
  std::size_t next = 0;
  const auto add_marker = [&] { script += fmt::format("echo {} {} $?\n", salt, next++); };
  for (const CramLine& line : file.lines) {
    if (line.role == Role::command) add_marker();
    if (line.role == Role::command || line.role == Role::continuation)
      script.append(line.text).push_back('\n');
  }
  add_marker();
  return script;
}

}  // namespace assay::cram
