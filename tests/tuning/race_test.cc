#include "tuning/race.h"

#include <fmt/format.h>

#include <cmath>
#include <random>

#include "support/support.h"

namespace rocksbench::test {
namespace {

// What trials cost and how they vary, as measured with 1M keys on two cores.
struct Workload {
  const char* name;
  double trial_seconds;
  double ratio_noise;
};
constexpr Workload kWorkloads[] = {{"reads", 1.3, 0.03}, {"writes", 2, 0.18}, {"scans", 4.5, 0.06}};
constexpr double kLoadSeconds = 2, kAgeingSeconds = 20, kScreenSeconds = 1.5, kScreenNoise = 0.03;
const double kSpaceBound = std::log(1.25);

// Like the built-in space: values, screened, shapes the tree.
const std::vector<Factor> kFactors = {
    {1, true, false}, {1, false, false}, {1, true, false}, {1, false, true}, {1, false, true},
    {2, true, true},  {1, true, true},   {1, true, true},  {2, true, true},  {2, false, true},
    {2, false, true}, {1, false, true},  {1, true, false}, {2, false, true}, {2, false, true}};
const std::vector<Factor> kGridOf36 = {
    {1, true, false}, {1, false, true}, {2, true, true}, {2, false, true}};

// A database whose answers are known. Few changes matter much, some cost space, pairs of them
// interact, and screening sees only part of an effect.
class World {
 public:
  World(const std::vector<Factor>& factors, const Workload& workload, uint64_t seed,
        double scale = 1)
      : factors_(factors), workload_(workload), random_(seed) {
    for (size_t factor = 0; factor < factors.size(); ++factor) {
      for (int64_t value = 1; value <= factors[factor].values; ++value) {
        const double kind = Uniform();
        const double gain = scale * Normal(kind < 0.35 ? 0.005 : kind < 0.8 ? 0.08 : 0.25);
        changes_.push_back(
            {factor, value, gain, Uniform() < 0.1 ? 0.5 : Normal(0.02), 0.7 * gain + Normal(0.04)});
        for (size_t other = 0; other + 1 < changes_.size(); ++other)
          changes_.back().with.push_back(Uniform() < 0.15 ? scale * Normal(0.03) : 0);
      }
    }
  }

  struct Change {
    size_t factor;
    int64_t value;
    double gain, space, screened_gain;
    std::vector<double> with;  // Each change before it.
    bool crashes = false;

    bool In(const Candidate& candidate) const { return candidate[factor] == value; }
  };
  std::vector<Change>& changes() { return changes_; }

  double Sum(const Candidate& candidate, double Change::* figure) const {
    double sum = 0;
    for (const Change& change : changes_) {
      if (!change.In(candidate)) continue;
      sum += change.*figure;
      for (size_t other = 0; figure == &Change::gain && other < change.with.size(); ++other)
        sum += changes_[other].In(candidate) ? change.with[other] : 0;
    }
    return sum;
  }
  double Gain(const Candidate& candidate) const { return Sum(candidate, &Change::gain); }
  double Space(const Candidate& candidate) const { return Sum(candidate, &Change::space); }

  // Trees that the heat does not hold are lost.
  RaceTrial Run(const Heat& heat) {
    const bool screening = heat.stage == Stage::kScreening;
    RaceTrial trial{.stage = heat.stage, .new_trees = heat.new_trees};
    std::set<Candidate> held;
    for (const Candidate& candidate : heat.held) held.insert(TreeOf(candidate, screening));
    std::erase_if(trees_, [&](const Candidate& tree) { return !held.contains(tree); });
    const double drift = Normal(0.1);
    const double noise = (screening ? kScreenNoise : workload_.ratio_noise) / std::sqrt(2);
    double length = 1;
    for (const Candidate& candidate : heat.runners) length = std::max(length, Length(candidate));
    for (const Candidate& candidate : heat.runners) {
      if (trees_.insert(TreeOf(candidate, screening)).second)
        trial.tree_seconds += kLoadSeconds + (screening ? 0 : kAgeingSeconds);
      trial.trial_seconds += screening ? kScreenSeconds : length * workload_.trial_seconds;
      Runner& runner = trial.runners.emplace_back(Runner{candidate});
      if (std::ranges::any_of(changes_, [&](auto& it) { return it.crashes && it.In(candidate); })) {
        ++crashes;
        continue;
      }
      runner.figures = {drift + Normal(noise) +
                            Sum(candidate, screening ? &Change::screened_gain : &Change::gain),
                        Space(candidate) + Normal(0.03)};
    }
    most_trees = std::max(most_trees, screening ? 0 : trees_.size());
    seconds += trial.trial_seconds + trial.tree_seconds;
    return trial;
  }

