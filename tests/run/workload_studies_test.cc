#include "run_fixture.h"

namespace rocksbench::test {
namespace {

class WorkloadStudy : public RunTest {
 protected:
  // One trial's results, in the order of the steps.
  std::vector<Result> Results(const std::string& words) const {
    Measure(words + " --trials 1 --set duration=0.02 --set warmup=0.001");
    std::vector<Result> results;
    for (const Measurement& measurement : Stored().measurements) {
      results.push_back(measurement.result.value());
      EXPECT_TRUE(results.back().valid) << measurement.step;
    }
    return results;
  }
};

TEST_F(WorkloadStudy, InsertHandsEachStepsTablesToTheNext) {
  const std::vector<Result> results = Results("insert --set num=2000 --set threads=2");
  ASSERT_EQ(results.size(), 10);
  EXPECT_EQ(results[1].ops, 2000 + 2 * 100);
  EXPECT_EQ(results[2].ops, 640);
  EXPECT_EQ(results[3].ops, 160);
  EXPECT_NEAR(*results[9].writer->target_ops_per_sec, 2000, 1e-6);
}

TEST_F(WorkloadStudy, AQueryStepAloneGetsItsTablesLoaded) {
  EXPECT_EQ(Results("insert --steps qr500 --set num=2000 --set threads=2").size(), 1);
}

TEST_F(WorkloadStudy, SnapshotHasOneArmWithoutASnapshot) {
  const std::vector<Result> results = Results("snapshot --set num=2000");
  ASSERT_EQ(results.size(), 4);
  const auto snapshots = [](const Result& result) { return result.counters.at("snapshots"); };
  EXPECT_EQ(std::ranges::count(results, 0, snapshots), 1);
}

TEST_F(WorkloadStudy, OltpRunsEachStepAtThreeSizes) {
  const std::string sizes = "--set small_rows=100 --set medium_rows=200 --set large_rows=300";
  EXPECT_EQ(Results("oltp --set threads=2 " + sizes).size(), 6 * 3);
}

TEST_F(WorkloadStudy, YcsbRunsItsSixMixes) {
  const std::vector<Result> results = Results("ycsb --set num=2000");
  ASSERT_EQ(results.size(), 6);
  const auto scans = [](const Result& result) { return result.operations.contains("scan"); };
  EXPECT_EQ(std::ranges::count_if(results, scans), 1);
}

}  // namespace
}  // namespace rocksbench::test
