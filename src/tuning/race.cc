#include "tuning/race.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ranges>

#include "plan/plan.h"

namespace rocksbench {
namespace {

// Besides the baseline. More would not fit in memory together, or on the disk.
constexpr size_t kScreenedAtOnce = 5, kRacedAtOnce = 3;
constexpr int kMostRefusals = 12;
// A tree or trial that is cut short is of no use, so this only stops one that would eat the budget.
constexpr double kMostShareOfBudget = 0.3;
constexpr double kLeastConfirmingShare = 0.15, kMostConfirmingShare = 0.4;

Candidate WithValue(Candidate candidate, size_t factor, int64_t value) {
  candidate[factor] = value;
  return candidate;
}

// A candidate outside a guard is worse than any inside, and better the nearer it is.
double GuardPenalty(double excess) { return excess > 0 ? 10 + 10 * excess : 0; }

// The expected gain from a choice that is behind by `gap`, once that has moved by a normal amount.
double GainFromLearning(double gap, double deviation) {
  if (!(gap < 6 * deviation)) return 0;
  const double z = gap / deviation;
  return deviation * std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi) -
         gap * std::erfc(z / std::numbers::sqrt2) / 2;
}

}  // namespace

Race::Race(RaceRules rules, std::function<bool(const Candidate&)> admits)
    : rules_(std::move(rules)),
      admits_(std::move(admits)),
      baseline_(rules_.factors.size()),
      leader_(baseline_),
      finalist_(baseline_) {
  Refit();
}

void Race::Add(const RaceTrial& trial) {
  trials_.push_back(trial);
  fitted_ &= trial.stage == Stage::kConfirmation;
  for (const Runner& runner : trial.runners) {
    const Candidate& candidate = runner.candidate;
    if (trial.stage == Stage::kScreening) screened_.insert(candidate);
    if (trial.stage == Stage::kSearch || trial.stage == Stage::kTakingBack)
      searched_.insert(candidate);
    if (runner.figures.empty()) ruled_out_.insert(candidate);
    std::vector<double*> suspects;
    for (size_t factor = 0; factor < candidate.size(); ++factor) {
      if (candidate[factor] == 0) continue;
      double& blame = blame_[{factor, candidate[factor]}];
      if (!runner.figures.empty()) blame = -HUGE_VAL;
      if (blame >= 0) suspects.push_back(&blame);
    }
    for (double* blame : suspects) *blame += suspects.size() == 1 ? 1 : 0.5;
  }
}

void Race::Refit() {
  if (std::exchange(fitted_, true)) return;
  const double fewest_seconds = kFewestTrials * TrialSeconds({baseline_, baseline_});
  longest_ = std::max(1.0, kMostConfirmingShare * rules_.budget_seconds / fewest_seconds);
  effects_.clear();
  for (size_t figure = 0; figure <= rules_.guards.size(); ++figure)
    effects_.emplace_back(rules_.factors, trials_, figure);
  const Merit worth = [&](const Candidate& candidate) { return Worth(candidate); };
  Candidate start = baseline_;
  for (const Candidate& candidate : searched_) {
    if (IsOpen(candidate) && Worth(candidate) > Worth(start)) start = candidate;
  }
  leader_ = BestAdmitted(worth, start);
  finalist_ = TakeBack(leader_);
}

bool Race::IsOpen(const Candidate& candidate) const {
  return !ruled_out_.contains(candidate) && !IsTooLong(candidate) &&
         std::ranges::none_of(blame_, [&](const auto& entry) {
           return entry.second >= 1 && candidate[entry.first.first] == entry.first.second;
         });
}

bool Race::Admit(const Candidate& candidate) {
  if (candidate == baseline_) return true;
  if (IsOpen(candidate) && admits_(candidate)) return true;
  ruled_out_.insert(candidate);
  return false;
}

// How far it seems to lie outside the guards. A `caution` below 0 gives it the benefit of the
// doubt.
double Race::Excess(const Candidate& candidate, double caution) const {
  double excess = 0;
  for (size_t index = 0; index < rules_.guards.size(); ++index) {
    const Guard& guard = rules_.guards[index];
    const Effects& effects = effects_[index + 1];
    const Real origin = guard.relative ? 0 : effects.baseline();
    if (!origin) continue;
    const double errors = caution < 0 ? caution : caution * guard.caution;
    const double margin = errors != 0 ? errors * effects.Doubt(candidate, baseline_) : 0;
    excess += std::max(0.0, *origin + effects.Mean(candidate) + margin - guard.bound);
  }
  return excess;
}

