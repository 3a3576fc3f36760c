#pragma once

#include <random>
#include <span>

#include "analysis/compare.h"
#include "plan/plan.h"

namespace rocksbench {

// What one case's trials have given so far, and who runs in its next.
class CaseHistory {
 public:
  CaseHistory(const Case& subject, const Metric& metric);

  // Counts the attempts of an earlier run in which every arm has a result. The others run again.
  void Resume(std::span<const Measurement> earlier);
  void Add(int64_t number, std::span<const Measurement> measurements);

  // The first that is missing of first, first + stride and so on.
  int64_t NextNumber(int64_t first, int64_t stride) const;
  // The arms that have not failed twice running. Over as many trials as there are arms, each takes
  // each place once, since the first to start runs measurably slower.
  std::vector<size_t> NextOrder(std::mt19937_64& random);

  const Case& subject() const { return *subject_; }
  int64_t trials() const { return std::ssize(numbers_); }
  double seconds() const { return seconds_; }
  // Whether failures have left nothing to pair.
  bool abandoned() const;
  // Whether no arm that is left can get a verdict, for want of a steady state.
  bool unsteady() const;
  // The widest interval of an arm that is left, in logs, as it was that many trials ago.
  Real HalfWidth(int64_t trials_ago = 0) const;

 private:
  struct ArmHistory {
    int failures = 0;  // In a row.
    bool unsteady = false;
    // For each step: the logarithm of its ratio to the baseline or, when alone, of its own value.
    std::map<std::string, std::vector<double>> logs;

    bool left() const;
  };

  const Case* subject_;
  const Metric* metric_;
  std::vector<ArmHistory> arms_;
  std::set<int64_t> numbers_;
  double seconds_ = 0;
  std::vector<Real> half_widths_;  // After each trial.
  std::vector<size_t> order_;
  size_t orders_given_ = 0;
};

}  // namespace rocksbench
