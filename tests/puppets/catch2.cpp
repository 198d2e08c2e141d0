#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/interfaces/catch_interfaces_test_invoker.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include <utility>

#include "plan.hpp"

namespace {

class Puppet : public Catch::ITestInvoker {
 public:
  explicit Puppet(Planned planned) : planned_(std::move(planned)) {}

  void invoke() const override {
#ifdef SKIP
    if (planned_.action == "skip") SKIP("not today");
#endif
    CHECK(perform(planned_));
  }

 private:
  Planned planned_;
};

}  // namespace

int main(int count, char** arguments) try {
  static const std::vector<Planned> plan = read_plan(count, arguments);
  for (const Planned& each : plan) {
#ifdef SKIP
    auto puppet = Catch::Detail::make_unique<Puppet>(each);
#else
    auto* puppet = new Puppet(each);
#endif
    const Catch::AutoReg registered(std::exchange(puppet, nullptr),
                                    {"plan", static_cast<std::size_t>(each.line)}, "",
                                    {each.name, each.mark});
  }
  return Catch::Session().run(count, arguments);
} catch (const std::exception&) {
  return 1;
}
