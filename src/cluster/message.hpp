// What the coordinator and a worker say to each other.
#pragma once

#include "formats/format.hpp"

namespace assay::cluster {

// Requests. Each is answered under its number, but for Stop.

// Comes first. The answer is Done.
struct Welcome {
  Host host;
  std::string folder;  // where assay was started
  std::string run_folder;
  RunOptions options;
  std::map<std::string, std::string> env;
  std::size_t slots = 0;  // 0: as many as it has cores
  // Proof of a shared file system: what a new file holds, and the inode of the project's root,
  // which is 0 if that file lies in the project.
  std::string token_file;
  std::string token;
  std::string root;
  std::uint64_t root_inode = 0;
};

// Starts a round. The answer is an Offer.
struct Prepare {
  std::vector<Test> essentials;
  std::size_t round = 1;
};

// The answer is a Report.
struct Job {
  std::vector<Test> tests;  // one, or a batch of cases; without their settings
  std::string settings;  // encoded, which both ends then do once for all the tests that share them
  bool may_run_whole = false;  // see Batch
};

// Ends the round's running tests.
struct Stop {};

// The answer is Done, once fixtures are torn down.
struct EndRound {};

// From the worker.

struct Done {};

struct Offer {
  Counts capacities;
  std::map<std::string, std::string> lacks;  // why it has none of a resource
};

struct Report {
  BatchVerdicts verdicts;
  Counts capacities;  // as they are now
};

// These three answer nothing.
struct Pulse {};

struct Warning {
  std::string text;
};

// Its last message, if it cannot go on.
struct Farewell {
  std::string reason;
};

// Change `protocol` in channel.cpp with any of these, or with the fields of the model.
using Body = std::variant<Pulse, Warning, Farewell, Done, Offer, Report, Welcome, Prepare, Job,
                          Stop, EndRound>;

struct Message {
  std::uint64_t number = 0;
  Body body;
};

std::string encode(const Message& message);

// Throws Error if it is damaged.
Message decode_message(std::string_view bytes);

}  // namespace assay::cluster