double Race::LeastGain() const { return rules_.threshold / 2; }

double Race::Worth(const Candidate& candidate) const {
  return scores().Mean(candidate) - LeastGain() / 2 * ChangesIn(candidate) -
         GuardPenalty(Excess(candidate, 1));
}

// Makes the best single change until none helps.
Candidate Race::Climb(const Merit& merit, Candidate start) const {
  for (double best = IsOpen(start) ? merit(start) : -HUGE_VAL;;) {
    const Candidate from = start;
    for (size_t factor = 0; factor < from.size(); ++factor) {
      for (int64_t value = 0; value <= rules_.factors[factor].values; ++value) {
        const Candidate next = WithValue(from, factor, value);
        if (value == from[factor] || !IsOpen(next)) continue;
        if (const double own = merit(next); own > best) std::tie(best, start) = std::tie(own, next);
      }
    }
    if (start == from) return start;
  }
}

Candidate Race::BestAdmitted(const Merit& merit, const Candidate& start) {
  for (int refusals = 0; refusals < kMostRefusals; ++refusals) {
    if (Candidate best = Climb(merit, start); Admit(best)) return best;
  }
  return start;
}

// A change earns its place when it gains more than its own doubt, or keeps a guard. Changes that
// were only tried together are each in doubt, and yet may earn their place together.
Candidate Race::TakeBack(const Candidate& leader) {
  Candidate candidate = leader;
  for (;;) {
    std::multimap<double, Candidate> idle;
    for (size_t factor = 0; factor < candidate.size(); ++factor) {
      if (candidate[factor] == 0) continue;
      const Candidate without = WithValue(candidate, factor, 0);
      const double gain = scores().Mean(candidate) - scores().Mean(without);
      const bool doubtful =
          gain < scores().Doubt(candidate, without) &&
          scores().Mean(leader) - scores().Mean(without) < 2 * scores().Doubt(leader, without);
      if ((gain < LeastGain() || doubtful) && Excess(without, 1) <= Excess(candidate, 1))
        idle.emplace(gain, without);
    }
    const auto least = std::ranges::find_if(idle, [&](const auto& it) { return Admit(it.second); });
    if (least == idle.end()) return candidate;
    candidate = least->second;
  }
}

std::vector<Candidate> Race::ToScreen() {
  std::vector<Candidate> waiting;
  for (size_t factor = 0; factor < baseline_.size(); ++factor) {
    for (int64_t value = 1; value <= rules_.factors[factor].values; ++value) {
      const Candidate candidate = WithValue(baseline_, factor, value);
      if (rules_.factors[factor].screened && waiting.size() < kScreenedAtOnce &&
          !screened_.contains(candidate) && Admit(candidate))
        waiting.push_back(candidate);
    }
  }
  return waiting;
}

