#include "policy/commit_search.h"

#include <cmath>
#include <random>

#include "analysis/anytime_interval.h"
#include "base/error.h"
#include "support/support.h"

namespace rocksbench {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

struct Jitter {
  double paired = 0;  // The deviation of one paired trial's log ratio.
  double arm_seconds = 0.85;
  double layout = 0;   // Each arm's luck in where its code lies, drawn for each trial.
  double linking = 0;  // Luck that a build keeps.
};
constexpr Jitter kCachedReads{0.009, 0.85, 0.01}, kWrites{0.028, 1.5, 0.01}, kQuiet{0.001};

// A made-up history, in which a commit's hash is its position.
class MadeHistory : public CommitBench {
 public:
  MadeHistory(size_t commits, const Jitter& jitter, uint64_t seed) : random(seed), jitter_(jitter) {
    for (size_t i = 0; i <= commits; ++i) {
      line.commits.push_back({std::to_string(i), "subject"});
      luck_.push_back(jitter.linking * normal_(random));
    }
  }

  size_t AnyCommit() { return 1 + random() % line.last(); }
  Bisection Search(const Effort& effort = {}, const Bisection& start = {}) {
    return SearchCommits(line, effort, 0.02, start, *this);
  }

  CommitBuild Build(size_t position) override {
    built.push_back(position);
    if (broken.contains(position)) return {.failure = "no"};
    while (idle.contains(position)) --position;
    return {std::to_string(position)};
  }

  CommitTrial Try(const std::string& stage, std::span<const size_t> positions) override {
    CommitTrial trial{.error = "crash", .seconds = jitter_.arm_seconds * positions.size()};
    const double drift = 0.1 * normal_(random);
    const double noise = std::hypot(jitter_.paired / std::sqrt(2), jitter_.layout);
    for (const size_t position : positions) {
      double value = std::exp(drift + luck_[position] + noise * normal_(random));
      for (const auto& [commit, ratio] : steps) value *= commit <= position ? ratio : 1;
      trial.values.push_back(crashing.contains(position) ? Real() : value);
    }
    seconds += trial.seconds;
    ++trials[stage];
    return trial;
  }

  void Record(const Bisection& /*found*/) override {}

  CommitLine line;
  std::map<size_t, double> steps;  // By the first position that has it.
  std::set<size_t> broken, crashing, idle;
  std::vector<size_t> built;
  std::map<std::string, int> trials;
  double seconds = 0;
  std::mt19937_64 random;

