#include "policy/rate_search.h"

#include <cmath>

#include "base/error.h"
#include "support/support.h"

namespace rocksbench {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// Whether an arm's trial at a rate keeps p99 under its limit.
using Holds = std::function<bool(size_t arm, double rate)>;

constexpr double kFullSpeed = 200e3, kTrialSeconds = 6;

Capacity SearchRates(const Holds& holds, size_t arms = 1, double budget = 300,
                     Capacity earlier = {}) {
  Plan plan{.effort = {.precision = 0.05, .budget_seconds = budget},
            .cases = {{.steps = {"overwrite"}}}};
  for (size_t arm = 0; arm < arms; ++arm) {
    plan.manifest.arms.push_back({std::to_string(arm)});
    plan.cases[0].tasks.push_back({{}, plan.manifest.arms.back()});
  }
  double offered = 0;
  const auto cases_at = [&](double rate) {
    offered = rate;
    return plan.cases;
  };
  Capacity kept = earlier;
  RateSearch search(plan, {ParseLimit("p99=1ms")}, std::move(earlier), cases_at,
                    [&](const Capacity& found) { kept = found; });
  for (double seconds = 0; const auto trial = search.Next(seconds); seconds += kTrialSeconds) {
    const size_t arm = std::stoul(trial->subject->tasks[0].arm.name);
    const double rate = std::exchange(offered, 0);
    const Result result{.ops_per_sec = rate > 0 ? rate : kFullSpeed,
                        .latency_ns = {.p99 = rate > 0 && holds(arm, rate) ? 5e5 : 2e6}};
    search.Add(*trial, std::vector<Measurement>{{.wall_seconds = kTrialSeconds, .result = result}});
  }
  return kept;
}

// Not the curve that the search assumes: each trial's own capacity is log-normal.
Holds NoisyAround(const std::vector<double>& capacities, double noise, std::mt19937_64& random) {
  constexpr double kUpperQuartile = 0.6745;
  return [=, &random](size_t arm, double rate) {
    return std::log(rate / capacities[arm]) <
           noise * (kUpperQuartile + std::normal_distribution()(random));
  };
}

TEST(RateSearch, BoundsHoldTheTrueRateAndNarrowToATenthInFiveMinutes) {
  std::mt19937_64 random(1);
  constexpr int kRuns = 30;
  int covered = 0, narrow = 0;
  for (int run = 0; run < kRuns; ++run) {
    const double truth = kFullSpeed * std::exp(std::uniform_real_distribution(-2.5, 0.0)(random));
    const Capacity found = SearchRates(NoisyAround({truth}, 0.1, random));
    const RateEstimate rate = found.searches[0].capacity.value_or(RateEstimate());
    covered += rate.rate_low <= truth && truth <= rate.rate_high ? 1 : 0;
    narrow += rate.rate_high / rate.rate_low < 1.1 * 1.1 ? 1 : 0;
  }
  fmt::print("{} of {} held the truth, and {} were within 10%\n", covered, kRuns, narrow);
  EXPECT_GE(covered, 26);
  EXPECT_GE(narrow, 24);
}

TEST(RateSearch, GivesTheRatioBetweenArms) {
  std::mt19937_64 random(2);
  const Capacity found = SearchRates(NoisyAround({50e3, 100e3}, 0.03, random), 2);
  EXPECT_EQ(found.searches[0].ratio, Real());
  EXPECT_LT(found.searches[1].ratio_low, 2);
  EXPECT_GT(found.searches[1].ratio_low, 1.7);
  EXPECT_GT(found.searches[1].ratio_high, 2);
  EXPECT_LT(found.searches[1].ratio_high, 2.3);
}

TEST(RateSearch, SaysSoonThatNoRateHolds) {
  const ArmCapacity found = SearchRates([](size_t, double) { return false; }).searches[0];
  EXPECT_TRUE(found.none_holds);
  EXPECT_FALSE(found.capacity);
  EXPECT_LT(found.trials.size(), 15);
}

TEST(RateSearch, GoesOnFromWhatWasFound) {
  const Holds holds = [](size_t, double rate) { return rate < 60e3; };
  const Capacity cut = SearchRates(holds, 1, 30);
  ASSERT_EQ(cut.searches[0].trials.size(), 4);
  const ArmCapacity resumed = SearchRates(holds, 1, 300, cut).searches[0];
  EXPECT_EQ(resumed.trials.size(), SearchRates(holds).searches[0].trials.size());
  EXPECT_NEAR(resumed.capacity.value_or(RateEstimate()).rate, 60e3, 3e3);
}

TEST(RateSearch, ABacklogOrGrowingDebtBreaksAnyLimit) {
  const std::vector limits = {ParseLimit("p99=1ms"), ParseLimit("stall=0")};
  Result result{.latency_ns = {.p99 = 1e6},
                .rate = RateStats(),
                .steady = SteadyEvidence{.debt_growth = 0.1}};
  EXPECT_THAT(BrokenLimits(result, limits), IsEmpty());
  result = {.latency_ns = {.p99 = 1.1e6},
            .rate = RateStats{.sustained = false},
            .steady = SteadyEvidence{.debt_growth = 1}};
  EXPECT_THAT(BrokenLimits(result, limits), ElementsAre("p99=1ms", "rate", "debt"));
}

TEST(Limits, TakeEachMetricsOwnUnit) {
  EXPECT_DOUBLE_EQ(ParseLimit("p999=250us").bound, 250e3);
  EXPECT_DOUBLE_EQ(ParseLimit("stall=1%").bound, 0.01);
  EXPECT_DOUBLE_EQ(ParseLimit("memory=2GiB").bound, 0x1p31);
  EXPECT_TRUE(ParseLimit("space=1.25x").Holds(125, 100));
  EXPECT_FALSE(ParseLimit("space=1.25x").Holds(126, 100));
  EXPECT_FALSE(ParseLimit("ops_per_sec=10k").Holds(9999));
  for (const char* bad : {"p99", "p99=", "p99=1", "p99=-1ms", "p98=1ms", "stall=5", "p99=x"})
    EXPECT_THROW(ParseLimit(bad), InputError) << bad;
}

}  // namespace
}  // namespace rocksbench
