// The [daily] table of assay.toml.
#pragma once

#include "model/settings.hpp"

namespace assay {

class TomlValue;

struct DailyStage {
  std::string name;
  CommandLine command;                            // or else:
  std::optional<std::vector<std::string>> tests;  // the arguments for `assay run`
  std::vector<std::size_t> needs;                 // earlier stages
  double timeout = 3600;
};

struct MailSettings {
  std::vector<std::string> to;
  std::string from;
  std::string smtp;  // a URL; if empty, `sendmail` is used
  bool tls = true;
  std::string ca_file;  // absolute
  std::string user;
  std::string password_env = "ASSAY_SMTP_PASSWORD";
  std::vector<std::string> sendmail{"/usr/sbin/sendmail"};
};

struct DailySettings {
  std::string name;
  std::string source;  // if empty, the repository that holds assay.toml
  std::optional<bool> subversion;
  std::string branch;
  bool bisect = false;
  double export_timeout = 3600;
  std::size_t kept_logs = 60;
  MailSettings mail;
  std::vector<DailyStage> stages;
};

DailySettings read_daily(const TomlValue& table, const std::string& root);

}  // namespace assay
