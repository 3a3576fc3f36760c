#include "policy/rate_search.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/units.h"

namespace rocksbench {
namespace {

constexpr int64_t kMostRateFailures = 3, kMostRateTrials = 1000;
// With one cycle, debt has no time to grow, and p99 rests on a single compaction.
constexpr int64_t kCyclesForRate = 3;

int64_t TrialsOf(const ArmCapacity& search) {
  return std::ssize(search.trials) + (search.full_speed ? 1 : 0) + search.failures;
}

RateBelief BeliefOf(const ArmCapacity& search) {
  return {search.full_speed.value_or(1), search.trials};
}

void RequireReadable(std::span<const Limit> limits, const Result& result) {
  for (const Limit& limit : limits) {
    if (limit.metric->needs_writes || limit.Read(result)) continue;
    throw InputError("{} has no {}, so --limit {} cannot be checked. Name another limit or step.",
                     result.benchmark, limit.metric->label, limit.text);
  }
}

}  // namespace

std::vector<std::string> BrokenLimits(const Result& result, std::span<const Limit> limits) {
  constexpr double kMostDebtGrowth = 0.25;  // Less is how one cycle's end differs from another's.
  std::vector<std::string> broken;
  for (const Limit& limit : limits) {
    if (!limit.Holds(limit.Read(result).value_or(0))) broken.push_back(limit.text);
  }
  if (result.rate && !result.rate->sustained) broken.emplace_back("rate");
  if (result.steady && result.steady->debt_growth > kMostDebtGrowth) broken.emplace_back("debt");
  return broken;
}

RateSearch::RateSearch(const Plan& plan, std::vector<Limit> limits, Capacity earlier,
                       CasesAt cases_at, Keep keep)
    : plan_(plan),
      limits_(std::move(limits)),
      found_(std::move(earlier)),
      cases_at_(std::move(cases_at)),
      keep_(std::move(keep)) {
  for (ArmCapacity& search : found_.searches) search.failures = 0;
  if (!found_.searches.empty()) return;
  for (const Limit& limit : limits_) found_.limits.push_back(limit.text);
  for (const Case& subject : plan.cases) {
    for (const Task& task : subject.tasks)
      found_.searches.push_back({subject.steps[0], subject.condition, task.arm.name});
  }
  keep_(found_);
}

bool RateSearch::WantsMore(const ArmCapacity& search) const {
  if (search.failures >= kMostRateFailures) return false;
  const int64_t trials = std::ssize(search.trials);
  if (plan_.effort.trials) return trials < std::min(*plan_.effort.trials, kMostRateTrials);
  if (search.none_holds || trials >= kMostRateTrials) return false;
  return !search.capacity || std::log(search.capacity->rate_high / search.capacity->rate_low) / 2 >
                                 plan_.effort.precision;
}

std::optional<TrialRequest> RateSearch::Next(double seconds_spent) {
  const Effort& effort = plan_.effort;
  const bool has_budget = !effort.trials || effort.budget_is_strict;
  const double left = effort.budget_seconds - seconds_spent;
  const ArmCapacity* next = nullptr;
  for (const ArmCapacity& search : found_.searches) {
    const bool granted = TrialsOf(search) < (effort.budget_is_strict ? 1 : 1 + kFewestTrials);
    if (!WantsMore(search) || (has_budget && left < last_seconds_ && !granted)) continue;
    if (next == nullptr || TrialsOf(search) < TrialsOf(*next)) next = &search;
  }
  if (next == nullptr) return {};
  current_ = next - found_.searches.data();
  rate_ = next->full_speed ? BeliefOf(*next).NextRate() : 0;
  subject_ = rate_ > 0 ? cases_at_(rate_)[current_ / arms()] : plan_.cases[current_ / arms()];
  Task task = subject_.tasks[current_ % arms()];
  // Debt that one rate left must not be charged to the next.
  task.running_tree.clear();
  if (task.assessment.steady && task.assessment.steady->writing == Writing::kPaced)
    task.assessment.steady->span_bytes *= kCyclesForRate;
  subject_.tasks = {std::move(task)};
  subject_.schedule = Schedule::kWhole;
  subject_.why_no_turns = "each arm is offered its own rate";
  TrialRequest trial{&subject_, TrialsOf(*next), {0}};
  if (has_budget) {
    // Each search ages two trees: for full speed, and for a paced writer.
    const double share = effort.budget_seconds / found_.searches.size();
    trial.ageing_seconds = 0.3 * share;
    trial.cycle_seconds = 0.2 * share;
  }
  return trial;
}

void RateSearch::Add(const TrialRequest& /*trial*/, std::span<const Measurement> measurements) {
  ArmCapacity& search = found_.searches[current_];
  const std::optional<Result>& result = measurements[0].result;
  last_seconds_ = measurements[0].wall_seconds;
  if (!result || !result->valid || result->ops_per_sec.value_or(0) <= 0) {
    ++search.failures;
  } else if (rate_ == 0) {
    RequireReadable(limits_, *result);
    search.full_speed = result->ops_per_sec;
  } else {
    const Latency& latency = result->latency_ns;
    search.trials.push_back({rate_, BrokenLimits(*result, limits_), latency.p50, latency.p99,
                             latency.p999, !result->steady || result->steady->reached});
    Conclude(current_);
  }
  keep_(found_);
}

void RateSearch::Conclude(size_t index) {
  ArmCapacity& search = found_.searches[index];
  const RateBelief belief = BeliefOf(search);
  const auto is_held = [](const RateTrial& trial) { return trial.broken.empty(); };
  search.none_holds = belief.NoneHolds();
  search.capacity.reset();
  if (!search.none_holds && std::ranges::any_of(search.trials, is_held))
    search.capacity = belief.Estimate();

  const std::span<ArmCapacity> group(&found_.searches[index - index % arms()], arms());
  for (ArmCapacity& arm : group.subspan(1)) {
    if (&arm != &search && &search != group.data()) continue;
    arm.ratio = arm.ratio_low = arm.ratio_high = Real();
    if (!arm.capacity || !group[0].capacity) continue;
    const auto [ratio, low, high] = BeliefOf(arm).RatioTo(BeliefOf(group[0]));
    std::tie(arm.ratio, arm.ratio_low, arm.ratio_high) = std::tuple(ratio, low, high);
  }
}

Outlook RateSearch::Look(double seconds_spent) const {
  const std::optional<RateEstimate>& capacity = found_.searches[current_].capacity;
  Outlook outlook{std::max(0.0, plan_.effort.budget_seconds - seconds_spent),
                  found_.searches[current_].arm};
  if (capacity) {
    outlook.standing += fmt::format(" ({} to {} a second so far)", FormatAmount(capacity->rate_low),
                                    FormatAmount(capacity->rate_high));
  }
  return outlook;
}

}  // namespace rocksbench
