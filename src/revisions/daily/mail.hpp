// A plain-text mail, and the two ways to send it.
#pragma once

#include "suite/daily_settings.hpp"

namespace assay::daily {

// Both are UTF-8.
struct Mail {
  std::string subject;
  std::string body;
};

// As it travels: 7-bit, in short lines that end in LF. No text can add a header.
std::string encoded(const Mail& mail, const MailSettings& settings, std::int64_t unix_time);

// Sends the encoded mail in this file. Throws Error.
void send(const std::string& file, const MailSettings& settings);

}  // namespace assay::daily
