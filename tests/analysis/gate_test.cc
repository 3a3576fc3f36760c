#include "analysis/gate.h"

#include <gmock/gmock.h>

#include <random>

#include "analysis/analysis.h"
#include "base/error.h"
#include "runs.h"

namespace rocksbench::test {
namespace {

int FailOnStatus(const RunData& run) try {
  FailOnSlower(run);
  return 0;
} catch (const Error& error) {
  return error.status();
}

RunData Unchanged() { return PairOf({100, 100, 100}, {100, 101, 99}); }

TEST(FailOn, PassesOnlyWhenItCanTell) {
  EXPECT_EQ(FailOnStatus(PairOf({100, 100, 100}, {90, 91, 90})), 3);
  EXPECT_EQ(FailOnStatus(PairOf({100, 100, 100}, {99, 99.1, 99})), 0);
  EXPECT_EQ(FailOnStatus(Unchanged()), 0);
  EXPECT_EQ(FailOnStatus(PairOf({100}, {50})), 1);
  EXPECT_EQ(FailOnStatus(PairOf({100, 100}, {})), 1);
  EXPECT_EQ(FailOnStatus(NotSteadyIn("a")), 1);
  EXPECT_EQ(FailOnStatus(NotSteadyIn("b")), 1);
}

TEST(FailOn, CannotTellWhileAnyPlannedCellLacksAnInterval) {
  RunData run = Unchanged();
  run.manifest.steps.emplace_back("overwrite");
  EXPECT_EQ(FailOnStatus(run), 1);
  AddTrials(run, "overwrite", "a", {300});
  AddTrials(run, "overwrite", "b", {100});
  EXPECT_EQ(FailOnStatus(run), 1);

  run = Unchanged();
  run.manifest.conditions = {{""}, {"threads=2"}};
  EXPECT_EQ(FailOnStatus(run), 1);
}

TEST(FailOn, CannotTellFromSomeOfTheShards) {
  RunData run = Unchanged();
  run.manifest.shards = 4;
  EXPECT_EQ(FailOnStatus(run), 1);
  run.shards_read = 4;
  EXPECT_EQ(FailOnStatus(run), 0);
}

TEST(FailOn, AsksNoWriteAmplificationOfAStepThatOnlyReads) {
  RunData run = Unchanged();
  run.manifest.metric = "w_amp";
  EXPECT_EQ(FailOnStatus(run), 1);
  for (const char* arm : {"a", "b"}) {
    AddTrials(run, "overwrite", arm, {1, 1},
              [](Measurement&, Result& r) { r.lsm = {.w_amp = 3, .keys_written = 5}; });
  }
  EXPECT_EQ(FailOnStatus(run), 0);
}

// Seven steps of six trials, so noisy that the threshold hides no false alarm.
RunData NoisySteps(std::mt19937_64& random, double ratio_in_first_step) {
  RunData run = PlanOf({"a", "b"});
  for (int step = 0; step < 7; ++step) {
    std::lognormal_distribution<double> noise(0, 0.05 + 0.02 * step);
    for (const std::string arm : {"a", "b"}) {
      std::vector<double> rates(6, step == 0 && arm == "b" ? ratio_in_first_step : 1);
      for (double& rate : rates) rate *= 1000 * noise(random);
      AddTrials(run, "step" + std::to_string(step), arm, rates);
    }
  }
  return run;
}

TEST(FailOn, FailsIdenticalArmsInOneRunOf20) {
  std::mt19937_64 random(1);
  int failed = 0;
  for (int i = 0; i < 1500; ++i) failed += FailOnStatus(NoisySteps(random, 1)) != 0 ? 1 : 0;
  EXPECT_NEAR(failed, 73, 22);  // Each interval alone would fail 243.
}

TEST(FailOn, StillFindsARealLoss) {
  std::mt19937_64 random(1);
  int found = 0;
  for (int i = 0; i < 100; ++i) found += FailOnStatus(NoisySteps(random, 0.8)) == 3 ? 1 : 0;
  EXPECT_GE(found, 95);
}

TEST(FailOn, TheReportNamesALossThatItDoesNotCount) {
  RunData run = PairOf({100, 100, 100}, {90, 93, 87});
  EXPECT_EQ(FailOnStatus(run), 3);
  EXPECT_THAT(Analyse(run).notes, testing::IsEmpty());
  for (const char* step : {"1", "2", "3", "4", "5", "6"}) {
    for (const char* arm : {"a", "b"}) AddTrials(run, step, arm, {100, 100});
  }
  EXPECT_EQ(FailOnStatus(run), 0);
  EXPECT_THAT(Analyse(run).notes.at(0), testing::HasSubstr("b in readrandom could be luck"));
}

}  // namespace
}  // namespace rocksbench::test
