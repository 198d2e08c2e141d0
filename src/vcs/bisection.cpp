#include "vcs/bisection.hpp"

#include <fmt/format.h>

#include <array>
#include <set>

#include "sys/file.hpp"
#include "sys/path.hpp"
#include "sys/process.hpp"
#include "vcs/checkout.hpp"
#include "vcs/clone.hpp"

namespace assay {
namespace {

class Clone {
 public:
  explicit Clone(const Bisection& bisection) : bisection_(bisection) {
    output_of(clone_command(bisection.repository, path_, {"--quiet", "--shared", "--no-checkout"}));
  }

  std::string say(std::vector<std::string> arguments) const {
    return std::string(trim(output_of(git(path_, std::move(arguments)))));
  }

  std::vector<Commit> commits(std::vector<std::string> range) const {
    range.insert(range.begin(), {"log", "--no-show-signature", "--format=%H %s"});
    const std::string lines = say(std::move(range)) + " ";
    std::vector<Commit> found;
    for (const std::string_view line : split_words(lines, "\n")) {
      const std::size_t space = line.find(' ');
      found.push_back({std::string(line.substr(0, space)), std::string(trim(line.substr(space)))});
    }
    return found;
  }

  Finding judge(const std::string& hash) const {
    // What one revision built must not stand in for what the next fails to build.
    say({"clean", "-ffdxq"});
    say({"checkout", "--quiet", "--force", "--detach", hash});
    Finding finding = bisection_.judge(path_);
    bisection_.tell(commits({"-1", hash}).front(), finding);
    return finding;
  }

  // git also fails when only skipped commits are left, which the caller sees for itself.
  void mark(const std::string& hash, Finding::Kind kind) const {
    const Ending ending =
        run_piped(git(path_, {"bisect", name_of(kind), hash}), {[](std::string_view) {}}, {});
    if (ending.kind != Ending::Kind::exited || (ending.code != 0 && ending.code != 2))
      throw Error("git bisect " + ending_text(ending));
  }

 private:
  const Bisection& bisection_;
  TemporaryFolder folder_;
  std::string path_ = join(folder_.path(), "clone");
};

}  // namespace

const char* name_of(Finding::Kind kind) {
  constexpr std::array names{"good", "bad", "skip"};
  return names.at(static_cast<std::size_t>(kind));
}

std::vector<Commit> first_bad_commits(const Bisection& bisection) {
  const Clone clone(bisection);
  const std::string& bad = bisection.bad;
  // After a rebase, the good commit is no ancestor.
  const std::string good = clone.say({"merge-base", bisection.good, bad});
  if (const Finding finding = clone.judge(bad); finding.kind != Finding::Kind::bad) {
    throw Error(fmt::format("in a clean copy of {}, {}", to_string(Revision{bad}),
                            finding.kind == Finding::Kind::good
                                ? "the test passes: the cause is in no commit, or the test is flaky"
                                : finding.reason));
  }
  if (good == bad)
    throw Error(fmt::format("{} is not older than {}", to_string(Revision{bisection.good}),
                            to_string(Revision{bad})));
  if (const Finding finding = clone.judge(good); finding.kind != Finding::Kind::good)
    throw Error(
        fmt::format("{} is not good either: {}", to_string(Revision{good}), finding.reason));

  clone.say({"bisect", "start", "--no-checkout", bad, good, "--"});
  for (std::set<std::string> judged{bad};;) {
    std::vector<Commit> suspects =
        clone.commits({"refs/bisect/bad", "--not", "--glob=refs/bisect/good-*"});
    if (suspects.size() == 1) return suspects;
    const std::string next = clone.say({"rev-parse", "BISECT_HEAD"});
    if (!judged.insert(next).second) return suspects;
    clone.mark(next, clone.judge(next).kind);
  }
}

}  // namespace assay
