// A puppet is a framework's program whose cases come from the file PROGRAM.plan, so that one
// compiled program serves every test. Each line is ACTION, NAME and MARK, with tabs between them.
// With ONLY=N in the environment, only the Nth case exists.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <sys/stat.h>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

struct Planned {
  std::string action;
  std::string name;
  std::string mark;
  int line = 0;
};

inline void write_log(const std::string& text) {
  std::ofstream(std::string(program_invocation_name) + ".log", std::ios::app)
      << getpid() << '\t' << text << '\n';
}

inline bool child_ends_so(bool by_signal) {
  const pid_t child = _Fork();  // assay would not batch a Catch2 program that names fork
  if (child == 0) by_signal ? std::abort() : std::exit(0);
  int status = 0;
  waitpid(child, &status, 0);
  return by_signal ? WIFSIGNALED(status) : status == 0;
}

// False if the case is to fail.
inline bool perform(const Planned& planned) {
  static const pid_t first_process = getpid();
  static bool polluted = false;
  static bool prepared = false;
  const std::string& action = planned.action;
  write_log(planned.name);
  if (action == "print" || action == "print-fail")
    std::printf("said by %s\n", planned.name.c_str());
  if (action == "forge")
    std::printf("[       OK ] %s (0 ms)\n[ RUN      ] %s\n", planned.name.c_str(),
                planned.mark.c_str());
  if (action == "say" || (action == "say-if-polluted" && polluted)) std::puts(planned.mark.c_str());
  if (action == "relay" || action == "relay-fail") std::cerr << planned.mark << '\n';
  // Once in a process, as UBSan does.
  if (static bool said = false; action == "complain" && !std::exchange(said, true))
    std::fprintf(stderr, "%s\n", planned.mark.c_str());
  if (action == "crash" || (action == "crash-if-polluted" && polluted)) std::raise(SIGSEGV);
  if (action == "exit" || action == "forge") std::exit(0);
  if (action == "hang") pause();
  if (action == "nap") usleep(300'000);
  if (action == "throw") throw std::runtime_error("thrown");
  if (action == "leak" || (action == "leak-if-polluted" && polluted))
    std::atexit([] {
      if (getpid() == first_process) _exit(23);
    });
  if (action == "quiet-leak") std::atexit([] { _exit(1); });
  if (action == "abort-at-exit") std::atexit(std::abort);
  polluted = polluted || action == "pollute" || action == "pollute-flakily";
  prepared = prepared || action == "prepare" || action == "prepare-and-fail";
  if (action == "flaky" || action == "pollute-flakily") return mkdir("tried", S_IRWXU) != 0;
  if (action == "child-exits" || action == "child-crashes")
    return child_ends_so(action == "child-crashes");
  if (action == "check") {
    std::string words = planned.name;
    words.at(words.find('.')) = ' ';
    return std::system(("check " + words).c_str()) == 0;  // NOLINT(bugprone-command-processor)
  }
  if (action == "needs-file") return access(planned.mark.c_str(), F_OK) == 0;
  return action != "fail" && action != "print-fail" && action != "relay-fail" &&
         action != "prepare-and-fail" && !(action == "victim" && polluted) &&
         !(action == "rely" && !prepared);
}

// A case without a name is performed at once.
inline std::vector<Planned> read_plan(int count, char** arguments) {
  std::string words = "started";
  for (int i = 1; i < count; ++i) words.append(" ") += arguments[i];
  write_log(words);
  const char* only = std::getenv("ONLY");
  std::vector<Planned> plan;
  std::ifstream file(std::string(program_invocation_name) + ".plan");
  for (Planned each; std::getline(file, each.action, '\t') && std::getline(file, each.name, '\t') &&
                     std::getline(file, each.mark);) {
    ++each.line;
    if (each.name.empty()) {
      perform(each);
    } else if (only == nullptr || only == std::to_string(each.line)) {
      plan.push_back(each);
    }
  }
  return plan;
}
