#include <sys/stat.h>
#include <unistd.h>

#include <set>

#include "analysis/profiles.h"
#include "profile/perf.h"
#include "results/folder_reader.h"
#include "results/profile_files.h"
#include "support/support.h"

namespace rocksbench::test {
namespace {

using testing::Contains;
using testing::ContainsRegex;
using testing::Key;

class ProfiledRun : public testing::Test {
 protected:
  Ran Run(const Args& options) const {
    return Execute(launcher_ +
                   Args{"env", "PATH=" + path_, Program("rocksbench"), "run", "--out", out_,
                        "--trials", "1", "--set", "num=50K", "--regime", regime_} +
                   options);
  }

  RunData Profiled(const Args& options) const {
    const Ran ran = Run(options + Args{"--profile"});
    EXPECT_EQ(ran.status, 0) << ran.err;
    return ReadResultFolder(out_);
  }

  // Puts a script in perf's place. It finds the real one in $perf.
  void MockPerf(const std::string& body) {
    WriteFile(dir_ / "perf", "#!/bin/bash\nperf=" + FindProgram("perf")->string() + '\n' + body);
    fs::permissions(dir_ / "perf", fs::perms::owner_all);
    path_ = dir_.path().string() + ':' + path_;
  }

  std::multiset<std::string> Extensions() const {
    std::multiset<std::string> extensions;
    for (const auto& file : fs::directory_iterator(fs::path(out_) / kProfilesFolder))
      extensions.insert(file.path().extension());
    return extensions;
  }

  TempDir dir_;
  std::string regime_ = "settled";
  Args launcher_;
  std::string out_ = dir_ / "out";
  std::string path_ = std::getenv("PATH");
  const Args short_reads_ = {"--steps",      "readrandom", "--set",
                             "duration=0.1", "--vary",     "threads=1,1"};
};

TEST_F(ProfiledRun, NamesTheCacheLookupsOfIndexAndFilterBlocks) {
  const RunData run =
      Profiled({"--steps", "readrandom", "--vary", "cache_index_and_filter_blocks=0,1"});
  ASSERT_EQ(run.profiles.size(), 2);
  EXPECT_EQ(run.measurements.size(), 2);
  for (const Profile& profile : run.profiles) {
    EXPECT_GE(profile.rooted_share, 0.95);
    EXPECT_THAT(profile.flame_svg, HasSubstr("DBImpl::GetImpl"));
    const std::string folded = FoldedText(profile);
    for (const char* unmeasured : {"DB::Open", "WarmCaches", "DBIter::Next", "MemTable::Add"})
      EXPECT_EQ(folded.find(unmeasured), std::string::npos) << unmeasured;
  }
  std::vector<std::string> costlier;
  for (const FunctionChange& change : ChangedFunctions(run.profiles[0], run.profiles[1])) {
    if (change.inclusive_ns > change.baseline_inclusive_ns) costlier.push_back(change.function);
  }
  EXPECT_THAT(costlier, Contains(ContainsRegex("Cache.*Lookup|FromCache")));
  EXPECT_THAT(run.profiles[1].differential_svg, HasSubstr("DBImpl::GetImpl"));
  EXPECT_THAT(Extensions(),
              testing::ElementsAre(".folded", ".folded", ".json", ".json", ".svg", ".svg", ".svg"));
}

TEST_F(ProfiledRun, TellsThreadsApartAndReachesTheirRoots) {
  WriteFile(
      dir_ / "study.toml",
      "steps = ['readwhilewriting']\n[[arm]]\nname = '<a & b>'\nwrite_buffer_size = '256KiB'\n"
      "value_size = 400\nduration = 0.7");
  const RunData run = Profiled({dir_ / "study.toml"});
  ASSERT_EQ(run.profiles.size(), 1);
  for (const char* role : {"reader", "writer", "flush", "compaction"})
    EXPECT_THAT(CostByRole(run.profiles[0]), Contains(Key(role)));
  EXPECT_GE(run.profiles[0].rooted_share, 0.95);
  EXPECT_THAT(run.profiles[0].flame_svg, HasSubstr("&lt;a &amp; b&gt;"));
}

TEST_F(ProfiledRun, InASteadyStateHoldsCompactionsButNotTheWritingThatMovesAReadersTree) {
  regime_ = "steady";
  const RunData run = Profiled({"--steps", "readrandom,overwrite", "--vary",
                                "write_buffer_size=1MiB", "--set", "value_size=100"});
  ASSERT_EQ(run.profiles.size(), 2);
  for (const Profile& profile : run.profiles) {
    const bool writes = profile.step == "overwrite";
    EXPECT_EQ(CostByRole(profile).contains("compaction"), writes);
    EXPECT_EQ(CostByRole(profile).contains("writer"), writes);
  }
}

// Each thread's stack lies differently across its pages, of which some are never touched.
TEST_F(ProfiledRun, ReachesTheRootsOfManyThreads) {
  const RunData run = Profiled({"--steps", "readwhilewriting", "--set", "threads=32", "--set",
                                "duration=0.3", "--vary", "seed=1"});
  EXPECT_GE(run.profiles.at(0).rooted_share, 0.95);
}

TEST_F(ProfiledRun, ResumesWithOnlyWhatIsMissing) {
  ASSERT_EQ(Run(short_reads_).status, 0);
  for (int again = 0; again < 2; ++again) {
    const RunData run = Profiled(short_reads_ + Args{"--resume", "--keep-perf-data"});
    EXPECT_EQ(run.measurements.size(), 2);
    EXPECT_EQ(std::ranges::count(run.overheads, "profile", &Overhead::activity), 1);
    ASSERT_EQ(run.profiles.size(), 2);
    EXPECT_LE(ChangedFunctions(run.profiles[0], run.profiles[1]).size(), 2);
  }
  EXPECT_EQ(Extensions().count(".data"), 2);
}

// Most virtual machines have no counters, so real perf gets software events under their names.
TEST_F(ProfiledRun, ReportsHardwareCountersForEachOperation) {
  MockPerf(R"(set -- "${@/cycles/cpu-clock/name=cycles/}"
              exec "$perf" "${@/instructions/page-faults/name=instructions/}")");
  const RunData run = Profiled({"--steps", "fillseq", "--vary", "threads=1,1"});
  ASSERT_EQ(run.profiles.size(), 2);
  for (const Profile& profile : run.profiles) {
    EXPECT_EQ(profile.event, "cycles");
    EXPECT_GT(profile.cycles_per_op, 0);
    // The memtable takes a new page for about every ten entries.
    EXPECT_GT(profile.instructions_per_op, 0);
    EXPECT_LT(profile.instructions_per_op, 1);
  }
}

TEST_F(ProfiledRun, LeavesOutTheKernelForAnOrdinaryUser) {
  if (ReadFile("/proc/sys/kernel/perf_event_paranoid") != "2\n")
    GTEST_SKIP() << "perf_event_paranoid is not 2";
  if (geteuid() == 0) launcher_ = {"setpriv", "--bounding-set=-all", "--inh-caps=-all"};
  const Ran ran = Run(short_reads_ + Args{"--profile"});
  ASSERT_EQ(ran.status, 0) << ran.err;
  EXPECT_THAT(ran.err, HasSubstr("leave out time in the kernel"));
  EXPECT_THAT(ReadProfiles(out_).at(1).flame_svg, HasSubstr("DBImpl::GetImpl"));
}

TEST_F(ProfiledRun, IsRefusedWithoutPerf) {
  path_ = dir_.path();
  const Ran ran = Run({"--profile"});
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("apt-get install linux-perf"));
  EXPECT_FALSE(fs::exists(out_));
}

TEST_F(ProfiledRun, IsRefusedWherePerfIsForbidden) {
  MockPerf("echo 'perf_event_paranoid setting is 3' >&2; exit 255");
  const Ran ran = Run({"--profile"});
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("sysctl kernel.perf_event_paranoid=1"));
  EXPECT_FALSE(fs::exists(out_));
}

