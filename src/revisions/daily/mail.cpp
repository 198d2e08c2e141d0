#include "revisions/daily/mail.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>

#include "revisions/daily/smtp.hpp"
#include "sys/clock.hpp"
#include "sys/process.hpp"

namespace assay::daily {
namespace {

bool is_visible(char c) { return c > ' ' && c <= '~'; }

std::string as_hex(char c) { return fmt::format("={:02X}", static_cast<unsigned char>(c)); }

// RFC 2045's quoted-printable.
std::string body_text(std::string_view body) {
  constexpr std::size_t longest = 75;
  std::string text;
  for (std::string_view line : split_lines(body)) {
    if (line.ends_with('\n')) line.remove_suffix(1);
    std::size_t used = 0;
    for (const char& c : line) {
      const bool plain = c == ' ' ? &c != &line.back() : is_visible(c) && c != '=';
      const std::string piece = plain ? std::string(1, c) : as_hex(c);
      if (used + piece.size() > longest) {
        text += "=\n";
        used = 0;
      }
      text += piece;
      used += piece.size();
    }
    text += '\n';
  }
  return text;
}

// RFC 2047's encoded words, each of whole characters.
std::string header_text(std::string_view value) {
  constexpr std::size_t longest_plain = 900;
  constexpr std::size_t full_word = 40;
  if (value.size() < longest_plain && !contains(value, "=?") &&
      std::ranges::all_of(value, [](char c) { return c == ' ' || is_visible(c); })) {
    return std::string(value);
  }
  std::vector<std::string> words(1);
  for (const char c : value) {
    if (words.back().size() >= full_word && !is_utf8_continuation(c)) words.emplace_back();
    words.back() += is_letter(c) || is_digit(c) ? std::string(1, c) : as_hex(c);
  }
  return fmt::format("=?UTF-8?Q?{}?=", fmt::join(words, "?=\n =?UTF-8?Q?"));
}

}  // namespace

std::string encoded(const Mail& mail, const MailSettings& settings, std::int64_t unix_time) {
  return fmt::format(
      "From: {}\nTo: {}\nSubject: {}\nDate: {}\nMessage-ID: <{}.{}.assay@{}>\n"
      "Auto-Submitted: auto-generated\nMIME-Version: 1.0\nContent-Type: text/plain; charset=UTF-8\n"
      "Content-Transfer-Encoding: quoted-printable\n\n{}",
      settings.from, fmt::join(settings.to, ",\n "), header_text(mail.subject),
      local_time(unix_time, "%a, %d %b %Y %T %z"), unix_time, getpid(),
      settings.from.substr(settings.from.rfind('@') + 1), body_text(mail.body));
}

void send(const std::string& file, const MailSettings& settings) {
  if (!settings.smtp.empty()) return send_by_smtp(file, settings);
  Command command{.argv = settings.sendmail, .input = file};
  command.argv.insert(command.argv.end(), {"-i", "-f", settings.from});
  command.argv.insert(command.argv.end(), settings.to.begin(), settings.to.end());
  output_of(command, {.timeout = mail_timeout});
}

}  // namespace assay::daily