  Race RaceFor(
      double budget,
      const std::function<bool(const Candidate&)>& admits = [](const Candidate&) { return true; }) {
    return {{.factors = factors_, .guards = {{kSpaceBound, true, 1}}, .budget_seconds = budget},
            admits};
  }

  void Finish(Race& race) {
    while (const std::optional<Heat> heat = race.Next(seconds)) race.Add(Run(*heat));
  }

  Candidate Recommended(Race& race) {
    Finish(race);
    const Confirmation confirmed = race.Confirmed();
    return confirmed.better && confirmed.within_guards ? race.finalist() : Baseline();
  }

  // In the same heats, and with no time set aside for confirming.
  Candidate RandomSearch(double budget) {
    constexpr int kTrials = 3;
    std::pair best(0.0, Baseline());
    while (seconds < budget) {
      Heat heat{Stage::kSearch, std::vector(4, Baseline())};
      for (Candidate& candidate : std::span(heat.runners).subspan(1)) {
        for (size_t factor = 0; factor < factors_.size(); ++factor)
          candidate[factor] = static_cast<int64_t>(random_() % (factors_[factor].values + 1));
      }
      heat.held = heat.runners;
      std::vector<double> gains(heat.runners.size());
      for (int number = 0; number < kTrials; ++number) {
        const RaceTrial trial = Run(heat);
        for (size_t arm = 0; arm < gains.size(); ++arm)
          gains[arm] += *trial.runners[arm].figures[0] - *trial.runners[0].figures[0];
      }
      for (size_t arm = 0; arm < gains.size(); ++arm) {
        if (Space(heat.runners[arm]) <= kSpaceBound)
          best = std::max(best, {gains[arm], heat.runners[arm]});
      }
    }
    return best.second;
  }

  double BestGain() const {
    double best = 0;
    for (Candidate candidate = Baseline();;) {
      if (Space(candidate) <= kSpaceBound) best = std::max(best, Gain(candidate));
      size_t factor = 0;
      while (factor < factors_.size() && ++candidate[factor] > factors_[factor].values)
        candidate[factor++] = 0;
      if (factor == factors_.size()) return best;
    }
  }

  Candidate Baseline() const { return Candidate(factors_.size()); }

  double seconds = 0;
  size_t most_trees = 0;
  int crashes = 0;

 private:
  double Uniform() { return std::uniform_real_distribution<double>()(random_); }
  double Normal(double deviation) {
    return deviation * std::normal_distribution<double>()(random_);
  }

  double Length(const Candidate& candidate) const {
    double length = 1;
    for (size_t factor = 0; factor < factors_.size(); ++factor) {
      const auto& lengths = factors_[factor].lengths;
      if (lengths.contains(candidate[factor])) length *= lengths.at(candidate[factor]);
    }
    return length;
  }

  Candidate TreeOf(Candidate candidate, bool screening) const {
    for (size_t factor = 0; factor < factors_.size(); ++factor)
      candidate[factor] *= factors_[factor].shapes_tree ? 1 : 0;
    candidate.push_back(screening ? 1 : 0);
    return candidate;
  }