 private:
  Jitter jitter_;
  std::normal_distribution<double> normal_;
  std::vector<double> luck_;
};

std::vector<size_t> Named(const Bisection& found) {
  std::vector<size_t> named;
  named.reserve(found.culprits.size());
  for (const Culprit& culprit : found.culprits) named.push_back(std::stoul(culprit.commit));
  return named;
}

// The share of searches over 500 commits for which `succeeds`.
double ShareOfSearches(const char* what, const Jitter& jitter,
                       const std::function<bool(MadeHistory&)>& succeeds) {
  constexpr int kSearches = 400;
  double successes = 0, builds = 0, seconds = 0;
  for (int seed = 0; seed < kSearches; ++seed) {
    MadeHistory history(500, jitter, seed);
    successes += succeeds(history) ? 1 : 0;
    builds += history.built.size();
    seconds += history.seconds;
  }
  fmt::print("{}, noise {}: {:.1f}%, with {:.1f} builds and {:.0f} s of trials for each\n", what,
             jitter.paired, 100 * successes / kSearches, builds / kSearches, seconds / builds);
  return successes / kSearches;
}

TEST(CommitSearch, PinsAStepOfThreePercentInTwelveBuildsOfTwoMinutes) {
  for (const Jitter& jitter : {kCachedReads, kWrites}) {
    double named = 0, covered = 0;
    const auto pins = [&](MadeHistory& history) {
      const size_t commit = history.AnyCommit();
      const double ratio = history.steps[commit] = history.random() % 2 == 0 ? 0.97 : 1.03;
      const Bisection found = history.Search();
      if (Named(found) != std::vector{commit}) return false;
      ++named;
      covered += found.culprits[0].ratio_low <= ratio && ratio <= found.culprits[0].ratio_high;
      return history.built.size() <= 12 && history.seconds <= 120.0 * history.built.size();
    };
    EXPECT_GE(ShareOfSearches("one step", jitter, pins), 0.95);
    EXPECT_GE(covered / named, 0.95);
  }
}

TEST(CommitSearch, NamesNoOneWhereNothingChanged) {
  const auto acquits = [](MadeHistory& history) { return history.Search().culprits.empty(); };
  for (const Jitter& jitter : {kCachedReads, kWrites})
    EXPECT_GE(ShareOfSearches("no step", jitter, acquits), 0.95);
  EXPECT_GE(ShareOfSearches("no step, but luck in linking", {0.009, 0.85, 0.01, 0.01}, acquits),
            0.95);
}

TEST(CommitSearch, FindsBothOfTwoSteps) {
  const auto finds_both = [](MadeHistory& history) {
    while (history.steps.size() < 2) history.steps[history.AnyCommit()] = 0.97;
    return Named(history.Search()) ==
           std::vector{history.steps.begin()->first, history.steps.rbegin()->first};
  };
  for (const Jitter& jitter : {kCachedReads, kWrites})
    EXPECT_GE(ShareOfSearches("two steps", jitter, finds_both), 0.9);
}

TEST(CommitSearch, FindsAStepThatStandsClearOfLuckInLinking) {
  const auto pins = [](MadeHistory& history) {
    const size_t commit = history.AnyCommit();
    history.steps[commit] = 1.067;
    return Named(history.Search()) == std::vector{commit};
  };
  EXPECT_GE(ShareOfSearches("6.7%, with luck in linking", {0.009, 0.85, 0.01, 0.01}, pins), 0.8);
}

TEST(CommitSearch, OneLuckyBuildIsNotConvicted) {
  MadeHistory history(16, kQuiet, 1);
  history.steps = {{8, 1.03}, {9, 1 / 1.03}, {13, 0.9}};
  const Bisection found = history.Search();
  EXPECT_THAT(Named(found), ElementsAre(13));
  ASSERT_FALSE(found.ranges.empty());
  for (const SuspectRange& range : found.ranges) EXPECT_EQ(range.obstacle, Obstacle::kUnconfirmed);
}

TEST(CommitSearch, GivesARangeOnlyWhereBrokenCommitsHideTheCulprit) {
  for (uint64_t seed = 0; seed < 200; ++seed) {
    MadeHistory history(2 + seed % 30, kQuiet, seed);
    const size_t commit = history.AnyCommit();
    history.steps[commit] = 0.9;
    for (size_t i = 1; i < history.line.last(); ++i) {
      if (history.random() % 3 == 0) (i % 2 == 0 ? history.broken : history.crashing).insert(i);
    }
    const auto fails = [&](size_t i) {
      return history.broken.count(i) + history.crashing.count(i) > 0;
    };
    size_t from = commit - 1, to = commit;
    while (fails(from)) --from;
    while (fails(to)) ++to;
    const Bisection found = history.Search();
    EXPECT_EQ(std::set(history.built.begin(), history.built.end()).size(), history.built.size());
    if (to - from == 1) {
      EXPECT_THAT(Named(found), ElementsAre(commit));
      continue;
    }
    EXPECT_THAT(found.culprits, IsEmpty());
    ASSERT_EQ(found.ranges.size(), 1);
    EXPECT_EQ(found.ranges[0].obstacle, Obstacle::kUnbuildable);
    EXPECT_EQ(found.ranges[0].from, std::to_string(from));
    EXPECT_EQ(found.ranges[0].commits.size(), to - from);
  }
}

TEST(CommitSearch, MeasuresNoLibraryAgainstItself) {
  MadeHistory history(8, kQuiet, 1);
  history.idle = {1, 2, 3, 4, 5, 7, 8};
  history.steps[6] = 0.9;
  EXPECT_THAT(Named(history.Search()), ElementsAre(6));
  EXPECT_THAT(history.trials, ElementsAre(testing::Key(kEndsStage), testing::Key("confirming 6")));
}

TEST(CommitSearch, JudgesABackportAgainstItsOwnParent) {
  MadeHistory history(8, kQuiet, 1);
  history.line.fork = 3;
  history.steps[2] = 0.8;  // Leaving position 1 takes that commit away.
  const Bisection found = history.Search();
  ASSERT_THAT(Named(found), ElementsAre(1));
  EXPECT_TRUE(found.culprits[0].only_in_good);
  EXPECT_NEAR(found.culprits[0].ratio, 1.25, 0.01);
}

TEST(CommitSearch, CallsASlowDriftARange) {
  MadeHistory history(100, kQuiet, 1);
  for (size_t i = 1; i <= 100; ++i) history.steps[i] = 0.9997;
  const Bisection found = history.Search();
  EXPECT_THAT(found.culprits, IsEmpty());
  ASSERT_EQ(found.ranges.size(), 1);
  EXPECT_EQ(found.ranges[0].obstacle, Obstacle::kSpread);
}

TEST(CommitSearch, PrefersAKeptBuildNearTheMiddle) {
  MadeHistory history(100, kQuiet, 1);
  history.steps[90] = 0.9;
  history.Search({}, {.kept = {"3", "41"}});
  EXPECT_EQ(history.built.at(2), 41);
}

TEST(CommitSearch, SharesABudgetAndSaysWhatItLeft) {
  MadeHistory enough(500, kWrites, 1), short_of_time(500, kQuiet, 1);
  enough.steps[77] = short_of_time.steps[77] = 0.85;
  EXPECT_THAT(Named(enough.Search({.budget_seconds = 400, .budget_is_strict = true})),
              ElementsAre(77));
  EXPECT_LE(enough.seconds, 410);
  const Bisection found = short_of_time.Search({.budget_seconds = 15, .budget_is_strict = true});
  EXPECT_FALSE(found.finished);
  ASSERT_EQ(found.ranges.size(), 1);
  EXPECT_THAT(found.ranges[0].commits, testing::Contains("77"));
}

TEST(CommitSearch, StopsWhenAnEndFails) {
  MadeHistory history(8, kQuiet, 1);
  history.crashing = {8};
  EXPECT_THROW(history.Search(), RunError);
}

TEST(AnytimeInterval, KeepsItsErrorRateOverEveryLook) {
  std::mt19937_64 random(1);
  std::normal_distribution<double> normal;
  int anytime = 0, plain = 0;
  for (int run = 0; run < 1000; ++run) {
    double sum = 0, squares = 0;
    bool missed_anytime = false, missed_plain = false;
    for (int count = 1; count <= 200; ++count) {
      const double sample = normal(random);
      sum += sample;
      squares += sample * sample;
      if (count == 1) continue;
      const double deviation = std::sqrt((squares - sum * sum / count) / (count - 1));
      missed_anytime |= std::abs(sum / count) > AnytimeHalfWidth(deviation, count, 0.05);
      missed_plain =
          missed_plain || (count <= 30 && std::abs(sum / count) > HalfWidth(deviation, count));
    }
    anytime += missed_anytime;
    plain += missed_plain;
  }
  EXPECT_LE(anytime, 50);
  EXPECT_GE(anytime, 10);
  EXPECT_GT(plain, 150);
}

}  // namespace
}  // namespace rocksbench
