#include "sys/cgroup.hpp"

#include "support.hpp"
#include "sys/file.hpp"

namespace assay {
namespace {

class Cgroup : public testing::Test {
 protected:
  void write(const std::string& path, std::string_view text) const {
    ASSERT_TRUE(write_all(create_file(root_.path() + path).get(), text));
  }
  void place(std::string_view groups, std::string_view mounts) const {
    write("/proc/self/cgroup", groups);
    write("/proc/self/mountinfo", mounts);
  }
  std::optional<std::size_t> cores() const { return cgroup_cores(root_.path()); }

 private:
  TemporaryFolder root_;
};

TEST_F(Cgroup, NothingToReadIsNoLimit) { EXPECT_EQ(cores(), std::nullopt); }

TEST_F(Cgroup, TheLeastQuotaOnTheWayDownHoldsRoundedUp) {
  place("0::/a/b:c/d\n", "30 1 0:2 / /cg rw shared:4 - cgroup2 cgroup2 rw\n");
  write("/cg/a/b:c/d/cpu.max", "max 100000\n");
  write("/cg/other/cpu.max", "1000 100000\n");
  EXPECT_EQ(cores(), std::nullopt);
  write("/cg/a/cpu.max", "800000 100000\n");
  write("/cg/a/b:c/cpu.max", "250000 100000\n");
  EXPECT_EQ(cores(), 3);
  write("/cg/cpu.max", "1000 100000\n");
  EXPECT_EQ(cores(), 1);
}

TEST_F(Cgroup, AContainerOfVersion1SeesOnlyItsOwnPart) {
  place("5:cpuset:/x\n4:cpu,cpuacct:/docker/1/job\n0::/\n",
        "30 1 0:2 /docker/1 /set rw - cgroup cgroup rw,cpuset\n"
        "31 1 0:3 /docker/2 /theirs rw - cgroup cgroup rw,cpu,cpuacct\n"
        "32 1 0:3 /docker/1 /c\\040g rw - cgroup cgroup rw,cpu,cpuacct\n");
  for (const std::string folder : {"/set", "/theirs", "/c g", "/c g/job"}) {
    write(folder + "/cpu.cfs_period_us", "100000\n");
    write(folder + "/cpu.cfs_quota_us", folder.starts_with("/c g") ? "-1\n" : "1000\n");
  }
  EXPECT_EQ(cores(), std::nullopt);
  write("/c g/job/cpu.cfs_quota_us", "200000\n");
  EXPECT_EQ(cores(), 2);
}

TEST_F(Cgroup, NoTextGivesLessThanOneCore) {
  const std::vector<std::string> pieces{"0", "7", "99999999999999999999", " ", "\n", "max", "-"};
  EXPECT_TRUE(rc::check([&] {
    const auto lines = text_from({"0::", "/", "..", ":", "\n", "cpu", " ", " - cgroup ", "x"});
    place("0::/\n" + lines, "30 1 0:2 / /cg rw - cgroup2 cgroup2 rw\n" + lines);
    write("/cg/cpu.max", text_from(pieces) + " " + text_from(pieces));
    RC_ASSERT(cores().value_or(1) >= 1U);
  }));
}

}  // namespace
}  // namespace assay
