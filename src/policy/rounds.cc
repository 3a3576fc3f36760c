#include "policy/rounds.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace rocksbench {
namespace {

// A width that is small by chance would end the trials on an interval that is too narrow. So it
// must also have been small this many trials ago, which dilutes the luck that made it so.
constexpr int64_t kTrialsAgo = 4;
constexpr int64_t kTrialsBeforeStopping = 10;

// Looks at the interval's width alone, never at where it lies.
bool IsNarrow(const CaseHistory& history, double precision) {
  // Without a width, as when the metric does not apply to the step, more trials would not help.
  if (!history.HalfWidth()) return history.trials() >= kFewestTrials;
  return history.trials() >= kTrialsBeforeStopping && *history.HalfWidth() <= precision &&
         history.HalfWidth(kTrialsAgo).value_or(HUGE_VAL) <= precision;
}

}  // namespace

Rounds::Rounds(const Plan& plan, std::span<const Measurement> earlier, uint64_t seed)
    : plan_(plan),
      precision_(plan.effort.precision * std::sqrt(plan.manifest.shards)),
      random_(seed) {
  for (const Case& subject : plan.cases)
    histories_.emplace_back(subject, FindMetric(plan.manifest.metric)).Resume(earlier);
}

bool Rounds::WantsMore(const CaseHistory& history) const {
  if (history.abandoned() || history.trials() >= plan_.OwnTrials()) return false;
  if (plan_.effort.trials) return true;
  return history.unsteady() ? history.trials() < kFewestTrials : !IsNarrow(history, precision_);
}

// The trials that a case gets whatever the budget.
int64_t Rounds::GrantedTrials(const CaseHistory& history) const {
  if (plan_.effort.budget_is_strict) return 1;
  return plan_.effort.trials ? kMostTrials : history.unsteady() ? 1 : kFewestTrials;
}

double Rounds::SecondsPerTrial(const CaseHistory& history) const {
  return history.trials() > 0 ? history.seconds() / history.trials() : history.subject().Seconds();
}

// The first trials of all cases must fit the budget, so each gets a share of what is left.
void Rounds::SetLimits(TrialRequest& trial, const CaseHistory& history,
                       double seconds_spent) const {
  const Effort& effort = plan_.effort;
  if (effort.trials && !effort.budget_is_strict) return;
  std::set<const Recipe*> to_age, aged;
  int64_t waiting = 0;
  for (const CaseHistory& other : histories_) {
    const bool waits = other.trials() == 0 || &other == &history;
    waiting += waits ? 1 : 0;
    for (const Task& task : other.subject().tasks) {
      for (const Recipe* recipe = task.start.get(); recipe; recipe = recipe->maker.start.get()) {
        if (recipe->aged()) (waits ? to_age : aged).insert(recipe);
      }
    }
  }
  std::erase_if(to_age, [&](const Recipe* recipe) { return aged.contains(recipe); });
  constexpr double kAgeingShare = 0.6, kLeastSeconds = 0.1;
  const double left = effort.budget_seconds - seconds_spent;
  trial.ageing_seconds =
      std::max(kLeastSeconds, kAgeingShare * left / std::max<size_t>(1, to_age.size()));
  if (history.trials() > 0 && !history.unsteady()) return;
  const double share = effort.budget_is_strict
                           ? left * (to_age.empty() ? 1 : 1 - kAgeingShare) / waiting
                           : effort.budget_seconds / std::min<double>(waiting, kFewestTrials);
  trial.cycle_seconds = std::max(kLeastSeconds, share / trial.tasks.size());
}

std::optional<TrialRequest> Rounds::Next(double seconds_spent) {
  CaseHistory* next = nullptr;
  for (CaseHistory& history : histories_) {
    const bool affordable = seconds_spent + SecondsPerTrial(history) <= plan_.effort.budget_seconds;
    if (!WantsMore(history) || !(affordable || history.trials() < GrantedTrials(history))) continue;
    if (next == nullptr || history.trials() < next->trials()) next = &history;
  }
  current_ = next;
  if (next == nullptr) return {};
  TrialRequest trial{&next->subject(),
                     next->NextNumber(plan_.manifest.shard - 1, plan_.manifest.shards),
                     next->NextOrder(random_)};
  SetLimits(trial, *next, seconds_spent);
  return trial;
}

void Rounds::Add(const TrialRequest& trial, std::span<const Measurement> measurements) {
  histories_[trial.subject - plan_.cases.data()].Add(trial.number, measurements);
}

Outlook Rounds::Look(double seconds_spent) const {
  const Effort& effort = plan_.effort;
  double granted = 0, wanted = 0;
  for (const CaseHistory& history : histories_) {
    if (!WantsMore(history)) continue;
    const double done = history.trials();
    double trials = plan_.OwnTrials();
    if (!effort.trials && history.HalfWidth() && precision_ > 0) {
      const double by_width = done * std::pow(*history.HalfWidth() / precision_, 2) + kTrialsAgo;
      trials = std::min(trials, std::max<double>({by_width, kTrialsBeforeStopping, done + 1}));
    }
    const double each = SecondsPerTrial(history);
    wanted += (trials - done) * each;
    // The one under way is in the time spent.
    const double owed = std::min<double>(trials, GrantedTrials(history)) - done;
    granted += std::max(0.0, owed - (&history == current_ ? 1 : 0)) * each;
  }
  Outlook outlook{std::max(granted, std::min(wanted, effort.budget_seconds - seconds_spent))};
  constexpr double kSlack = 1.1;
  if (effort.budget_is_strict && seconds_spent + granted > kSlack * effort.budget_seconds)
    outlook.overrun_seconds = seconds_spent + granted;
  if (current_ == nullptr) return outlook;
  const Real width = current_->HalfWidth();
  outlook.standing = fmt::format("trial {}{}", current_->trials() + 1,
                                 width ? fmt::format(" (±{:.1f}% so far)", *width * 100) : "");
  return outlook;
}

}  // namespace rocksbench
