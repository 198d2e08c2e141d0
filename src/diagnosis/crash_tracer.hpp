// Runs a command under ptrace, to see where it or any of its children crashes.
//
// The tracer is a second assay between the test and the first. As the ancestor of all that it
// traces it needs no rights, and its waiting cannot take another test's exit code.
#pragma once

#include <span>

#include "model/difference.hpp"
#include "sys/command.hpp"

namespace assay {

// The first argument of an assay that is to be the tracer.
inline constexpr std::string_view tracer_flag = "--crash-tracer";

// The tracer adds what it finds to the file `findings`. It ends all that the command started once
// that has ended, or has had `seconds`. In that case it dies of SIGALRM.
Command under_tracer(Command command, const std::string& findings, double seconds);

// The stack of each crash, or one without frames whose remark says what kept the tracer from its
// work. They are not yet shortened.
std::vector<Stack> traced_crashes(const std::string& findings);

// The tracer's main(), for the arguments after the flag.
int run_tracer(std::span<const std::string> arguments);

// One that a program gets for a fault of its own.
bool is_crash_signal(int signal);

}  // namespace assay
