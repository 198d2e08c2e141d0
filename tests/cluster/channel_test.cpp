#include "cluster/channel.hpp"

#include "support.hpp"

namespace assay::cluster {
namespace {

std::string two_reports(const std::string& message) {
  return greeting() + framed({7, Report{{failure(Cause::check, message)}}}) +
         framed({8, Report{{verdict_of(Status::skip)}}});
}

std::vector<Outcome> outcomes_in(std::string_view stream, std::size_t piece) {
  Inbox inbox(true);
  std::vector<Outcome> outcomes;
  for (std::size_t at = 0; at < stream.size(); at += piece) {
    inbox.add(stream.substr(at, piece));
    while (const auto message = inbox.next())
      outcomes.push_back(std::get<Report>(message->body).verdicts.at(0)->outcome);
  }
  return outcomes;
}

RC_GTEST_PROP(Channel, CarriesAnyBytesHoweverTheyArrive, (const std::string& message)) {
  const std::vector<Outcome> outcomes = outcomes_in(two_reports(message), 1 + number_below(200));
  RC_ASSERT(outcomes.size() == 2U);
  RC_ASSERT(outcomes[0].message == message && outcomes[1].status == Status::skip);
}

RC_GTEST_PROP(Channel, RefusesAStreamWithAnyOneByteChanged, ()) {
  std::string stream = two_reports("wrong");
  char& byte = stream[number_below(stream.size())];
  byte = static_cast<char>(byte ^ (1 + number_below(255)));
  RC_ASSERT(!error_from([&] { outcomes_in(stream, 1 + number_below(200)); }).empty());
}

TEST(Channel, SaysWhatCameInThePlaceOfTheGreeting) {
  const auto problem = [](const std::string& stream) {
    return error_from([&] { outcomes_in(stream, 1); });
  };
  EXPECT_THAT(problem("\n\nWelcome to lab1\n" + greeting()), HasSubstr(R"("Welcome to lab1")"));
  EXPECT_THAT(problem("worker of assay 99, protocol 1\n"), HasSubstr("it is assay 99"));
  EXPECT_THAT(problem(replace_all(greeting(), "\n", "\r\n")), HasSubstr("is a terminal"));
}

}  // namespace
}  // namespace assay::cluster
