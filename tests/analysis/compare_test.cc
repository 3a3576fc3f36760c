#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "analysis/analysis.h"
#include "analysis/cell_figures.h"
#include "runs.h"
#include "support/properties.h"

namespace rocksbench::test {
namespace {

Cell SecondCell(const RunData& run) { return Compare(run).at(0).cells.at(1); }

TEST(Statistics, TwoSamplesGetStudentsInterval) {
  const Estimate estimate = EstimateMean(std::vector{100.0, 110.0});
  EXPECT_EQ(estimate.mean, 105);
  EXPECT_NEAR(*estimate.half_width, 63.531, 0.001);  // 1.96 would give 9.8.
  EXPECT_FALSE(EstimateMean(std::vector{100.0}).half_width);
}

TEST(Statistics, MatchesPrintedTables) {
  EXPECT_NEAR(HalfWidth(std::sqrt(10), 10), 2.262, 0.001);
  EXPECT_NEAR(HalfWidth(std::sqrt(31), 31), 2.042, 0.001);
  EXPECT_NEAR(NormalLimit(0.05), 1.960, 0.001);
  EXPECT_EQ(SamplesNeeded(1, 0.5), 18);  // t(17) = 2.110 gives 0.497; t(16) = 2.120 gives 0.514.
  // F(1, 4) = 13.5, as t(4) = 3.674.
  const std::vector groups = {EstimateMean(std::vector{1.0, 2.0, 3.0}),
                              EstimateMean(std::vector{4.0, 5.0, 6.0})};
  EXPECT_NEAR(*ChanceOfEqualMeans(groups), 0.0213, 0.0001);
}

TEST(Figures, FoundIsAShareOfTheLookups) {
  const auto found_ratio = InfoOf(Figure::kFoundRatio).read;
  EXPECT_EQ(found_ratio({.ops = 100, .found = 50}), 0.5);
  EXPECT_EQ(found_ratio({.ops = 100, .found = 90, .counters = {{"lookups", 90}}}), 1);
}

TEST(Compare, TakesRatiosWithinATrial) {
  // The machine's speed doubles between trials, and the ratios are 1.10, 1.20 and 1.15.
  const Cell cell = SecondCell(PairOf({100, 200, 400}, {110, 240, 460}));
  EXPECT_NEAR(*cell.ratio, 1.14927, 1e-5);
  EXPECT_NEAR(*cell.ratio_low, 1.0315, 1e-4);
  EXPECT_NEAR(*cell.ratio_high, 1.2805, 1e-4);
  EXPECT_EQ(cell.verdict, Verdict::kFaster);
}

TEST(Compare, OneTrialIsUnresolved) {
  const Cell cell = SecondCell(PairOf({100}, {300}));
  EXPECT_DOUBLE_EQ(*cell.ratio, 3);
  EXPECT_FALSE(cell.ratio_low);
  EXPECT_EQ(cell.verdict, Verdict::kUnresolved);
}

TEST(Compare, GivesEachVerdict) {
  const auto judge = [](double ratio, double half_width, const char* metric = "ops_per_sec") {
    return Judge({5, std::log(ratio), 1, half_width}, FindMetric(metric), 0.02);
  };
  EXPECT_EQ(judge(1.03, 0.01), Verdict::kFaster);
  EXPECT_EQ(judge(0.98, 0.01), Verdict::kSlower);
  EXPECT_EQ(judge(1.015, 0.01), Verdict::kSlightlyFaster);
  EXPECT_EQ(judge(0.985, 0.01), Verdict::kSlightlySlower);
  EXPECT_EQ(judge(1.005, 0.01), Verdict::kSame);
  EXPECT_EQ(judge(1.005, 0.02), Verdict::kUnresolved);
  EXPECT_EQ(judge(1.30, 0.30), Verdict::kUnresolved);
  for (const char* metric : {"p50", "p99", "cpu", "w_amp"})
    EXPECT_EQ(judge(1.1, 0.01, metric), Verdict::kSlower);
}

TEST(Compare, PairsOnlyValidTrialsFromOneHost) {
  RunData run = PairOf({100, 100, 100, 100, 100}, {110, 110, 900, 900, 900});
  run.measurements[7].result->valid = false;
  run.measurements[8].host = "elsewhere";
  run.measurements[4].result.reset();
  const Cell cell = SecondCell(run);
  EXPECT_EQ(cell.pairs, 2);
  EXPECT_DOUBLE_EQ(*cell.ratio, 1.1);
}

TEST(Compare, SaysWhatWouldSettleACell) {
  // The logs have a mean of 0 and a deviation of 0.0488, and log(1.02) needs 26 of them.
  const Cell cell = SecondCell(PairOf({100, 100, 105}, {105, 100, 100}));
  EXPECT_EQ(cell.verdict, Verdict::kUnresolved);
  EXPECT_EQ(cell.more_trials, 23);
  EXPECT_NEAR(*cell.more_seconds, 23 * 4, 1e-6);
}

TEST(Compare, IntervalsCoverTheTruth95TimesIn100) {
  std::mt19937_64 random(1);
  std::lognormal_distribution<double> machine(0, 0.2), own(0, 0.02);
  int covered = 0;
  for (int i = 0; i < 2000; ++i) {
    std::vector<double> a, b;
    for (int trial = 0; trial < 4; ++trial) {
      const double speed = 1e5 * machine(random);
      a.push_back(speed * own(random));
      b.push_back(speed * 0.97 * own(random));
    }
    const Cell cell = SecondCell(PairOf(a, b));
    covered += cell.ratio_low < 0.97 && cell.ratio_high > 0.97 ? 1 : 0;
  }
  EXPECT_NEAR(covered, 1900, 30);
}

RC_GTEST_PROP(Compare, SwappingArmsInvertsTheInterval, ()) {
  const auto rates = rc::gen::container<std::vector<double>>(
      *rc::gen::inRange(2, 9), rc::gen::cast<double>(rc::gen::inRange(1, 1000000)));
  const std::vector<double> a = *rates, b = *rates;
  const Cell forward = SecondCell(PairOf(a, b)), back = SecondCell(PairOf(b, a));
  RC_ASSERT(std::abs(*forward.ratio * *back.ratio - 1) < 1e-9);
  RC_ASSERT(std::abs(*forward.ratio_low * *back.ratio_high - 1) < 1e-9);
}

TEST(Compare, PairsOnlyWithinOneAttempt) {
  RunData run = PairOf({100, 100, 100}, {110, 110, 900});
  run.measurements.back().attempt = "later";
  EXPECT_EQ(SecondCell(run).pairs, 2);
}

TEST(Metrics, JudgeTailLatencySpaceAndMemory) {
  RunData run = PairOf({1, 1}, {1, 1}, [](Measurement& m, Result& r) {
    const int64_t times = m.arm == "a" ? 1 : 2;
    r.latency_ns.p999 = 100 * times * times;
    r.lsm = {.size_bytes = 100, .blob_size_bytes = 100 * times};
    r.process = {.peak_rss_bytes = 1000 / times};
  });
  for (const auto& [metric, ratio, verdict] :
       {std::tuple("p999", 4.0, Verdict::kSlower), std::tuple("space", 1.5, Verdict::kSlower),
        std::tuple("memory", 0.5, Verdict::kFaster)}) {
    run.manifest.metric = metric;
    EXPECT_DOUBLE_EQ(*SecondCell(run).ratio, ratio);
    EXPECT_EQ(SecondCell(run).verdict, verdict);
  }
}

TEST(Metrics, StallIsJudgedEvenWhereAnArmHasNone) {
  const auto judged = [](double baseline, double arm, int64_t writes = 1) {
    RunData run = PairOf({1, 1}, {1, 1}, [&](Measurement& m, Result& r) {
      r.lsm = {.keys_written = writes, .stall_seconds = m.arm == "a" ? baseline : arm};
    });
    run.manifest.metric = "stall";
    return SecondCell(run);
  };
  EXPECT_DOUBLE_EQ(*judged(0, 0.25).ratio, 0.75);
  EXPECT_EQ(judged(0, 0.25).verdict, Verdict::kSlower);
  EXPECT_EQ(judged(0.25, 0).verdict, Verdict::kFaster);
  EXPECT_EQ(judged(0, 1).verdict, Verdict::kSlower);
  EXPECT_EQ(judged(0, 0).verdict, Verdict::kSame);
  EXPECT_FALSE(judged(0, 0, /*writes=*/0).verdict);
}

TEST(Steady, EvidenceIsSummedOverTheTrials) {
  const Cell cell = SecondCell(PairOf({100, 100}, {90, 90}, [](Measurement& m, Result& r) {
    m.regime = Regime::kSteady;
    r.steady = {.reached = true, .turnovers = 2.0 + m.trial, .flushes = 5, .compactions = 2};
  }));
  EXPECT_EQ(cell.regime, Regime::kSteady);
  EXPECT_EQ(cell.steady, true);
  EXPECT_EQ(cell.verdict, Verdict::kSlower);
  EXPECT_EQ(cell.evidence->turnovers, 3);
  EXPECT_EQ(cell.evidence->flushes, 10);
  EXPECT_EQ(cell.evidence->compactions, 4);
  EXPECT_EQ(SecondCell(PairOf({100}, {90})).steady, std::nullopt);
}

TEST(Steady, EitherArmsLackOfItWithholdsTheVerdict) {
  for (const std::string arm : {"a", "b"}) {
    const Analysis analysis = Analyse(NotSteadyIn(arm));
    const Cell& cell = analysis.comparisons[0].cells[1];
    EXPECT_EQ(cell.verdict, Verdict::kUnresolved);
    EXPECT_FALSE(cell.more_trials);
    EXPECT_EQ(analysis.warnings.at(0),
              (Warning{"not-steady",
                       "No steady state was reached in readrandom with " + arm +
                           ", so there is no verdict: ageing ran out of time. Still trending: "
                           "debt. It would take about 90.0 s for each arm.",
                       "Allow more time."}));
  }
}

TEST(Resolution, FollowsTheTwinsSpread) {
  RunData run = PlanOf({"baseline", "twin", "slowed"});
  AddTrials(run, "readrandom", "baseline", {100, 100, 101});
  AddTrials(run, "readrandom", "twin", {101, 100, 100});
  AddTrials(run, "readrandom", "slowed", {50, 99, 150});
  const Resolution minute = Analyse(run).resolution.at(1);
  EXPECT_EQ(minute.seconds, 60);
  EXPECT_EQ(minute.trials, 15);
  EXPECT_NEAR(*minute.half_width, 2.145 * std::log(1.01) / std::sqrt(15), 5e-5);
  EXPECT_NEAR(*minute.detectable, (2.145 + 1.345) * std::log(1.01) / std::sqrt(15), 5e-5);
}

}  // namespace
}  // namespace rocksbench::test
