#include "revisions/daily/smtp.hpp"

#include "build_parts.hpp"
#include "model/diagnostic.hpp"

#ifdef ASSAY_WITHOUT_SMTP

void assay::daily::send_by_smtp(const std::string& /*file*/, const MailSettings& /*settings*/) {
  throw Error(ASSAY_WITHOUT_SMTP);
}

#else

#include <curl/curl.h>
#include <fmt/format.h>

#include <array>
#include <memory>

#include "sys/command.hpp"
#include "sys/file.hpp"
#include "sys/library.hpp"

namespace assay::daily {
namespace {

std::size_t read_message(char* buffer, std::size_t size, std::size_t count, void* rest) {
  auto& text = *static_cast<std::string_view*>(rest);
  const std::size_t length = text.copy(buffer, size * count);
  text.remove_prefix(length);
  return length;
}

}  // namespace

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

}  // namespace assay::daily

#endif
