#include "explain/narrowing.h"

#include <fmt/format.h>

#include <cmath>

#include "explain/apportioning.h"
#include "explain/changes.h"
#include "support/properties.h"
#include "support/support.h"

namespace rocksbench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Undone = std::set<std::string>;

// Two releases with twelve changed options, a to l. Each measurement takes 0.6 s.
struct Releases {
  std::function<double(const Undone&)> speed;  // Of the second, where the first has 1.
  double noise = 0.015;                        // Of each measurement, beside a common drift of 10%.
  std::string fails;                           // An option that cannot be set back.
};

// Each option's ratio is that of its new value over its old one.
Releases WithEffects(const std::map<std::string, double>& ratios, double code = 1) {
  return {[=](const Undone& undone) {
    double speed = code;
    for (const auto& [option, ratio] : ratios) speed *= undone.contains(option) ? 1 : ratio;
    return speed;
  }};
}

Case CaseOf(const Ladder& ladder) {
  Case subject{.steps = {"read"}};
  for (const OptionNames& options : ladder) {
    Arm arm{.name = fmt::format("new {}", fmt::join(options, ""))};
    for (const std::string& option : options) arm.flags[option] = "old";
    subject.tasks.push_back({{}, arm});
  }
  return subject;
}

class Simulation {
 public:
  Simulation(Releases releases, uint64_t seed) : releases_(std::move(releases)), random_(seed) {
    for (char name = 'a'; name <= 'l'; ++name) subject().changes.push_back({std::string(1, name)});
  }

  ExplainedCase& subject() { return explanation_.cases[0]; }
  double seconds() const { return seconds_; }

  void Search(double deadline = 108, bool strict = false, int64_t killed_after = -1) {
    const std::vector<Measurement> earlier = searched_;
    Narrowing policy(
        subject(), {.deadline = deadline, .strict = strict}, CaseOf, [] {}, earlier, random_());
    Run(policy, searched_, killed_after);
  }

  const std::vector<GapShare>& Apportion() {
    Plan plan{.effort = {.budget_seconds = 180}, .cases = {CaseOf(LadderOfCauses(subject()))}};
    plan.cases[0].tasks.insert(plan.cases[0].tasks.begin(), Task{{}, {"old"}});
    Apportioning policy(explanation_, plan, [] {}, {}, random_());
    std::vector<Measurement> fresh;
    Run(policy, fresh, -1);
    return subject().shares;
  }

  // The options that fresh trials confirm.
  Undone Explain() {
    Search();
    Undone named;
    for (const GapShare& share : Apportion()) {
      if (share.part == GapPart::kOptions && (share.ratio_low > 1 || share.ratio_high < 1))
        named.insert(share.options.begin(), share.options.end());
    }
    return named;
  }

 private:
  void Run(Policy& policy, std::vector<Measurement>& stored, int64_t most_trials) {
    std::normal_distribution<double> normal;
    while (most_trials-- != 0) {
      const std::optional<TrialRequest> trial = policy.Next(seconds_);
      if (!trial) return;
      const std::string attempt = std::to_string(random_());
      const double drift = 0.1 * normal(random_);
      std::vector<Measurement> measurements;
      for (const size_t task : trial->tasks) {
        const Arm& arm = trial->subject->tasks[task].arm;
        Undone undone;
        for (const auto& [option, value] : arm.flags) undone.insert(option);
        const double speed = (arm.name == "old" ? 1 : releases_.speed(undone)) *
                             std::exp(drift + releases_.noise * normal(random_));
        Measurement& made = measurements.emplace_back(
            Measurement{"read", trial->subject->condition, arm.name, trial->number});
        made.attempt = attempt;
        seconds_ += made.wall_seconds = 0.6;
        if (undone.contains(releases_.fails)) {
          made.error = "it crashed";
        } else {
          made.result = Result{.ops_per_sec = speed};
        }
      }
      policy.Add(*trial, measurements);
      stored.insert(stored.end(), measurements.begin(), measurements.end());
    }
  }

  Releases releases_;
  std::mt19937_64 random_;
  Explanation explanation_{.cases = {{.steps = {"read"}}}};
  std::vector<Measurement> searched_;
  double seconds_ = 0;
};

// Of 100 runs of 3 minutes, those that name exactly these options.
int RunsThatName(const Undone& causes, const Releases& releases) {
  int right = 0;
  for (uint64_t seed = 0; seed < 100; ++seed)
    right += Simulation(releases, seed).Explain() == causes ? 1 : 0;
  fmt::print("{} of 100 name [{}]\n", right, fmt::join(causes, " "));
  return right;
}

TEST(Narrowing, NamesTheOneOptionBehindAGap) {
  EXPECT_GE(RunsThatName({"h"}, WithEffects({{"h", 0.95}}, 0.93)), 95);
}

TEST(Narrowing, NamesNoOptionForAChangeOfCode) {
  EXPECT_GE(RunsThatName({}, WithEffects({}, 0.9)), 95);
}

TEST(Narrowing, NamesTwoOptionsThoughOneHidesHalfOfTheOther) {
  EXPECT_GE(RunsThatName({"b", "k"}, WithEffects({{"b", 0.88}, {"k", 1.06}})), 90);
}

