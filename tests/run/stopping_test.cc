#include <cmath>

#include "analysis/statistics.h"
#include "policy/tally.h"
#include "support/support.h"

namespace rocksbench {
namespace {

struct Simulated {
  std::vector<std::vector<double>> log_ratios;  // By case.
  double seconds = 0;
};

// Two arms whose true ratio is `ratio`. Each case has its own noise, and a trial takes 2 s.
Simulated Simulate(const Effort& effort, const std::vector<double>& noises, double ratio,
                   std::mt19937_64& random) {
  const Plan plan{.manifest = {.arms = {{"a"}, {"b"}}}, .effort = effort};
  std::vector<Tally> tallies(noises.size(), Tally(plan.manifest, 2));
  Simulated run{std::vector<std::vector<double>>(noises.size())};
  while (const std::optional<size_t> next = NextCase(tallies, plan, run.seconds)) {
    const double log_ratio = std::normal_distribution(std::log(ratio), noises[*next])(random);
    const int64_t trial = tallies[*next].NextNumber();
    tallies[*next].AddTrial(
        trial, {{.arm = "a", .trial = trial, .wall_seconds = 1, .result = Result{.ops_per_sec = 1}},
                {.arm = "b",
                 .trial = trial,
                 .wall_seconds = 1,
                 .result = Result{.ops_per_sec = std::exp(log_ratio)}}});
    run.log_ratios[*next].push_back(log_ratio);
    run.seconds += 2;
  }
  return run;
}

// From noise that stops at the first chance, through the worst case, to noise that the budget ends.
TEST(Stopping, KeepsCoverageNear95Percent) {
  constexpr int kRuns = 5000;
  std::mt19937_64 random(1);
  for (const double noise : {0.005, 0.01, 0.015, 0.02, 0.03, 0.1}) {
    int covered = 0;
    for (int run = 0; run < kRuns; ++run) {
      const Estimate estimate =
          EstimateMean(Simulate({.budget_seconds = 100}, {noise}, 1, random).log_ratios[0]);
      covered += std::abs(*estimate.mean) <= *estimate.half_width;
    }
    std::printf("noise %.1f%%: coverage %.1f%%\n", 100 * noise, 100.0 * covered / kRuns);
    EXPECT_NEAR(static_cast<double>(covered) / kRuns, 0.95, 0.015) << noise;
  }
}

TEST(Stopping, DoesNotDependOnTheVerdict) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    std::mt19937_64 first(seed), second(seed);
    EXPECT_EQ(Simulate({}, {0.02}, 1, first).seconds, Simulate({}, {0.02}, 0.9, second).seconds);
  }
}

TEST(Stopping, SpendsTheBudgetOnWhatIsStillWide) {
  std::mt19937_64 random(1);
  const Simulated run = Simulate({.budget_seconds = 100}, {0.001, 0.1}, 1, random);
  EXPECT_LE(run.log_ratios[0].size(), 10);
  EXPECT_EQ(run.seconds, 100);
}

TEST(Stopping, OnlyABudgetThatWasAskedForCutsBelowThreeTrials) {
  std::mt19937_64 random(1);
  EXPECT_EQ(Simulate({.budget_seconds = 1}, {0.1}, 1, random).log_ratios[0].size(), 3);
  EXPECT_EQ(Simulate({.budget_seconds = 1, .budget_is_strict = true}, {0.1}, 1, random)
                .log_ratios[0]
                .size(),
            1);
  EXPECT_EQ(Simulate({.trials = 12, .budget_seconds = 1}, {0.0001}, 1, random).log_ratios[0].size(),
            12);
}

}  // namespace
}  // namespace rocksbench