  std::vector<Factor> factors_;
  Workload workload_;
  std::mt19937_64 random_;
  std::vector<Change> changes_;
  std::set<Candidate> trees_;
};

// For each workload. Set RACE_WORLDS for closer figures.
int Worlds() {
  const char* wanted = std::getenv("RACE_WORLDS");
  return wanted != nullptr ? std::stoi(wanted) : 30;
}

// The figures that these two print are in docs/performance.md.
TEST(Race, BeatsRandomSearchAndItsConfirmedIntervalsHold) {
  int covered = 0, intervals = 0;
  for (const Workload& workload : kWorkloads) {
    int own_wins = 0;
    double gain = 0, random_gain = 0;
    for (int seed = 0; seed < Worlds(); ++seed) {
      World world(kFactors, workload, seed), twin = world;
      Race race = world.RaceFor(900);
      const Candidate ours = world.Recommended(race);
      const double theirs = twin.Gain(twin.RandomSearch(900));
      own_wins += world.Gain(ours) > theirs ? 1 : 0;
      gain += world.Gain(ours) / Worlds();
      random_gain += theirs / Worlds();
      EXPECT_LE(world.seconds, 900 * 1.05);
      EXPECT_LE(world.most_trees, 5U);
      EXPECT_LE(world.Space(ours), kSpaceBound + 0.03);
      const Estimate confirmed = race.Confirmed().gain;
      if (!confirmed.half_width) continue;
      ++intervals;
      covered += std::abs(*confirmed.mean - world.Gain(race.finalist())) <= *confirmed.half_width;
    }
    fmt::print("{}: better in {} of {}, {:.3f}x against {:.3f}x\n", workload.name, own_wins,
               Worlds(), std::exp(gain), std::exp(random_gain));
    EXPECT_GT(own_wins, 0.75 * Worlds()) << workload.name;
    EXPECT_GT(gain, random_gain + std::log(1.15)) << workload.name;
  }
  fmt::print("{} of {} confirmed intervals hold the truth\n", covered, intervals);
  EXPECT_GE(covered, 0.9 * intervals);
}

TEST(Race, FindsMostOfAGridsGainInAFifthOfItsTime) {
  constexpr int kGridTrials = 10;  // The fewest after which a plain run stops.
  constexpr int kGridTrees = 18;
  for (const Workload& workload : kWorkloads) {
    const double grid_seconds =
        kGridTrees * (kLoadSeconds + kAgeingSeconds) + 36 * kGridTrials * workload.trial_seconds;
    int near = 0;
    double shortfall = 0, best = 0, seconds = 0;
    for (int seed = 0; seed < Worlds(); ++seed) {
      World world(kGridOf36, workload, seed);
      Race race = world.RaceFor(grid_seconds / 5);
      const Candidate recommended = world.Recommended(race);
      const double missed = world.BestGain() - world.Gain(recommended);
      near += missed <= 0.03 ? 1 : 0;
      shortfall += missed / Worlds();
      best += world.BestGain() / Worlds();
      seconds += world.seconds / Worlds();
    }
    fmt::print("{}: within 3% in {} of {}, {:.1f}% short on average, in {:.0f} of {:.0f} s\n",
               workload.name, near, Worlds(), 100 * shortfall, seconds, grid_seconds);
    EXPECT_LE(seconds, grid_seconds / 5 * 1.02);
    EXPECT_LT(shortfall, best / 2) << workload.name;
  }
}

// As with RocksDB's default memtables of 64 MiB, where some options lengthen the cycle further.
TEST(Race, UsesItsBudgetAndGainsWhereTrialsAreLong) {
  std::vector<Factor> factors = kFactors;
  factors[4].lengths = {{1, 6}};
  factors[10].lengths = {{1, 0.25}, {2, 2}};
  factors[13].lengths = {{1, 0.5}, {2, 2}};
  double gain = 0, random_gain = 0, seconds = 0;
  int wins = 0;
  for (int seed = 0; seed < Worlds(); ++seed) {
    World world(factors, {"long", 10, 0.04}, seed), twin = world;
    Race race = world.RaceFor(900);
    const double ours = world.Gain(world.Recommended(race));
    const double theirs = twin.Gain(twin.RandomSearch(900));
    wins += ours > theirs ? 1 : 0;
    gain += ours / Worlds();
    random_gain += theirs / Worlds();
    seconds += world.seconds / Worlds();
    EXPECT_LE(world.seconds, 900 * 1.1);
  }
  fmt::print("long trials: better in {} of {}, {:.3f}x against {:.3f}x, in {:.0f} s\n", wins,
             Worlds(), std::exp(gain), std::exp(random_gain), seconds);
  EXPECT_GT(seconds, 0.8 * 900);
  EXPECT_GT(gain, random_gain + std::log(1.15));
}

TEST(Race, KeepsWhatYouHaveWhereNothingMatters) {
  for (const Workload& workload : kWorkloads) {
    int kept = 0;
    for (int seed = 0; seed < Worlds(); ++seed) {
      World world(kFactors, workload, seed, /*scale=*/0);
      Race race = world.RaceFor(900);
      kept += world.Recommended(race) == world.Baseline() ? 1 : 0;
    }
    fmt::print("{}: kept in {} of {}\n", workload.name, kept, Worlds());
    EXPECT_GE(kept, 0.9 * Worlds());
  }
}

// Only the changes with these gains matter, and none costs space.
World WorldWith(const std::map<size_t, double>& gains, uint64_t seed) {
  World world(kFactors, kWorkloads[0], seed, /*scale=*/0);
  for (World::Change& change : world.changes()) change.space = 0;
  for (const auto& [change, gain] : gains)
    world.changes()[change].gain = world.changes()[change].screened_gain = gain;
  return world;
}

TEST(Race, TakesBackChangesThatEarnNothing) {
  int64_t idle = 0;
  for (int seed = 0; seed < 10; ++seed) {
    World world = WorldWith({{0, 0.1}, {3, 0.2}}, seed);
    Race race = world.RaceFor(900);
    const Candidate found = world.Recommended(race);
    EXPECT_NEAR(world.Gain(found), 0.3, 1e-9);
    idle += ChangesIn(found) - 2;
  }
  EXPECT_LE(idle, 10) << "of 130 options that do nothing";
}

TEST(Race, PassesOverWhatCrashesIsRefusedOrTakesSpace) {
  for (int seed = 0; seed < 5; ++seed) {
    World world = WorldWith({{0, 0.1}, {1, 0.3}, {3, 0.3}, {4, 0.3}}, seed);
    world.changes()[1].crashes = true;
    world.changes()[3].space = 0.4;
    Race race = world.RaceFor(900, [](const Candidate& candidate) { return candidate[4] == 0; });
    EXPECT_NEAR(world.Gain(world.Recommended(race)), 0.1, 1e-9);
    EXPECT_LE(world.crashes, 4);
  }
}

TEST(Race, NeverRunsWhatTheBudgetCouldNotConfirm) {
  std::vector<Factor> factors = kGridOf36;
  factors[1].lengths = {{1, 100}};
  World world(factors, {"long", 10, 0.04}, 1);
  Race race = world.RaceFor(500);
  world.Finish(race);
  EXPECT_TRUE(race.IsTooLong({0, 1, 0, 0}));
  for (const RaceTrial& trial : race.trials()) {
    for (const Runner& runner : trial.runners) EXPECT_EQ(runner.candidate[1], 0);
  }
}

TEST(Race, ALaterChallengerMayAgeForThreeTimesTheUsual) {
  World world(kFactors, kWorkloads[0], 1);
  Race race = world.RaceFor(900);
  std::vector<double> allowed;
  while (const std::optional<Heat> heat = race.Next(world.seconds)) {
    if (heat->stage == Stage::kSearch) allowed.push_back(heat->ageing_seconds);
    race.Add(world.Run(*heat));
  }
  EXPECT_EQ(allowed.front(), 0.3 * 900);
  EXPECT_NEAR(allowed.back(), 3 * (kLoadSeconds + kAgeingSeconds), 1);
}

TEST(Race, GoesOnFromTheTrialsOfAnEarlierRun) {
  World world = WorldWith({{0, 0.1}, {3, 0.2}}, 1);
  Race first = world.RaceFor(900);
  while (first.Confirmed().gain.samples < 2) first.Add(world.Run(*first.Next(world.seconds)));
  Race second = world.RaceFor(900);
  for (const RaceTrial& trial : first.trials()) second.Add(trial);
  EXPECT_NEAR(world.Gain(world.Recommended(second)), 0.3, 1e-9);
  EXPECT_LE(world.seconds, 900);
  for (const RaceTrial& trial : std::span(second.trials()).subspan(first.trials().size()))
    EXPECT_NE(trial.stage, Stage::kScreening);
}

}  // namespace
}  // namespace rocksbench::test