// By the knowledge gradient: each challenger is the one whose trials are expected to improve the
// leader most for their time, given those chosen before it.
std::vector<Candidate> Race::ToSearch() {
  constexpr double kBenefitOfDoubt = -0.5;
  // What is learnt further from the leader holds less well beside it.
  constexpr double kErrorPerDifference = 0.02;
  const auto hope = [&](const Candidate& candidate) {
    return scores().Mean(candidate) - GuardPenalty(Excess(candidate, kBenefitOfDoubt));
  };
  std::vector<std::vector<double>> gaps(leader_.size());
  for (size_t factor = 0; factor < leader_.size(); ++factor) {
    for (int64_t value = 0; value <= rules_.factors[factor].values; ++value) {
      const Candidate rival = WithValue(leader_, factor, value);
      gaps[factor].push_back(IsOpen(rival) ? std::abs(hope(leader_) - hope(rival)) : HUGE_VAL);
    }
  }
  Effects planned = scores();
  const double trials = HeatTrials(), noise = planned.noise() * std::sqrt(2 / trials);
  const double trial_seconds = trials * RunnerSeconds(false), tree_seconds = TreeSeconds();
  const auto error_of = [&](const Candidate& candidate) {
    double differences = 0;
    for (size_t factor = 0; factor < candidate.size(); ++factor)
      differences += candidate[factor] != leader_[factor] ? 1 : 0;
    return std::hypot(noise, kErrorPerDifference * std::sqrt(differences));
  };
  const auto lesson_of = [&](const Candidate& candidate) {
    const auto shifts = planned.Shifts(candidate, error_of(candidate));
    double gain = 0;
    for (size_t factor = 0; factor < shifts.size(); ++factor) {
      for (size_t value = 0; value < shifts[factor].size(); ++value) {
        gain += GainFromLearning(gaps[factor][value],
                                 std::abs(shifts[factor][value] - shifts[factor][leader_[factor]]));
      }
    }
    return gain;
  };

  std::vector<Candidate> challengers;
  std::set<Candidate> trees = trees_;
  trees.insert(baseline_);
  while (challengers.size() < kRacedAtOnce) {
    const double length = LengthOf(challengers), runners = std::ssize(challengers) + 1;
    const Merit merit = [&](const Candidate& candidate) {
      if (std::ranges::contains(challengers, candidate)) return -HUGE_VAL;
      // One that is much slower has another bottleneck, so it says little.
      const double relevance = std::exp(std::min(0.0, hope(candidate) - hope(leader_)));
      const double own = LengthOf({candidate});
      const double added = (runners + 1) * std::max(length, own) - runners * length;
      return relevance * lesson_of(candidate) /
             (added * trial_seconds + (trees.contains(TreeOf(candidate)) ? 0 : own * tree_seconds));
    };
    std::set<Candidate> starts = {leader_, baseline_};
    starts.insert(trees.begin(), trees.end());
    std::pair best(0.0, baseline_);
    for (const Candidate& start : starts) {
      const Candidate found = Climb(merit, start);
      best = std::max(best, {IsOpen(found) ? merit(found) : 0, found});
    }
    const Candidate chosen = BestAdmitted(merit, best.second);
    if (!Admit(chosen) || !(merit(chosen) > 0) || lesson_of(chosen) < LeastGain() / 20) break;
    challengers.push_back(chosen);
    trees.insert(TreeOf(chosen));
    planned.Expect(chosen, error_of(chosen));
  }
  return challengers;
}

std::vector<Candidate> Race::ToTakeBack() {
  constexpr double kSettledErrors = 2.5;
  std::multimap<double, Candidate> doubtful;
  for (size_t factor = 0; factor < leader_.size(); ++factor) {
    const Candidate without = WithValue(leader_, factor, 0);
    if (without == leader_ || taken_back_.contains(without)) continue;
    const double errors = (scores().Mean(leader_) - scores().Mean(without) - LeastGain()) /
                          scores().Doubt(leader_, without);
    if (errors < kSettledErrors) doubtful.emplace(errors, without);
  }
  std::vector<Candidate> challengers = {leader_};
  bool in_doubt = false;
  for (const auto& [errors, without] : doubtful) {
    if (challengers.size() == kRacedAtOnce || !Admit(without)) continue;
    in_doubt = true;
    taken_back_.insert(without);
    if (without != baseline_) challengers.push_back(without);
  }
  return in_doubt ? challengers : std::vector<Candidate>();
}

Candidate Race::TreeOf(Candidate candidate) const {
  for (size_t factor = 0; factor < candidate.size(); ++factor) {
    if (!rules_.factors[factor].shapes_tree) candidate[factor] = 0;
  }
  return candidate;
}

int64_t Race::NewTrees(const std::vector<Candidate>& candidates) const {
  std::set<Candidate> all = trees_;
  for (const Candidate& candidate : candidates) all.insert(TreeOf(candidate));
  return std::ssize(all) - std::ssize(trees_);
}

// Over the baseline's. Every runner of a trial writes as much as the one with the longest cycle.
// What shortens one kind of cycle may leave another as it is, so it gets no credit.
double Race::LengthOf(const std::vector<Candidate>& runners) const {
  double longest = 1;
  for (const Candidate& runner : runners) {
    double length = 1;
    for (const auto& [factor, value] : std::views::zip(rules_.factors, runner)) {
      if (const auto found = factor.lengths.find(value); found != factor.lengths.end())
        length *= std::max(1.0, found->second);
    }
    longest = std::max(longest, length);
  }
  return longest;
}

double Race::TrialSeconds(const std::vector<Candidate>& runners) const {
  return RunnerSeconds(false) * std::ssize(runners) * LengthOf(runners);
}

