#include "explain/narrowing.h"

#include <algorithm>
#include <cmath>

#include "analysis/wording.h"
#include "base/error.h"

namespace rocksbench {
namespace {

constexpr size_t kMostCauses = 6;
constexpr int64_t kMostProbeTrials = 60;
// A probe looks after every trial, so each look must be stricter than a single one. A mistake costs
// only time: the fresh trials decide what is reported.
constexpr double kErrorRateOfALook = 0.005;

double Margin(const Estimate& effect, double error_rate) {
  return effect.deviation ? HalfWidth(*effect.deviation, effect.samples, error_rate) : HUGE_VAL;
}

double SizeOf(const Estimate& effect) { return std::abs(effect.mean.value_or(0)); }

std::pair<OptionNames, OptionNames> Halves(const OptionNames& options) {
  const auto middle = options.begin() + std::ssize(options) / 2;
  return {{options.begin(), middle}, {middle, options.end()}};
}

}  // namespace

Narrowing::Narrowing(ExplainedCase& subject, NarrowingRules rules, CaseMaker make,
                     std::function<void()> advanced, std::span<const Measurement> earlier,
                     uint64_t seed)
    : subject_(subject),
      search_(subject.search),
      rules_(std::move(rules)),
      make_(std::move(make)),
      advanced_(std::move(advanced)),
      earlier_(earlier),
      random_(seed) {
  search_.stopped.reset();
}

// Returns whether a step is left to search.
bool Narrowing::SkipFinishedSteps() {
  if (OptionsBesides(subject_, search_.causes).empty())
    search_.steps_done = std::ssize(subject_.steps);
  return search_.steps_done < std::ssize(subject_.steps);
}

Ladder Narrowing::NextLadder() const {
  const OptionNames foot = Joined(search_.causes, search_.alongside);
  if (search_.suspects.empty()) return {foot, Joined(foot, OptionsBesides(subject_, foot))};
  return {foot, Joined(foot, Halves(search_.suspects).first), Joined(foot, search_.suspects)};
}

void Narrowing::Begin(double seconds_spent) {
  Case& subject = cases_.emplace_back(make_(NextLadder()));
  // Probes share arms, but not trials.
  subject.condition +=
      fmt::format("{}probe {}", subject.condition.empty() ? "" : " ", search_.probes + 1);
  // Some time is kept for the halvings to come, and for what they leave.
  const double probes_left =
      search_.suspects.empty() ? 3 : 2 + std::ceil(std::log2(search_.suspects.size()));
  probe_.emplace(Probe{subject, CaseHistory(subject, FindMetric(rules_.metric)),
                       (rules_.deadline - seconds_spent) / probes_left,
                       TrialsOf(subject, earlier_)});
  probe_->history.Resume(probe_->trials);
}

Estimate Narrowing::Effect(size_t rung) const {
  return LogRatio(probe_->subject, rung, rung + 1, subject_.steps.at(search_.steps_done),
                  rules_.metric, probe_->trials);
}

bool Narrowing::Matters(const Estimate& effect, double error_rate) const {
  return SizeOf(effect) > std::max(Margin(effect, error_rate), rules_.threshold / 2);
}

// Returns whether the probe has ended.
bool Narrowing::Decide() {
  const CaseHistory& history = probe_->history;
  if (history.trials() < kFewestTrials) return false;
  const Estimate first = Effect(0);
  const bool last_look = history.trials() >= kMostProbeTrials ||
                         history.seconds() >= probe_->seconds_allowed || !first.mean;
  if (search_.suspects.empty()) {
    const bool small = SizeOf(first) + Margin(first, kErrorRateOfALook) < rules_.threshold;
    const bool matters = Matters(first, last_look ? kErrorRate : kErrorRateOfALook);
    if (!small && !matters && !last_look) return false;
    if (small || !matters) {
      ++search_.steps_done;
    } else if (search_.causes.size() < kMostCauses) {
      search_.suspects = OptionsBesides(subject_, search_.causes);
    } else {
      search_.stopped = fmt::format("it names at most {} options", kMostCauses);
    }
  } else {
    const Estimate second = Effect(1);
    const bool in_first = SizeOf(first) >= SizeOf(second);
    if (!last_look && !Matters(in_first ? first : second, kErrorRateOfALook)) return false;
    const auto [first_half, second_half] = Halves(search_.suspects);
    if (!in_first) search_.alongside = Joined(search_.alongside, first_half);
    search_.suspects = in_first ? first_half : second_half;
  }
  if (search_.suspects.size() == 1) {
    search_.causes.push_back(search_.suspects.front());
    search_.suspects.clear();
    search_.alongside.clear();
  }
  ++search_.probes;
  return true;
}

void Narrowing::Stop(std::string reason) {
  search_.stopped = std::move(reason);
  advanced_();
}

std::optional<TrialRequest> Narrowing::Next(double seconds_spent) {
  while (!search_.stopped && SkipFinishedSteps()) {
    if (probe_ && Decide()) {
      probe_.reset();
      advanced_();
    } else if (rules_.strict && seconds_spent >= rules_.deadline) {
      Stop("the budget ended; raise --budget and add --resume");
    } else if (!probe_) {
      try {
        Begin(seconds_spent);
      } catch (const InputError& error) {
        Stop(fmt::format("some options cannot be set back alone ({})", error.what()));
      }
    } else if (std::vector<size_t> order = probe_->history.NextOrder(random_);
               order.size() < probe_->subject.tasks.size()) {
      const auto failed = std::ranges::find_if(
          probe_->trials, [](const Measurement& trial) { return trial.error.has_value(); });
      Stop(fmt::format("{} failed ({})", failed->arm, *failed->error));
    } else {
      return TrialRequest{&probe_->subject, probe_->history.NextNumber(0, 1), std::move(order),
                          rules_.ageing_seconds, rules_.ageing_seconds};
    }
  }
  return {};
}

void Narrowing::Add(const TrialRequest& trial, std::span<const Measurement> measurements) {
  probe_->history.Add(trial.number, measurements);
  probe_->trials.insert(probe_->trials.end(), measurements.begin(), measurements.end());
}

Outlook Narrowing::Look(double seconds_spent) const {
  const size_t open = search_.suspects.empty() ? subject_.changes.size() - search_.causes.size()
                                               : search_.suspects.size();
  return {std::max(0.0, rules_.deadline - seconds_spent) + rules_.seconds_after,
          fmt::format("{} {}, trial {}", search_.suspects.empty() ? "trying" : "halving",
                      CountOf(open, "option"), probe_ ? probe_->history.trials() + 1 : 1)};
}

}  // namespace rocksbench
