// The coordinator's end of the line to one worker.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "cluster/channel.hpp"
#include "cluster/conversation.hpp"

namespace assay::cluster {

// How to start the worker on a machine.
struct Launch {
  std::string node;
  Command command;
};

class NodeLost : public Error {
 public:
  using Error::Error;
};

class Node {
 public:
  // A worker that says nothing for `patience` seconds is given up.
  Node(const Launch& launch, const std::string& log, double patience, Warn warn);
  ~Node();

  const std::string& name() const { return name_; }

  // Sends a request and waits for its answer. If `stop` is requested meanwhile, so is the worker's.
  // Called from many threads. Throws NodeLost, but only once the worker's tests should be gone.
  template <typename Answer>
  Answer ask(Body request, const std::stop_token& stop = {}) {
    Body answer = exchange(std::move(request), stop);
    if (!std::holds_alternative<Answer>(answer))
      throw Error(name_ + " gave the wrong kind of answer");
    return std::get<Answer>(std::move(answer));
  }

  bool is_lost() const;

  // The worker then ends. Nothing may be asked any more.
  void dismiss();
  void abandon() { reader_.request_stop(); }

 private:
  struct Pending {
    std::condition_variable_any answered;
    std::optional<Body> answer;
  };

  Body exchange(Body request, const std::stop_token& stop);
  void send(const Message& message);
  void listen(const std::stop_token& abandoned);
  void watch_over(const std::stop_token& abandoned);
  void take(Message message);

  std::string name_;
  double patience_;
  Warn warn_;
  Conversation line_;
  std::mutex input_mutex_;

  mutable std::mutex mutex_;  // guards these
  std::uint64_t last_number_ = 0;
  std::map<std::uint64_t, Pending> pending_;
  bool in_service_ = false;  // so that its loss is news
  std::string loss_;

  std::jthread reader_;
};

}  // namespace assay::cluster
