#include "formats/lister.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include "fleet/station.hpp"
#include "formats/errand.hpp"
#include "formats/launch.hpp"
#include "settings/core_keys.hpp"
#include "settings/target_keys.hpp"
#include "sys/content_hash.hpp"
#include "sys/file.hpp"
#include "sys/file_watch.hpp"
#include "sys/machine.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

constexpr double usual_listing_seconds = 60;
constexpr std::uint64_t longest_listing = 256 * mebibyte;

// A kept answer is a file of fields that each end in a null byte: a hash of all that follows, the
// circumstances, how many files were seen, and three fields for each of those. The rest is the
// answer.
std::string_view take_field(std::string_view& text) {
  const std::string_view field = text.substr(0, text.find('\0'));
  text.remove_prefix(std::min(field.size() + 1, text.size()));
  return field;
}

std::string head_of(const std::string& circumstances, std::span<const SeenFile> files) {
  std::string head = fmt::format("{1}{0}{2}{0}", '\0', circumstances, files.size());
  for (const SeenFile& file : files)
    head += fmt::format("{1}{0}{2}{0}{3}{0}", '\0', file.path, file.opened, file.state);
  return head;
}

std::string whole_file(const std::string& path) {
  const Content content = Content::of_file(path);
  if (content.size() > longest_listing)
    throw Error(fmt::format("its list is longer than {}", size_text(longest_listing)));
  return content.read(0, content.size());
}

std::optional<std::string> kept_answer(const std::string& path,
                                       const std::string& circumstances) try {
  std::string whole = whole_file(path);
  std::string_view text = whole;
  if (const std::string_view hash = take_field(text);
      hash != content_hash(text) || take_field(text) != circumstances)
    return std::nullopt;
  std::string_view digits = take_field(text);
  for (std::uint64_t count = consume_number(digits).value_or(0); count != 0; --count) {
    const SeenFile file{std::string(take_field(text)), take_field(text) == "true",
                        std::string(take_field(text))};
    if (file.has_changed()) return std::nullopt;
  }
  whole.erase(0, whole.size() - text.size());
  return whole;
} catch (const Error&) {
  return std::nullopt;
}

std::string circumstances_of(const std::string& program, const Command& command) {
  EnvChanges env = command.env;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    env.try_emplace(std::string(text.substr(0, text.find('='))), text);
  }
  for (const char* by_shell : {"_", "OLDPWD", "SHLVL"}) env.erase(by_shell);
  std::string text = fmt::format("{} {} {} {}", content_hash(Content::of_file(program)),
                                 is_executable(program), geteuid(), usable_cores());
  for (const auto& [name, value] : env)
    text += fmt::format("{1}{0}{2}{0}", '\0', name, value.value_or("\1"));
  return content_hash(text);
}

}  // namespace

std::string ListingReply::written_list(ListingReply& reply) {
  if (reply.ending.code != 0) reply.refuse(ending_text(reply.ending));
  if (!reply.file) reply.refuse("wrote no list");
  return std::move(*reply.file);
}

void ListingReply::refuse(std::string_view problem) const {
  const std::string_view words = last_line(trim(err).empty() ? out : err);
  throw Error(fmt::format("it {}{}{}", problem,
                          words.empty() ? "" : "; its last line was: ", clip(words, 300)));
}

std::string Lister::ask(const Test& test, const std::string& program, const Command& command,
                        const Take& take, Watch watch) const {
  const std::string place = content_hash(command_text(command) + "\n" + absolute_path(command.cwd));
  const std::string path = join(state_folder_, "listings/" + place);
  const bool keeps = !state_folder_.empty() && is_file(program) && command.input == "/dev/null" &&
                     venue_of(test) == Venue::home;
  const std::string circumstances = keeps ? circumstances_of(program, command) : "";
  if (auto answer = keeps ? kept_answer(path, circumstances) : std::nullopt)
    return std::move(*answer);

  const std::string stamp = stamp_of(program);
  const TemporaryFolder scratch;
  ListingReply reply;
  const auto start = [&] { reply = run(test, command, scratch.path()); };
  std::optional<std::vector<SeenFile>> seen;
  if (keeps && watch == Watch::files) {
    seen = files_seen_during(start, {scratch.path(), program});
  } else {
    start();
    if (keeps) seen.emplace();
  }
  if (reply.ending.kind != Ending::Kind::exited) reply.refuse(ending_text(reply.ending));
  std::string answer = take(reply);
  if (seen && stamp_of(program) == stamp) keep(path, head_of(circumstances, *seen), answer);
  return answer;
}

ListingReply Lister::run(const Test& test, Command command, const std::string& scratch) const {
  const auto fill_in = [&](std::string& text) {
    for (const std::string_view name : {folder, {"/{tmp}"}, {"/{suite_tmp}"}})
      text = replace_all(text, name, scratch);
  };
  // Such a path starts from the placeholder, which lies just below the root.
  for (std::string& word : command.argv) {
    if (word.starts_with("../") && command.cwd.starts_with("/{"))
      word = absolute_path(word, command.cwd);
  }
  std::ranges::for_each(command.argv, fill_in);
  fill_in(command.cwd);
  if (is_within(command.cwd, scratch)) make_folders(command.cwd);
  for (auto& [name, value] : command.env) {
    if (value) fill_in(*value);
  }
  command.terminal = false;
  const double timeout = core_keys.timeout.of(test);
  ListingReply reply;
  const std::string written = join(scratch, file_name(file));
  command.exchange.folders.push_back(scratch);
  command.exchange.bring_back(written);
  const Streams streams{appending_to(reply.out), appending_to(reply.err)};
  const Limits limits{.timeout = core_keys.timeout.is_set(*test.settings) && timeout > 0
                                     ? timeout
                                     : usual_listing_seconds,
                      .max_output = longest_listing,
                      .stop = stop_,
                      .ends_group = true};
  reply.ending = venue_of(test) == Venue::home
                     ? run_piped(command, streams, limits)
                     : run_elsewhere(test, std::move(command), streams, limits);
  if (is_file(written)) reply.file = whole_file(written);
  return reply;
}

Ending Lister::run_elsewhere(const Test& test, Command command, const Streams& streams,
                             const Limits& limits) const {
  Station& station = *stations_of(test, jobs_).front();
  Visit visit(station.reach(stop_, {}), {});
  const RunOptions options{.state_folder = state_folder_};
  const Ending ending = run_piped_on_target(test, {.options = &options, .visit = &visit},
                                            std::move(command), streams, limits);
  if (const auto& loss = visit.loss()) throw Error(loss->message);
  return ending;
}

void Lister::keep(const std::string& path, const std::string& head, std::string_view answer) const
    try {
  {
    const std::scoped_lock lock(making_folder_);
    make_untracked_folder(state_folder_);
  }
  const std::string fields = head + std::string(answer);
  remove_tree(path);
  // The hash shows up a file that is half written.
  write_all(create_file(path).get(), content_hash(fields) + '\0' + fields);
} catch (const Error&) {
  // The program is asked again next time.
}

}  // namespace assay
