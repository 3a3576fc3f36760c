#pragma once

#include <random>
#include <set>

#include "plan/plan.h"

namespace rocksbench {

// What one case has had so far, and who runs in its next trial.
class Tally {
 public:
  Tally(const Manifest& manifest, double estimated_seconds);

  // Counts the trials of an earlier run in which every arm has a result. The others are run again.
  void Resume(const std::vector<Measurement>& earlier);
  void AddTrial(int64_t number, const std::vector<Measurement>& measurements);

  int64_t NextNumber() const;
  // The arms that have not failed twice running. Over as many trials as there are arms, each takes
  // each place once, since the first to start runs measurably slower.
  std::vector<size_t> NextOrder(std::mt19937_64& random);

  int64_t trials() const { return std::ssize(numbers_); }
  bool abandoned() const;
  double seconds_per_trial() const {
    return trials() > 0 ? seconds_ / trials() : estimated_seconds_;
  }
  Real half_width() const { return half_widths_.empty() ? Real() : half_widths_.back(); }
  // Looks at the interval's width alone, never at where it lies.
  bool IsNarrow(double precision) const;

 private:
  const Manifest& manifest_;
  double estimated_seconds_;
  double seconds_ = 0;
  std::set<int64_t> numbers_;
  std::vector<Measurement> measurements_;
  std::vector<Real> half_widths_;  // After each of the last few trials.
  std::vector<int> failures_;      // In a row, by arm.
  std::vector<size_t> order_;
  size_t orders_given_ = 0;
};

// The case that the next trial should go to; empty when the run is over.
std::optional<size_t> NextCase(const std::vector<Tally>& tallies, const Plan& plan,
                               double seconds_spent);

// A rough time to the end of the run.
double SecondsLeft(const std::vector<Tally>& tallies, const Plan& plan, double seconds_spent);

}  // namespace rocksbench
