#include "workflow/daily/mail.hpp"

#include <curl/curl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <memory>

#include "sys/clock.hpp"
#include "sys/file.hpp"
#include "sys/library.hpp"
#include "sys/process.hpp"

namespace assay::daily {
namespace {

constexpr long mail_timeout = 120;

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

std::size_t read_message(char* buffer, std::size_t size, std::size_t count, void* rest) {
  auto& text = *static_cast<std::string_view*>(rest);
  const std::size_t length = text.copy(buffer, size * count);
  text.remove_prefix(length);
  return length;
}

void send_by_smtp(const std::string& file, const MailSettings& settings) {
  const Library curl("libcurl.so.4");
#define ASSAY_CURL(name) curl.function<decltype(name)>(#name)
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle(ASSAY_CURL(curl_easy_init)(),
                                                                   ASSAY_CURL(curl_easy_cleanup));
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> recipients(
      nullptr, ASSAY_CURL(curl_slist_free_all));
  for (const std::string& address : settings.to)
    recipients.reset(ASSAY_CURL(curl_slist_append)(recipients.release(), address.c_str()));
  const auto set = [&, option_setter = ASSAY_CURL(curl_easy_setopt)](CURLoption option,
                                                                     auto value) {
    if (option_setter(handle.get(), option, value) != CURLE_OK)
      throw Error("libcurl lacks an option that mail needs");
  };
  const auto perform = ASSAY_CURL(curl_easy_perform);
#undef ASSAY_CURL

  const std::string message = replace_all(read_file(file), "\n", "\r\n");
  std::string_view rest = message;
  std::array<char, CURL_ERROR_SIZE> problem{};
  set(CURLOPT_ERRORBUFFER, problem.data());
  set(CURLOPT_URL, settings.smtp.c_str());
  set(CURLOPT_USE_SSL, static_cast<long>(settings.tls ? CURLUSESSL_ALL : CURLUSESSL_NONE));
  if (!settings.ca_file.empty()) set(CURLOPT_CAINFO, settings.ca_file.c_str());
  if (!settings.user.empty()) {
    const auto password = env_value(settings.password_env.c_str());
    if (!password)
      throw Error(
          fmt::format("the variable {}, for the password, is not set", settings.password_env));
    set(CURLOPT_USERNAME, settings.user.c_str());
    set(CURLOPT_PASSWORD, password->c_str());
  }
  set(CURLOPT_MAIL_FROM, settings.from.c_str());
  set(CURLOPT_MAIL_RCPT, recipients.get());
  set(CURLOPT_READFUNCTION, read_message);
  set(CURLOPT_READDATA, &rest);
  set(CURLOPT_UPLOAD, 1L);
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_TIMEOUT, mail_timeout);
  if (const CURLcode code = perform(handle.get()); code != CURLE_OK) {
    throw Error(fmt::format(
        "{}: {}", settings.smtp,
        problem[0] != 0 ? problem.data() : fmt::format("libcurl's error {}", int{code})));
  }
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
