#include "sandbox.h"

namespace rocksbench::test {
namespace {

class Recipes : public Sandbox {
 protected:
  static std::string Recipe(const std::string& name) { return SourceDir() / "scripts" / name; }

  // Stands in for rocksbench: it logs each call, and its `run` exits with `status`.
  std::string Recorder(int status) const {
    Script("recorder",
           "line=$(printf '[%s]' \"$@\"); echo \"$line\" >>calls\n"
           "[[ $1 != run ]] || exit " +
               std::to_string(status));
    return "ROCKSBENCH=" + dir_ / "recorder";
  }
  std::string Calls() const { return ReadFile(dir_ / "calls"); }
};

TEST_F(Recipes, ParallelRunsEveryShardAndMergesThem) {
  const std::string cpu = std::to_string(sched_getcpu());
  const Ran ran = Here(Args{"DB_DIR=my db", Recipe("parallel.sh"), "cpus", cpu + " " + cpu,
                            "it's out", "--trials", "3", "--vary", "mmap_read=0,1"} +
                       tiny_study_);
  ASSERT_EQ(ran.status, 0) << ran.err;
  EXPECT_THAT(ran.out, HasSubstr("mmap_read=1"));
  EXPECT_THAT(ReadFile(dir_ / "it's out/report.html"), HasSubstr("mmap_read=1"));
  const Ran merged =
      Here({"rocksbench", "report", "it's out/shard-1", "it's out/shard-2", "--format", "json"});
  EXPECT_EQ(Json::parse(merged.out)["cells"][1]["trials"], 3);
}

TEST_F(Recipes, ParallelKeepsArgumentsAndReportsFailure) {
  const Ran ran = Here({Recorder(1), Recipe("parallel.sh"), "hosts", ":", "o", "a {} $(b) '{#}"});
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.err, HasSubstr("--resume"));
  EXPECT_EQ(Calls(), "[run][a {} $(b) '{#}][--shard][1/1][--out][o/shard-1]\n");
}

TEST_F(Recipes, ASlurmTaskRunsItsShard) {
  const Args task = {Recorder(0), "SLURM_ARRAY_TASK_ID=2", "SLURM_ARRAY_TASK_COUNT=3"};
  Here(task + Args{Recipe("slurm.sbatch"), "o", "cache"});
  Here(task + Args{"SHARDS=4", "DB_DIR=my db", Recipe("slurm.sbatch"), "o"});
  EXPECT_EQ(Calls(),
            "[run][cache][--shard][2/3][--out][o/shard-2]\n"
            "[run][--shard][2/4][--out][o/shard-2][--db-dir][my db/shard-2]\n");
}

TEST_F(Recipes, TheCiGatePassesOnTheVerdict) {
  EXPECT_EQ(Here({Recorder(3), Recipe("ci-gate.sh"), "old", "new one", "cache"}).status, 3);
  EXPECT_EQ(Calls(),
            "[releases][add][baseline][--from][old]\n"
            "[releases][add][candidate][--from][new one]\n"
            "[run][cache][--release][baseline,candidate][--fail-on][slower][--format][markdown]\n");
}

}  // namespace
}  // namespace rocksbench::test
