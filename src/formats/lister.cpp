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
#include "sys/machine.hpp"
#include "sys/path.hpp"
#include "trace/traced_thread.hpp"

namespace assay {
namespace {

constexpr double usual_listing_seconds = 60;
constexpr std::uint64_t longest_listing = 256 * mebibyte;

// A kept answer is a file of fields that each end in a null byte: a hash of all that follows, the
// circumstances, how many files were seen, and four fields for each of those. The rest is the
// answer.
std::string_view take_field(std::string_view& text) {
  const std::string_view field = text.substr(0, text.find('\0'));
  text.remove_prefix(std::min(field.size() + 1, text.size()));
  return field;
}

std::string head_of(const std::string& circumstances, std::span<const TracedInput> inputs) {
  std::string head = fmt::format("{1}{0}{2}{0}", '\0', circumstances, inputs.size());
  for (const TracedInput& input : inputs) {
    head += fmt::format("{1}{0}{2}{0}{3}{0}{4}{0}", '\0', input.path,
                        static_cast<char>('a' + static_cast<int>(input.aspect)),
                        to_string(input.stamp), to_string(input.state.digest));
  }
  return head;
}

// Takes the fields of one input.
bool has_changed(std::string_view& text) {
  const std::string path(take_field(text));
  const std::string_view letter = take_field(text);
  const std::string_view stamp = take_field(text);
  const std::string_view state = take_field(text);
  if (letter.size() != 1) return true;
  const auto aspect = static_cast<Aspect>(letter.front() - 'a');
  const FileStatus status = status_at(path);
  if (const Digest now = stamp_for(aspect, path, status);
      now != Digest{} && to_string(now) == stamp)
    return false;
  return to_string(FileStates({}).of(aspect, path, status).digest) != state;
}

// Nothing if they are not all known.
std::optional<std::vector<TracedInput>> inputs_of(const std::function<void()>& action,
                                                  const std::string& scratch, FileStates& states) {
  std::optional<TracedThread> thread;
  try {
    thread.emplace();
  } catch (const Error&) {
    action();
    return std::nullopt;
  }
  const auto trace = std::make_shared<Trace>(TraceScope{scratch}, states);
  thread->run(trace, action);
  Footprint footprint = trace->finish();
  if (!footprint.disturbance.cause.empty()) {
    action();
    return std::nullopt;
  }
  if (!footprint.doubt.empty() || !footprint.reached.empty()) return std::nullopt;
  return std::move(footprint.inputs);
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
    if (has_changed(text)) return std::nullopt;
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
  constexpr int layout = 3;  // of a kept answer
  std::string text = fmt::format("{} {} {} {} {}", layout, real_path(program),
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
  FileStates states({});
  const TracedInput own = keeps ? states.input(Aspect::entry, real_path(program)) : TracedInput{};
  const TemporaryFolder scratch;
  ListingReply reply;
  const auto start = [&] { reply = run(test, command, scratch.path()); };
  std::optional<std::vector<TracedInput>> seen;
  if (keeps && watch == Watch::files) {
    seen = inputs_of(start, scratch.path(), states);
  } else {
    start();
    if (keeps) seen.emplace();
  }
  if (reply.ending.kind != Ending::Kind::exited) reply.refuse(ending_text(reply.ending));
  std::string answer = take(reply);
  if (!seen || stamp_of(program) != stamp) return answer;
  std::erase_if(*seen, [&](const TracedInput& input) { return input.path == own.path; });
  seen->push_back(own);
  keep(path, head_of(circumstances, *seen), answer);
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