// In a trial of the baseline's length. In screening, a runner's load is part of its cost.
double Race::RunnerSeconds(bool screening) const {
  double seconds = 0, runners = 0;
  for (const RaceTrial& trial : trials_) {
    if ((trial.stage == Stage::kScreening) != screening) continue;
    seconds += trial.trial_seconds + (screening ? trial.tree_seconds : 0);
    const auto candidates =
        trial.runners | std::views::transform(&Runner::candidate) | std::ranges::to<std::vector>();
    runners += std::ssize(candidates) * (screening ? 1 : LengthOf(candidates));
  }
  return runners > 0 ? seconds / runners : rules_.trial_seconds;
}

double Race::TreeSeconds() const {
  double seconds = 0, trees = 0;
  for (const RaceTrial& trial : trials_) {
    if (trial.stage == Stage::kScreening) continue;
    seconds += trial.tree_seconds;
    trees += trial.new_trees;
  }
  return trees > 0 ? seconds / trees : rules_.tree_seconds;
}

// A tree that ages far more slowly than those before it writes slowly too.
double Race::MostAgeingSeconds() const {
  constexpr double kMostOverUsual = 3, kAlwaysGranted = 30;
  const double most = kMostShareOfBudget * rules_.budget_seconds;
  if (heat_.stage != Stage::kSearch || searched_.empty()) return most;
  const double usual = TreeSeconds() * LengthOf(heat_.runners);
  return std::min(most, std::max(kAlwaysGranted, kMostOverUsual * usual));
}

double Race::LeastSeconds() const {
  return 2 * TreeSeconds() + (1 + kFewestTrials) * TrialSeconds({baseline_, baseline_});
}

// When a stage must have ended, to leave the later ones their time.
double Race::EndOf(Stage stage) const {
  constexpr double kScreeningShare = 0.2, kTakingBackShare = 0.15;
  constexpr double kUsualConfirmingShare = 0.2;
  const double budget = rules_.budget_seconds;
  if (stage == Stage::kScreening) return kScreeningShare * budget;
  // Long trials are quiet ones, so fewer of them will do.
  const double trial = TrialSeconds({baseline_, finalist_});
  const double trials = rules_.confirming_trials
                            ? *rules_.confirming_trials
                            : std::clamp(kUsualConfirmingShare * budget / trial, 4.0, 8.0);
  const double confirming = TreeSeconds() + trials * trial;
  const double end = budget - std::clamp(confirming, kLeastConfirmingShare * budget,
                                         kMostConfirmingShare * budget);
  // Time that would age no tree is of more use to the search.
  const bool takes_back = kTakingBackShare * end > 2 * TreeSeconds() + 3 * RunnerSeconds(false);
  return stage == Stage::kSearch && takes_back ? (1 - kTakingBackShare) * end : end;
}

// Until the noise is small, or until a new tree would tell more for its time.
int64_t Race::HeatTrials() const {
  constexpr double kEnoughError = 0.03, kMostHeatTrials = 8;
  return std::llround(std::clamp(std::min(std::pow(scores().noise() / kEnoughError, 2),
                                          0.6 * TreeSeconds() / RunnerSeconds(false)),
                                 1.0, kMostHeatTrials));
}

// With as many of the challengers as the time allows. False when it allows none.
bool Race::Begin(std::vector<Candidate> challengers, double seconds_left) {
  const bool screening = heat_.stage == Stage::kScreening;
  const double trials = screening ? 1 : HeatTrials();
  // Without one heat there would be nothing to confirm.
  const bool granted = heat_.stage == Stage::kSearch && searched_.empty();
  challengers.insert(challengers.begin(), baseline_);
  for (; challengers.size() > 1; challengers.pop_back()) {
    const double seconds = screening ? RunnerSeconds(true) * std::ssize(challengers)
                                     : NewTrees(challengers) * TreeSeconds() +
                                           std::min(trials, 2.0) * TrialSeconds(challengers);
    if (seconds > seconds_left && !(granted && challengers.size() == 2)) continue;
    heat_.runners = challengers;
    heat_trials_left_ = std::llround(trials);
    return true;
  }
  return false;
}

