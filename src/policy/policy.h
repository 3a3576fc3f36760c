#pragma once

#include <span>

#include "plan/plan.h"

namespace rocksbench {

struct TrialRequest {
  const Case* subject = nullptr;  // The policy keeps it alive.
  int64_t number = 0;
  std::vector<size_t> tasks;  // Those that take part, in the order that they start.
  // The time after which one ageing, and one arm's search for a whole cycle, give up.
  Real ageing_seconds;
  Real cycle_seconds;
};

// What a policy expects of the rest of the run.
struct Outlook {
  double seconds_left = 0;
  std::string standing;  // Of the trial that was last asked for: "trial 4 (±1.2% so far)".
  Real overrun_seconds;  // The whole run's time, where that must pass a budget that was asked for.
};

// Chooses trials by the results so far. It starts no process and touches no file.
class Policy {
 public:
  virtual ~Policy() = default;
  virtual std::optional<TrialRequest> Next(double seconds_spent) = 0;  // Empty ends the run.
  // Every arm that was asked for has a measurement of each step, or one with an error.
  virtual void Add(const TrialRequest& trial, std::span<const Measurement> measurements) = 0;
  virtual Outlook Look(double seconds_spent) const = 0;
};

}  // namespace rocksbench
