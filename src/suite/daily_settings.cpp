#include "suite/daily_settings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "settings/readers.hpp"
#include "settings/toml_value.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

// It goes into mail headers and onto sendmail's command line.
std::string read_address(const TomlValue& value) {
  std::string address = value.string();
  const auto is_plain = [](char c) { return is_word(c) || contains("@.+-=%'", c); };
  if (address.empty() || address.starts_with('-') || !std::ranges::all_of(address, is_plain))
    value.must_be(R"(a bare address, such as "team@example.org")");
  return address;
}

std::string read_smtp_url(const TomlValue& value) {
  std::string url = lower(value.string());
  if ((!url.starts_with("smtp://") && !url.starts_with("smtps://")) || contains(url, '@'))
    value.must_be(R"("smtp://HOST:PORT" or "smtps://HOST:PORT")");
  return url;
}

// It becomes the name of a log.
std::string read_stage_name(const TomlValue& value, std::span<const DailyStage> earlier) {
  std::string name = value.string();
  const auto is_plain = [](char c) { return is_word(c) || c == '-' || c == ' '; };
  if (name.empty() || !std::ranges::all_of(name, is_plain))
    value.must_be("letters, digits, spaces and dashes");
  if (name == "export" || std::ranges::count(earlier, name, &DailyStage::name) != 0)
    value.fail(fmt::format(R"(there is already a stage called "{}")", name));
  return name;
}

DailyStage read_daily_stage(const TomlValue& table, std::span<const DailyStage> earlier) {
  static constexpr auto keys =
      std::to_array<std::string_view>({"name", "run", "tests", "needs", "timeout"});
  DailyStage stage;
  for (const TomlValue& member : table.members(keys)) {
    const std::string_view key = member.key();
    if (key == "name") stage.name = read_stage_name(member, earlier);
    if (key == "run") stage.command = read_plain_command(member);
    if (key == "tests") stage.tests = read_list<read_string>(member);
    if (key == "timeout") stage.timeout = read_seconds(member);
    if (key != "needs") continue;
    for (const TomlValue& item : member.items()) {
      const auto needed = std::ranges::find(earlier, item.string(), &DailyStage::name);
      if (needed == earlier.end()) item.must_be("the name of an earlier stage");
      stage.needs.push_back(needed - earlier.begin());
    }
  }
  if (stage.name.empty()) table.fail(R"(a stage needs a "name")");
  if (stage.command.empty() != stage.tests.has_value())
    table.fail(fmt::format(R"(the stage "{}" needs either "run" or "tests")", stage.name));
  return stage;
}

}  // namespace

DailySettings read_daily(const TomlValue& table, const std::string& root) {
  static constexpr auto keys = std::to_array<std::string_view>(
      {"name", "source", "vcs", "branch", "bisect", "export-timeout", "keep-logs", "stage", "to",
       "from", "smtp", "tls", "ca-file", "user", "password-env", "sendmail"});
  DailySettings daily{.name = std::string(file_name(root))};
  MailSettings& mail = daily.mail;
  for (const TomlValue& member : table.members(keys)) {
    const std::string_view key = member.key();
    if (key == "name") daily.name = member.string();
    if (key == "source") daily.source = member.string();
    if (key == "vcs") daily.subversion = read_choice(member, "git", "svn");
    if (key == "branch") daily.branch = member.string();
    if (key == "bisect") daily.bisect = member.boolean();
    if (key == "export-timeout") daily.export_timeout = read_seconds(member);
    if (key == "keep-logs") daily.kept_logs = read_count(member);
    if (key == "to") mail.to = read_list<read_address>(member);
    if (key == "from") mail.from = read_address(member);
    if (key == "smtp") mail.smtp = read_smtp_url(member);
    if (key == "tls") mail.tls = member.boolean();
    if (key == "ca-file") mail.ca_file = absolute_path(member.string(), root);
    if (key == "user") mail.user = member.string();
    if (key == "password-env") mail.password_env = member.string();
    if (key == "sendmail") mail.sendmail = read_list<read_string>(member);
    if (key != "stage") continue;
    for (const TomlValue& item : member.items())
      daily.stages.push_back(read_daily_stage(item, daily.stages));
  }
  if (daily.stages.empty()) table.fail("[daily] needs a [[daily.stage]]");
  if (mail.sendmail.empty()) table.fail(R"("sendmail" names no program)");
  if (!mail.tls && !mail.user.empty())
    table.fail("with tls = false, the password would be sent in the clear");
  if (mail.from.empty() && !mail.to.empty()) mail.from = mail.to.front();
  return daily;
}

}  // namespace assay
