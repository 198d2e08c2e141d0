#include "revisions/daily/daily.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/file.h>
#include <unistd.h>

#include "report/report_file.hpp"
#include "report/result_view.hpp"
#include "revisions/daily/source.hpp"
#include "revisions/daily/stages.hpp"
#include "revisions/logged_command.hpp"
#include "store/history.hpp"
#include "store/schema.hpp"
#include "store/state_folder.hpp"
#include "sys/clock.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"
#include "sys/supervisor.hpp"
#include "vcs/checkout.hpp"
#include "vcs/clone.hpp"

namespace assay::daily {
namespace {

constexpr int mail_not_sent = 3;

Fd take_turn(const std::string& folder) {
  Fd lock = create_file(join(folder, "lock"));
  if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0)
    throw Error(fmt::format("another daily run is still going in {}", shown_path(folder)));
  return lock;
}

// Also removes the oldest, so that `kept` are left.
std::string new_log_folder(const std::string& logs, std::int64_t started, std::size_t kept) {
  make_folders(logs);
  const std::vector<FolderEntry> old = list_folder(logs);
  for (std::size_t i = 0; i + kept <= old.size(); ++i) remove_tree(join(logs, old[i].name));
  std::string folder = join(logs, local_time(started, "%F_%H%M%S"));
  while (exists(folder)) folder += '+';
  make_folders(folder);
  return folder;
}

StageResult export_copy(const Repository& source, const std::string& copy, const Limits& limits,
                        Night& night) try {
  const double start = run_time();
  const std::string revision = latest_revision(source, limits.timeout);
  auto failure = run_logged(export_command(source, revision, copy),
                            join(night.log_folder, "export.log"), limits);
  if (!failure && !source.subversion && exists(join(copy, ".gitmodules"))) {
    failure = run_logged(prepare_submodules(source.address, copy),
                         join(night.log_folder, "export.submodules.log"), limits);
  }
  if (failure) return {"export", Status::fail, failure->reason, run_time() - start, failure->log};
  night.revision.name = source.subversion ? revision : commit_called(copy, "HEAD");
  return {"export", Status::pass, "", run_time() - start};
} catch (const Error& error) {
  if (limits.stop.stop_requested()) throw;
  return {"export", Status::fail, error.what()};
}

void remember(const std::string& state_folder, Night& night) try {
  open_history(state_folder);
  History history(state_folder);
  night.last_good.name = history.last_good_daily();
  night.runs = history.runs();
  history.add_daily(night.started, night.revision.name, night.passed());
} catch (const Error& error) {
  warn(error.what());
}

// The source as a mail may show it.
std::string without_login(std::string address) {
  const std::size_t host = address.find("://");
  const std::size_t at = address.rfind('@', address.find('/', host + 3));
  return host == std::string::npos || at == std::string::npos
             ? address
             : address.erase(host + 3, at - host - 2);
}

// False if the mail could not be sent.
bool deliver(const Night& night, const MailSettings& settings, bool dry_run) {
  const Mail mail = mail_about(night);
  const std::string text = fmt::format("Subject: {}\n\n{}", mail.subject, mail.body);
  const std::string file = join(night.log_folder, "mail.eml");
  if (dry_run || settings.to.empty())
    write_report("-", settings.to.empty() ? text
                                          : fmt::format("From: {}\nTo: {}\n{}", settings.from,
                                                        fmt::join(settings.to, ", "), text));
  try {
    write_report(join(night.log_folder, "report.txt"), text);
    if (dry_run || settings.to.empty()) return true;
    write_report(file, encoded(mail, settings, unix_time()));
    send(file, settings);
    return true;
  } catch (const Error& error) {
    Page errors(STDERR_FILENO);
    draw_error(errors, {.message = fmt::format("the mail was not sent: {}; the report is in {}",
                                               error.what(), shown_path(night.log_folder))});
    return false;
  }
}

}  // namespace

int run(const Project& project, const std::string& state_folder, bool dry_run) {
  if (!project.daily) throw Error("assay.toml has no [daily] table");
  const DailySettings& settings = *project.daily;
  const Repository source = source_of(settings, project.root);
  if (settings.bisect && source.subversion) throw Error(R"([daily]: "bisect" needs git)");
  make_untracked_folder(state_folder);
  const std::string own_folder = join(state_folder, "daily");
  const Fd lock = take_turn(own_folder);

  const Supervisor supervisor(Supervisor::Leftovers::end);
  const TemporaryFolder scratch;
  const std::string copy = join(scratch.path(), "copy");
  const Workplace place{settings, source.folder,
                        dry_run ? join(scratch.path(), "state") : own_folder,
                        supervisor.stop_token()};
  make_folders(place.state_folder);
  if (const auto history = Content::if_present(history_file(own_folder)); history && dry_run)
    history->save_as(history_file(place.state_folder));

  Night night{settings.name, unix_time(), without_login(source.address)};
  night.log_folder = new_log_folder(join(own_folder, "logs"), night.started, settings.kept_logs);
  try {
    night.stages.push_back(
        export_copy(source, copy, {.timeout = settings.export_timeout, .stop = place.stop}, night));
    run_stages(place, copy, night);
    remember(place.state_folder, night);
    if (settings.bisect) bisect_night(place, copy, night);
  } catch (const Error&) {
    if (supervisor.interruption() == 0) throw;
    return exit_code_after(supervisor.interruption());
  }
  if (!deliver(night, settings.mail, dry_run)) return mail_not_sent;
  return night.passed() ? 0 : 1;
}

}  // namespace assay::daily
