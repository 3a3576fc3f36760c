#include "policy/rounds.h"

#include <cmath>

#include "support/support.h"

namespace rocksbench {
namespace {

using testing::ElementsAre;

Plan PlanOf(const Effort& effort, size_t cases, const std::vector<std::string>& arms = {"a", "b"}) {
  Plan plan{.effort = effort};
  for (size_t i = 0; i < cases; ++i) {
    Case& subject = plan.cases.emplace_back(Case{.steps = {std::to_string(i)}});
    for (const std::string& arm : arms)
      subject.tasks.push_back({{.assessment = {.seconds = 0.9}}, {arm}});
  }
  return plan;
}

// Gives an arm's result in a case; empty for a failure. Each takes a second.
using World = std::function<std::optional<Result>(size_t subject, size_t arm, int64_t trial)>;

// Returns each case's number of trials.
std::vector<int64_t> Simulate(const Plan& plan, const World& world,
                              const std::vector<Measurement>& earlier = {}) {
  Rounds policy(plan, earlier, 1);
  std::vector<int64_t> trials(plan.cases.size());
  double seconds = 0;
  while (const std::optional<TrialRequest> trial = policy.Next(seconds)) {
    const size_t subject = trial->subject - plan.cases.data();
    std::vector<Measurement> measurements;
    measurements.reserve(trial->tasks.size());
    for (const size_t arm : trial->tasks) {
      measurements.push_back({.step = trial->subject->steps[0],
                              .arm = trial->subject->tasks[arm].arm.name,
                              .wall_seconds = 1,
                              .result = world(subject, arm, trial->number)});
    }
    policy.Add(*trial, measurements);
    seconds += measurements.size();
    ++trials[subject];
  }
  return trials;
}

// Each case's log ratios, where the truth is `ratio`.
std::vector<std::vector<double>> Noisy(const Effort& effort, const std::vector<double>& noises,
                                       std::mt19937_64& random, double ratio = 1) {
  std::vector<std::vector<double>> logs(noises.size());
  Simulate(PlanOf(effort, noises.size()), [&](size_t subject, size_t arm, int64_t /*trial*/) {
    if (arm == 0) return Result{.ops_per_sec = 1};
    logs[subject].push_back(std::normal_distribution(std::log(ratio), noises[subject])(random));
    return Result{.ops_per_sec = std::exp(logs[subject].back())};
  });
  return logs;
}

struct Coverage {
  int64_t covered = 0, intervals = 0;

  void Add(const std::vector<double>& logs) {
    const Estimate estimate = EstimateMean(logs);
    covered += std::abs(*estimate.mean) <= *estimate.half_width ? 1 : 0;
    ++intervals;
  }
  double share() const { return static_cast<double>(covered) / intervals; }
  double error() const { return std::sqrt(0.95 * 0.05 / intervals); }
};

// Seven steps whose noise lies anywhere from a fifth of the precision to ten times it.
// ROCKSBENCH_TEST_RUNS sets how many runs.
void ExpectCoverageAtEachCount(const std::function<double(std::mt19937_64&)>& budget) {
  const char* wanted = std::getenv("ROCKSBENCH_TEST_RUNS");
  std::mt19937_64 random(1);
  std::map<size_t, Coverage> by_count;
  Coverage all;
  for (int run = 0; run < (wanted != nullptr ? std::stoi(wanted) : 10000); ++run) {
    std::vector<double> noises(7);
    for (double& noise : noises)
      noise = 0.002 * std::pow(50, std::generate_canonical<double, 53>(random));
    for (const auto& logs : Noisy({.budget_seconds = budget(random)}, noises, random)) {
      by_count[logs.size()].Add(logs);
      all.Add(logs);
    }
  }
  EXPECT_NEAR(all.share(), 0.95, 0.005);
  for (const auto& [count, coverage] : by_count) {
    std::printf("%zu trials: %.1f%% of %ld\n", count, 100 * coverage.share(), coverage.intervals);
    if (coverage.intervals < 200) continue;  // Too few to tell.
    EXPECT_NEAR(coverage.share(), 0.95, std::max(0.01, 3.5 * coverage.error())) << count;
  }
}

TEST(Rounds, KeepCoverageAtEachCountWhenTheBudgetEndsThem) {
  ExpectCoverageAtEachCount([](std::mt19937_64& random) { return 42.0 + random() % 100; });
}

TEST(Rounds, KeepCoverageAtEachCountWhenPrecisionEndsThem) {
  ExpectCoverageAtEachCount([](std::mt19937_64& /*random*/) { return 260.0; });
}

// From noise that stops at the first chance, through the worst case, to noise that the budget ends.
TEST(Rounds, KeepCoverageNear95PercentAtEachLevelOfNoise) {
  std::mt19937_64 random(1);
  for (const double noise : {0.005, 0.01, 0.015, 0.02, 0.03, 0.1}) {
    Coverage coverage;
    for (int run = 0; run < 5000; ++run)
      coverage.Add(Noisy({.budget_seconds = 100}, {noise}, random)[0]);
    std::printf("noise %.1f%%: coverage %.1f%%\n", 100 * noise, 100 * coverage.share());
    EXPECT_NEAR(coverage.share(), 0.95, 0.015) << noise;
  }
}

TEST(Rounds, DoNotDependOnTheVerdict) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    std::mt19937_64 first(seed), second(seed);
    EXPECT_EQ(Noisy({}, {0.02}, first)[0].size(), Noisy({}, {0.02}, second, 0.9)[0].size());
  }
}

