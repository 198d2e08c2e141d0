#include <gtest/gtest.h>

#include "plan.hpp"

namespace {

class Puppet : public testing::Test {
 public:
  explicit Puppet(Planned planned) : planned_(std::move(planned)) {}

  static void SetUpTestSuite() {
    if (suite_name() == "CrashingSetUp") std::abort();
    ASSERT_NE(suite_name(), "BadSetUp");
  }
  static void TearDownTestSuite() { ASSERT_NE(suite_name(), "BadTearDown"); }

 private:
  static std::string suite_name() {
    return testing::UnitTest::GetInstance()->current_test_suite()->name();
  }

  void TestBody() override {
    if (planned_.action == "skip") GTEST_SKIP() << "not today";
    EXPECT_TRUE(perform(planned_));
  }

  Planned planned_;
};

class World : public testing::Environment {
 public:
  void SetUp() override {
    const std::string world = std::getenv("WORLD") != nullptr ? std::getenv("WORLD") : "";
    if (world == "absent") GTEST_SKIP();
    ASSERT_NE(world, "broken");
  }
};

}  // namespace

int main(int count, char** arguments) try {
  const std::vector<Planned> plan = read_plan(count, arguments);
  testing::InitGoogleTest(&count, arguments);
  testing::AddGlobalTestEnvironment(new World);
  if (std::getenv("SILENT") != nullptr) {
    testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
    delete listeners.Release(listeners.default_result_printer());
  }
  for (const Planned& each : plan) {
    const std::size_t dot = each.name.find('.');
    testing::RegisterTest(each.name.substr(0, dot).c_str(), each.name.substr(dot + 1).c_str(),
                          nullptr, nullptr, "plan", each.line, [each] { return new Puppet(each); });
  }
  return RUN_ALL_TESTS();
} catch (const std::exception&) {
  return 1;
}