// Drops the runners that have failed or lost.
bool Race::GoesOn(double seconds_left) {
  constexpr double kLosingErrors = 3;
  if (heat_trials_left_ <= 0) return false;
  const double lead = scores().Mean(leader_);
  std::erase_if(heat_.runners, [&](const Candidate& runner) {
    if (runner == baseline_) return false;
    return !IsOpen(runner) || Excess(runner, -kLosingErrors) > Excess(leader_, 1) ||
           (SeemsWithinGuards(leader_) &&
            scores().Mean(runner) + kLosingErrors * scores().Doubt(runner, leader_) < lead);
  });
  return heat_.runners.size() > 1 && TrialSeconds(heat_.runners) <= seconds_left;
}

// It looks at the interval's width alone, never at where it lies.
bool Race::WantsConfirming(double seconds_spent) const {
  constexpr int64_t kTrialsBeforeStopping = 10, kMostConfirmingTrials = 100;
  // The baseline is measured once more, for the report to describe it.
  if (finalist_ == baseline_) return trials_.empty() || trials_.back().stage != heat_.stage;
  if (ruled_out_.contains(finalist_)) return false;
  const Estimate gain = Confirmed().gain;
  if (rules_.confirming_trials) return gain.samples < *rules_.confirming_trials;
  if (gain.samples < kFewestTrials) return true;
  const bool narrow = gain.samples >= kTrialsBeforeStopping && gain.half_width <= rules_.precision;
  return !narrow && gain.samples < kMostConfirmingTrials &&
         seconds_spent + TrialSeconds({baseline_, finalist_}) <= rules_.budget_seconds;
}

std::optional<Heat> Race::Next(double seconds_spent) {
  Refit();
  if (heat_.stage == Stage::kScreening && !searched_.empty()) heat_.stage = Stage::kSearch;
  while (heat_.stage != Stage::kConfirmation) {
    const double left = EndOf(heat_.stage) - seconds_spent;
    if (GoesOn(left)) break;
    heat_trials_left_ = 0;
    if (Begin(heat_.stage == Stage::kScreening ? ToScreen()
              : heat_.stage == Stage::kSearch  ? ToSearch()
                                               : ToTakeBack(),
              left))
      break;
    heat_.stage = static_cast<Stage>(static_cast<int>(heat_.stage) + 1);
  }
  --heat_trials_left_;
  if (heat_.stage == Stage::kConfirmation) {
    if (!WantsConfirming(seconds_spent)) return {};
    heat_.runners = {baseline_};
    if (finalist_ != baseline_) heat_.runners.push_back(finalist_);
  }
  heat_.ageing_seconds = MostAgeingSeconds();
  heat_.cycle_seconds = kMostShareOfBudget * rules_.budget_seconds;
  const std::vector<Candidate> held_before = std::exchange(heat_.held, heat_.runners);
  if (heat_.stage == Stage::kScreening) return heat_;
  heat_.new_trees = NewTrees(heat_.runners);
  const auto leading = std::ranges::find_if(
      held_before, [&](const Candidate& held) { return TreeOf(held) == TreeOf(leader_); });
  if (leading != held_before.end() && NewTrees({leader_}) == 0) heat_.held.push_back(*leading);
  trees_.clear();
  for (const Candidate& candidate : heat_.held) trees_.insert(TreeOf(candidate));
  return heat_;
}

Confirmation Race::Confirmed() const {
  std::vector<std::vector<double>> logs(rules_.guards.size() + 1);
  for (const RaceTrial& trial : trials_) {
    const Runner &control = trial.runners.front(), &own = trial.runners.back();
    if (trial.stage != Stage::kConfirmation || own.candidate != finalist_) continue;
    for (size_t figure = 0; figure < own.figures.size(); ++figure) {
      const bool relative = figure == 0 || rules_.guards[figure - 1].relative;
      const Real origin = relative ? control.figures[figure] : 0;
      if (origin && own.figures[figure]) logs[figure].push_back(*own.figures[figure] - *origin);
    }
  }
  Confirmation confirmation{EstimateMean(logs[0])};
  const Estimate& gain = confirmation.gain;
  confirmation.better = gain.half_width && *gain.mean > *gain.half_width &&
                        *gain.mean >= std::log1p(rules_.threshold);
  for (size_t index = 0; index < rules_.guards.size(); ++index) {
    const Real figure = confirmation.guarded.emplace_back(EstimateMean(logs[index + 1]).mean);
    confirmation.within_guards &= !(figure > rules_.guards[index].bound);
  }
  return confirmation;
}

}  // namespace rocksbench
