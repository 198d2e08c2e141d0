#include "sys/process.hpp"

#include <csignal>

#include <fcntl.h>
#include <filesystem>
#include <thread>
#include "support.hpp"
#include "sys/file.hpp"
#include "sys/output_file.hpp"
#include "sys/run_to_files.hpp"
#include "sys/spawn.hpp"

namespace assay {
namespace {

Command shell_command(std::string script) {
  Command command;
  command.set_script(std::move(script));
  return command;
}

Ending::Kind ending_under(std::string script, const Limits& limits) {
  return run_piped(shell_command(std::move(script)), {[](std::string_view /*bytes*/) {}}, limits)
      .kind;
}

TEST(Process, StartsOnceNoOneHasItsProgramOpenForWriting) {
  const TemporaryFolder folder;
  const std::string path = folder.path() + "/true";
  std::filesystem::copy_file("/bin/true", path);
  Fd writer(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  EXPECT_THAT(error_from([&] { output_of({{path}}); }), testing::HasSubstr("Text file busy"));
  const std::jthread closer([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    writer.close();
  });
  EXPECT_EQ(output_of({{path}}), "");
}

TEST(Process, GetsItsFolderAndEnvironmentAndKeepsItsStreamsApart) {
  Command command = shell_command("pwd; echo $A ${HOME-unset} >&2; exit 3");
  command.cwd = "/";
  command.env = {{"A", "a b"}, {"HOME", std::nullopt}};
  std::string out;
  std::string err;
  EXPECT_EQ(run_piped(command, {appending_to(out), appending_to(err)}, {}).code, 3);
  EXPECT_EQ(out, "/\n");
  EXPECT_EQ(err, "a b unset\n");
}

TEST(Process, IsEndedAtEachLimit) {
  std::stop_source stop;
  stop.request_stop();
  EXPECT_EQ(ending_under("exec sleep 60", {.timeout = 0.05}), Ending::Kind::timed_out);
  EXPECT_EQ(ending_under("exec yes", {.max_output = 1000}), Ending::Kind::flooded);
  EXPECT_EQ(ending_under("exec sleep 60", {.stop = stop.get_token()}), Ending::Kind::stopped);
  EXPECT_EQ(ending_under("kill -USR1 $$", {}), Ending::Kind::signalled);
}

TEST(Process, ReadsAnInputOfAnySizeOrLeavesItUnread) {
  ignore_signal(SIGPIPE);
  for (const std::uint64_t size : {std::uint64_t{0}, kibibyte, 3 * mebibyte}) {
    const std::string input(size, 'x');
    std::string out;
    run_piped(shell_command("cat"), {.out = appending_to(out), .in = input}, {});
    EXPECT_EQ(out.size(), size);
    EXPECT_TRUE(
        run_piped(shell_command("true"), {.out = appending_to(out), .in = input}, {}).succeeded());
  }
}

TEST(Process, ThatCannotStartIsAnError) {
  EXPECT_THAT(error_from([] { output_of({{"no-such-program"}}); }), HasSubstr("not on PATH"));
  EXPECT_THAT(error_from([] { output_of({{"true"}, "/no/such"}); }), HasSubstr("no such folder"));
}

TEST(OutputFile, TellsWhetherTheProcessErasedSomeOfIt) {
  const Sandbox files;
  const auto loss_after = [&](const std::string& script) {
    return run_to_files(shell_command("echo a; " + script),
                        {.out = files / "out",
                         .expected_size = 4,
                         .is_appended_to = [&] { return contains(script, ">>"); }},
                        {})
        .out_loss;
  };
  EXPECT_EQ(loss_after("echo b"), "");
  EXPECT_EQ(loss_after("echo b >>/dev/stdout"), "");
  EXPECT_THAT(loss_after("echo b >/dev/stdout"), HasSubstr("may have erased"));
  EXPECT_EQ(loss_after("rm " + shell_quote(files / "out")), replaced_output);
}

}  // namespace
}  // namespace assay
