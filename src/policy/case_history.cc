#include "policy/case_history.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace rocksbench {

bool CaseHistory::ArmHistory::left() const {
  constexpr int kFailuresBeforeGivingUp = 2;
  return failures < kFailuresBeforeGivingUp;
}

CaseHistory::CaseHistory(const Case& subject, const Metric& metric)
    : subject_(&subject), metric_(&metric), arms_(subject.tasks.size()), order_(arms_.size()) {
  std::iota(order_.begin(), order_.end(), 0);
}

void CaseHistory::Resume(std::span<const Measurement> earlier) {
  const std::vector<std::string> steps = subject_->MeasuredSteps();
  std::map<std::pair<int64_t, std::string>, std::vector<Measurement>> attempts;
  for (const Measurement& measurement : earlier) {
    if (measurement.result && measurement.condition == subject_->condition &&
        std::ranges::contains(steps, measurement.step)) {
      attempts[{measurement.trial, measurement.attempt}].push_back(measurement);
    }
  }
  for (const auto& [attempt, measurements] : attempts) {
    if (measurements.size() == arms_.size() * steps.size() && !numbers_.contains(attempt.first))
      Add(attempt.first, measurements);
  }
}

void CaseHistory::Add(int64_t number, std::span<const Measurement> measurements) {
  numbers_.insert(number);
  const std::string& baseline = subject_->tasks[0].arm.name;
  std::map<std::string_view, Real> baselines;  // By step.
  for (const Measurement& measurement : measurements) {
    seconds_ += measurement.wall_seconds;
    if (measurement.arm == baseline)
      baselines[measurement.step] = JudgedValue(measurement, *metric_);
  }
  Real widest;
  for (size_t index = 0; index < arms_.size(); ++index) {
    ArmHistory& arm = arms_[index];
    std::optional<bool> failed;
    for (const Measurement& measurement : measurements) {
      if (measurement.arm != subject_->tasks[index].arm.name) continue;
      failed = failed == true || !measurement.result;
      if (!measurement.result) continue;
      arm.unsteady |= measurement.result->steady && !measurement.result->steady->reached;
      const Real over = JudgedValue(measurement, *metric_);
      const Real under = arms_.size() == 1 ? 1 : index > 0 ? baselines[measurement.step] : Real();
      if (over && under) arm.logs[measurement.step].push_back(std::log(*over / *under));
    }
    if (failed) arm.failures = *failed ? arm.failures + 1 : 0;
    if (!arm.left() || arm.unsteady) continue;
    for (const auto& [step, logs] : arm.logs)
      widest = std::max(widest, EstimateMean(logs).half_width);
  }
  half_widths_.push_back(widest);
}

int64_t CaseHistory::NextNumber(int64_t first, int64_t stride) const {
  int64_t number = first;
  for (auto done = numbers_.begin(); done != numbers_.end() && *done == number; ++done)
    number += stride;
  return number;
}

std::vector<size_t> CaseHistory::NextOrder(std::mt19937_64& random) {
  if (orders_given_++ % order_.size() == 0) {
    std::ranges::shuffle(order_, random);
  } else {
    std::ranges::rotate(order_, order_.begin() + 1);
  }
  std::vector<size_t> order = order_;
  std::erase_if(order, [&](size_t arm) { return !arms_[arm].left(); });
  return order;
}

bool CaseHistory::abandoned() const {
  const auto left = std::ranges::count_if(arms_, &ArmHistory::left);
  return !arms_[0].left() || (left == 1 && arms_.size() > 1);
}

bool CaseHistory::unsteady() const {
  return arms_[0].unsteady || (arms_.size() > 1 && std::all_of(arms_.begin() + 1, arms_.end(),
                                                               [](const ArmHistory& arm) {
                                                                 return arm.unsteady || !arm.left();
                                                               }));
}

Real CaseHistory::HalfWidth(int64_t trials_ago) const {
  return trials_ago < std::ssize(half_widths_) ? half_widths_.rbegin()[trials_ago] : Real();
}

}  // namespace rocksbench