TEST(Rounds, SpendTheBudgetOnWhatIsStillWide) {
  std::mt19937_64 random(1);
  const auto logs = Noisy({.budget_seconds = 100}, {0.001, 0.1}, random);
  EXPECT_EQ(logs[0].size(), 10);
  EXPECT_EQ(logs[1].size(), 40);
}

TEST(Rounds, OnlyABudgetThatWasAskedForCutsBelowThreeTrials) {
  std::mt19937_64 random(1);
  EXPECT_EQ(Noisy({.budget_seconds = 1}, {0.1}, random)[0].size(), 3);
  EXPECT_EQ(Noisy({.budget_seconds = 1, .budget_is_strict = true}, {0.1}, random)[0].size(), 1);
  EXPECT_EQ(Noisy({.trials = 12, .budget_seconds = 1}, {0.0001}, random)[0].size(), 12);
}

TEST(Rounds, EndACaseOnceFailuresLeaveNothingToPair) {
  const auto failing = [](size_t failed_arm) {
    return [=](size_t /*subject*/, size_t arm, int64_t trial) -> std::optional<Result> {
      if (arm == failed_arm && trial >= 2) return {};
      return Result{.ops_per_sec = arm == failed_arm ? 1.0 + trial : 1.0};
    };
  };
  EXPECT_THAT(Simulate(PlanOf({}, 1), failing(1)), ElementsAre(4));
  EXPECT_THAT(Simulate(PlanOf({}, 1, {"a", "b", "c"}), failing(0)), ElementsAre(4));
  // The others go on, but not for the sake of its wide interval.
  EXPECT_THAT(Simulate(PlanOf({}, 1, {"a", "b", "c"}), failing(2)), ElementsAre(10));
}

TEST(Rounds, GiveFewTrialsToACaseThatIsNotSteady) {
  const World world = [](size_t subject, size_t arm, int64_t trial) {
    return Result{.ops_per_sec = 1.0 + arm * trial,
                  .steady = SteadyEvidence{.reached = subject == 0}};
  };
  EXPECT_THAT(Simulate(PlanOf({.budget_seconds = 100}, 2), world), ElementsAre(47, 3));
}

TEST(Rounds, ResumeOnlyTrialsThatOneAttemptCompleted) {
  const auto measured = [](const char* arm, int64_t trial, const char* attempt) {
    return Measurement{.step = "0",
                       .arm = arm,
                       .trial = trial,
                       .result = Result{.ops_per_sec = 1},
                       .attempt = attempt};
  };
  std::set<int64_t> run;
  Simulate(
      PlanOf({.trials = 3}, 1),
      [&](size_t /*subject*/, size_t /*arm*/, int64_t trial) {
        run.insert(trial);
        return Result{.ops_per_sec = 1};
      },
      {measured("a", 0, "x"), measured("b", 0, "y"), measured("a", 1, "z"), measured("b", 1, "z")});
  EXPECT_THAT(run, ElementsAre(0, 2));
}

TEST(Rounds, ShareABudgetAmongTheAgeingsAndSayWhenItCannotHold) {
  Plan plan = PlanOf({.budget_seconds = 100, .budget_is_strict = true}, 2);
  for (Task& task : plan.cases[1].tasks)
    task.start = std::make_shared<Recipe>(Recipe{.maker = {.method = Method::kAge}});
  Rounds policy(plan, {}, 1);
  const TrialRequest first = policy.Next(0).value();
  EXPECT_DOUBLE_EQ(*first.ageing_seconds, 30);
  EXPECT_DOUBLE_EQ(*first.cycle_seconds, 10);
  EXPECT_FALSE(policy.Look(50).overrun_seconds);
  EXPECT_DOUBLE_EQ(policy.Look(109).overrun_seconds.value_or(0), 111);

  plan.effort = {.trials = 2};
  EXPECT_FALSE(Rounds(plan, {}, 1).Next(0)->ageing_seconds);
}

}  // namespace
}  // namespace rocksbench