TEST(Narrowing, FindsOptionsThatHelpOnlyTogether) {
  Simulation run(
      {[](const Undone& undone) { return undone.contains("c") && undone.contains("j") ? 1 : 0.8; }},
      1);
  run.Search();
  EXPECT_THAT(run.subject().search.causes, testing::UnorderedElementsAre("c", "j"));
}

// An effect near the limit of what the search sees is where its own trials would overstate it.
TEST(Narrowing, TheIntervalsOfTheSharesHoldTheTruth) {
  const Releases releases = WithEffects({{"e", 0.975}}, 0.95);
  int intervals = 0, held = 0;
  for (uint64_t seed = 0; seed < 100; ++seed) {
    Simulation run(releases, seed);
    run.Search();
    for (const GapShare& share : run.Apportion()) {
      const double truth = share.part == GapPart::kWhole               ? 0.975 * 0.95
                           : share.part == GapPart::kCodeOrBuild       ? 0.95
                           : std::ranges::contains(share.options, "e") ? 0.975
                                                                       : 1;
      ++intervals;
      held += share.ratio_low <= truth && truth <= share.ratio_high ? 1 : 0;
    }
  }
  fmt::print("{} of {} intervals hold the truth\n", held, intervals);
  EXPECT_GE(held, intervals * (0.95 - 2 * std::sqrt(0.95 * 0.05 / intervals)));
}

TEST(Narrowing, AKilledSearchRepeatsNoTrial) {
  Releases releases = WithEffects({{"d", 0.8}});
  releases.noise = 0;
  Simulation whole(releases, 1), killed(releases, 1);
  whole.Search();
  for (int kills = 0; kills < 20; ++kills) killed.Search(108, false, 2);
  EXPECT_THAT(killed.subject().search.causes, ElementsAre("d"));
  EXPECT_EQ(killed.seconds(), whole.seconds());
}

TEST(Narrowing, AStrictBudgetLeavesAGroupThatIsMeasuredAsOne) {
  Releases releases = WithEffects({{"d", 0.8}});
  releases.noise = 0;
  Simulation run(releases, 1);
  run.Search(10, true);
  EXPECT_LT(run.seconds(), 12);
  EXPECT_THAT(run.subject().search.stopped.value_or(""), HasSubstr("budget"));
  const GapShare group = run.Apportion().at(1);
  EXPECT_THAT(group.options, ElementsAre("a", "b", "c", "d", "e", "f"));
  EXPECT_NEAR(group.ratio.value(), 0.8, 1e-9);
}

TEST(Narrowing, StopsAtAnArmThatFails) {
  Releases releases = WithEffects({{"d", 0.8}});
  releases.fails = "g";
  Simulation run(releases, 1);
  run.Search();
  EXPECT_THAT(run.subject().search.stopped.value_or(""), HasSubstr("it crashed"));
  EXPECT_THAT(run.subject().search.causes, ElementsAre());
}

RC_GTEST_PROP(Narrowing, ThePartsMultiplyToTheWholeAndShareOutEveryOption, ()) {
  std::map<std::string, double> ratios;
  for (int i = *rc::gen::inRange(0, 4); i > 0; --i)
    ratios[std::string(1, *rc::gen::inRange('a', 'm'))] = *rc::gen::inRange(60, 140) / 100.0;
  Simulation run(WithEffects(ratios, 0.9), *rc::gen::arbitrary<uint64_t>());
  run.Search(*rc::gen::inRange(0, 60), true);
  const std::vector<GapShare>& shares = run.Apportion();
  double product = 1;
  std::multiset<std::string> options;
  for (const GapShare& share : std::span(shares).subspan(1)) {
    product *= share.ratio.value();
    options.insert(share.options.begin(), share.options.end());
  }
  RC_ASSERT(std::abs(product / shares[0].ratio.value() - 1) < 1e-9);
  RC_ASSERT(fmt::format("{}", fmt::join(options, "")) == "abcdefghijkl");
}

TEST(ReleaseChanges, GivesTheFlagsThatUndoThem) {
  CellDetail first, second;
  first.context = {.release = "1", .build = {.compiler = "gcc 12"}};
  second.context = {.release = "2", .build = {.compiler = "gcc 14"}};
  first.context.options = {{"cache.type", "lru_cache"},   {"cache.high_pri_pool_ratio", "0.5"},
                           {"cache.num_shard_bits", "6"}, {"table.format_version", "5"},
                           {"read.fill_cache", "true"},   {"same", "1"}};
  second.context.options = {{"cache.type", "clock"},
                            {"cache.num_shard_bits", "0"},
                            {"table.format_version", "7"},
                            {"read.fill_cache", "false"},
                            {"same", "1"},
                            {"newer", "1"}};
  const ReleaseChanges found = FindReleaseChanges(first, second);
  ASSERT_EQ(found.build.size(), 1);
  EXPECT_EQ(found.build[0].after, "gcc 14");
  EXPECT_THAT(found.one_sided, ElementsAre("cache.high_pri_pool_ratio", "newer"));
  const ExplainedCase subject{.changes = found.options};
  EXPECT_EQ(FlagsThatUndo(subject, OptionsBesides(subject, {})),
            (TextMap{{"cache_type", "lru_cache"},
                     {"cache_high_pri_pool_ratio", "0.5"},
                     {"format_version", "5"},
                     {"fill_cache", "true"}}));
}

}  // namespace
}  // namespace rocksbench