TEST_F(ProfiledRun, KeepsTheTrialsWhenPerfFails) {
  MockPerf(R"([[ $* == *--pid* ]] && { echo 'out of buffers' >&2; exit 1; }; exec "$perf" "$@")");
  const Ran ran = Run(short_reads_ + Args{"--profile"});
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.err, HasSubstr("out of buffers"));
  EXPECT_THAT(ran.out, HasSubstr("readrandom"));
  EXPECT_THAT(Extensions(), testing::IsEmpty());
}

TEST(PerfControl, KeepsAUsersOwnPerfToTheMeasuredPhase) {
  const TempDir dir;
  for (const char* fifo : {"ctl", "ack"}) ASSERT_EQ(mkfifo((dir / fifo).c_str(), 0600), 0);
  const std::string fifos = dir / "ctl" + ',' + dir / "ack";
  const Args driver = {Program("rocksbench-driver"), "--db=" + dir / "db", "--num=200000"};
  ASSERT_EQ(Execute(driver + Args{"--benchmarks=fillseq"}).status, 0);
  const Ran ran =
      Execute(Args{"perf", "record", "-BN", "--no-bpf-event", "--call-graph=dwarf", "-F", "1000",
                   "--delay=-1", "--control=fifo:" + fifos, "-o", dir / "data", "--"} +
              driver +
              Args{"--benchmarks=readrandom", "--use_existing_db", "--warm_cache", "--duration=0.2",
                   "--perf_control=" + fifos});
  ASSERT_EQ(ran.status, 0) << ran.err;
  const std::string folded = FoldedText({.stacks = ReadPerfData(dir / "data").stacks});
  EXPECT_NE(folded.find("DBImpl::GetImpl"), std::string::npos);
  for (const char* unmeasured : {"RecoverLogFiles", "DBIter::Next"})
    EXPECT_EQ(folded.find(unmeasured), std::string::npos) << unmeasured;
}

}  // namespace
}  // namespace rocksbench::test
