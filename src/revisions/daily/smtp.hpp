// Hands a message to an SMTP server, through libcurl.
#pragma once

#include "suite/daily_settings.hpp"

namespace assay::daily {

// In seconds, for sendmail too.
inline constexpr long mail_timeout = 120;

// `file` holds the whole message. A failure throws Error.
void send_by_smtp(const std::string& file, const MailSettings& settings);

}  // namespace assay::daily
