#include "tuning/scoring.h"

#include <algorithm>
#include <cmath>

#include "analysis/compare.h"
#include "base/error.h"
#include "base/units.h"

namespace rocksbench {
namespace {

// The share of time stalled is often 0, which has no logarithm.
double FloorOf(Figure figure) { return figure == Figure::kStallRatio ? 0.001 : 0; }

std::string LimitValueText(Unit unit, double value) {
  switch (unit) {
    case Unit::kNanoseconds:
      return FormatSeconds(value / 1e9);
    case Unit::kBytes:
      return FormatBytes(value);
    case Unit::kShare:
      return fmt::format("{:.1f}%", std::max(0.0, value) * 100);
    default:
      return FormatAmount(value);
  }
}

}  // namespace

Scoring::Scoring(const Plan& baseline, std::vector<Limit> limits)
    : metric_(FindMetric(baseline.manifest.metric)) {
  if (std::ranges::none_of(
          limits, [](const Limit& limit) { return limit.metric->figure == Figure::kSpaceBytes; }))
    limits.push_back(ParseLimit("space=1.25x"));
  for (size_t index = 0; index < baseline.cases.size(); ++index) {
    const Assessment& step = baseline.cases[index].tasks[0].assessment;
    const bool writes = step.steady ? step.steady->writing != Writing::kNone : !step.only_reads;
    if (writes || !metric_.needs_writes) judged_.push_back(index);
  }
  if (judged_.empty())
    throw InputError("no step writes, so none has a {}. Name another --metric.", metric_.label);

  constexpr double kLimitCaution = 1, kKeptPace = 0.95;
  for (size_t index = 0; index < baseline.cases.size(); ++index) {
    const Case& subject = baseline.cases[index];
    const auto add = [&](const std::string& name, Figure figure, bool more_is_better, bool is_limit,
                         double bound, bool relative, const Metric* metric = nullptr) {
      const Metric* one_kind = metric != nullptr && !metric->operation.empty() ? metric : nullptr;
      const double sign = more_is_better ? -1 : 1;
      const double edge = std::log(bound + (relative ? 0 : FloorOf(figure)));
      checks_.push_back({name, subject.Name(), index, figure, one_kind, sign, is_limit,
                         Guard{sign * edge, relative, is_limit ? kLimitCaution : 0}});
    };
    for (const Limit& limit : limits) {
      add(limit.text,
          limit.metric->figure == Figure::kUnstalledRatio ? Figure::kStallRatio
                                                          : limit.metric->figure,
          limit.metric->IsThroughput(), true, limit.bound, limit.relative, limit.metric);
    }
    if (judged_.size() > 1 && std::ranges::contains(judged_, index)) {
      const double least = baseline.manifest.threshold;
      add("no step gets worse", metric_.figure, metric_.higher_is_better, false,
          metric_.higher_is_better ? 1 - least : 1 + least, true, &metric_);
    }
    // Readers gain from a writer that falls behind, and any other metric from a rate that does.
    const Assessment& step = subject.tasks[0].assessment;
    if (!step.readers.empty() && !step.only_reads)
      add("the writer keeps its pace", Figure::kWriterOpsPerSec, true, false, kKeptPace, true);
    if (step.fixed_rate) add("the rate is kept", Figure::kOpsPerSec, true, false, kKeptPace, true);
  }
}

std::vector<Guard> Scoring::guards() const {
  std::vector<Guard> guards;
  guards.reserve(checks_.size());
  for (const Check& check : checks_) guards.push_back(check.guard);
  return guards;
}

Runner Scoring::Score(const Candidate& candidate, std::span<const Measurement> own) const {
  const auto failed = [&](const Measurement& measurement, const std::string& why) {
    return Runner{candidate, {}, fmt::format("in {}, {}", measurement.step, why)};
  };
  for (const Measurement& measurement : own) {
    const std::optional<Result>& result = measurement.result;
    if (!result) return failed(measurement, measurement.error.value_or("it gave no result"));
    if (!result->valid) {
      return failed(measurement,
                    "its result is not valid" +
                        (result->warnings.empty() ? "" : ": " + result->warnings[0].finding));
    }
    if (result->steady && !result->steady->reached) {
      return failed(measurement, fmt::format("it reached no steady state: {}. {}",
                                             result->steady->reason, result->steady->remedy));
    }
  }
  double sum = 0;
  for (const size_t index : judged_) {
    const Real value = JudgedValue(own[index], metric_);
    if (!value) return failed(own[index], fmt::format("it has no {}", metric_.label));
    sum += std::log(*value);
  }
  Runner runner{candidate, {(metric_.higher_is_better ? sum : -sum) / std::ssize(judged_)}};
  for (const Check& check : checks_) {
    const Result& result = *own[check.case_index].result;
    const Real value = check.one_kind != nullptr ? check.one_kind->Read(result)
                                                 : InfoOf(check.figure).read(result);
    const double lifted = value ? *value + FloorOf(check.figure) : 0;
    runner.figures.push_back(lifted > 0 ? Real(check.sign * std::log(lifted)) : Real());
  }
  return runner;
}

double Scoring::RatioOf(double gain) const {
  return std::exp(metric_.higher_is_better ? gain : -gain);
}

Recommendation Scoring::Describe(const TextMap& flags, const Estimate& gain) const {
  Recommendation described{flags, RatioOf(gain.mean.value_or(0))};
  if (gain.half_width) {
    described.ratio_low = described.ratio / std::exp(*gain.half_width);
    described.ratio_high = described.ratio * std::exp(*gain.half_width);
  }
  return described;
}

std::vector<CheckedLimit> Scoring::Describe(const Confirmation& confirmation) const {
  std::vector<CheckedLimit> checked;
  for (size_t index = 0; index < checks_.size(); ++index) {
    const Check& check = checks_[index];
    const Real figure = confirmation.guarded[index];
    CheckedLimit limit{check.name, check.step, "", !(figure > check.guard.bound)};
    if (figure) {
      const double value = std::exp(check.sign * *figure);
      limit.value = check.guard.relative
                        ? fmt::format("{:.2f}x", value)
                        : LimitValueText(InfoOf(check.figure).unit, value - FloorOf(check.figure));
    }
    if (check.is_limit || !limit.holds) checked.push_back(std::move(limit));
  }
  return checked;
}

}  // namespace rocksbench
