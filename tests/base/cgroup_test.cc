#include "os/cgroup.h"

#include "os/machine.h"
#include "support/support.h"

namespace rocksbench::test {
namespace {

class Cgroups : public testing::Test {
 protected:
  void Join(const std::string& cgroups, const std::string& mounts) const {
    WriteFile(root_ / "proc/self/cgroup", cgroups);
    WriteFile(root_ / "proc/self/mountinfo", "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n" + mounts);
  }
  void Set(const std::string& file, const std::string& value) const {
    WriteFile(root_ / ("sys/fs/cgroup/" + file), value + '\n');
  }
  CgroupLimits Limits() const { return ReadCgroupLimits(root_.path()); }

  const std::string unified_ = "30 22 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n";
  TempDir root_;
};

TEST_F(Cgroups, AJobGetsTheTightestLimitsAboveItInVersion2) {
  Join("0::/slurm/job_7/task_0\n", unified_);
  Set("slurm/memory.max", "9000000");
  Set("slurm/cpu.max", "150000 100000");
  Set("slurm/job_7/memory.max", "4000000");
  Set("slurm/job_7/cpu.max", "400000 100000");
  Set("slurm/job_7/task_0/memory.max", "max");
  Set("slurm/job_7/task_0/cpu.max", "max 100000");
  Set("slurm/job_8/memory.max", "1000");
  EXPECT_EQ(Limits().memory_bytes, 4000000);
  EXPECT_EQ(Limits().cpus, 1.5);
  Set("slurm/job_7/task_0/memory.high", "3000000");
  const Machine machine = ThisMachine(root_.path());
  EXPECT_EQ(machine.memory_bytes, 3000000);
  EXPECT_EQ(machine.cores, 1);
}

TEST_F(Cgroups, AContainerGetsThoseOfItsMountsInVersion1) {
  Join("5:cpuset:/other\n4:cpu,cpuacct:/docker/abc/app\n3:memory:/docker/abc\n0::/\n",
       "31 22 0:27 /docker/abc /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory\n"
       "32 22 0:28 /docker/abc /sys/fs/cgroup/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct\n");
  Set("memory/memory.limit_in_bytes", "2000000");
  Set("cpu,cpuacct/cpu.cfs_quota_us", "-1");
  Set("cpu,cpuacct/cpu.cfs_period_us", "100000");
  Set("cpu,cpuacct/app/cpu.cfs_quota_us", "25000");
  Set("cpu,cpuacct/app/cpu.cfs_period_us", "50000");
  EXPECT_EQ(Limits().memory_bytes, 2000000);
  EXPECT_EQ(Limits().cpus, 0.5);
  EXPECT_EQ(ThisMachine(root_.path()).cores, 1);
  Set("memory/memory.stat", "cache 5\nhierarchical_memory_limit 1500000");
  EXPECT_EQ(Limits().memory_bytes, 1500000);
}

TEST_F(Cgroups, AContainerWithItsOwnNamespaceSeesItsLimitAtTheTop) {
  EXPECT_EQ(Limits().memory_bytes, std::nullopt);
  Join("0::/\n", unified_);
  Set("memory.max", "max");
  EXPECT_EQ(Limits().memory_bytes, std::nullopt);
  EXPECT_EQ(Limits().cpus, std::nullopt);
  Set("memory.max", "7000000");
  EXPECT_EQ(Limits().memory_bytes, 7000000);
}

}  // namespace
}  // namespace rocksbench::test
