#pragma once

#include <functional>
#include <random>

#include "databases/database_cache.h"
#include "policy/policy.h"
#include "run/launcher.h"

namespace rocksbench {

// A profiler, which is told of each task while its driver is frozen, either side of what is
// measured. A RunError fails the arm.
class TrialWatcher {
 public:
  virtual ~TrialWatcher() = default;
  virtual double Stretch() const = 0;  // As in Order.
  virtual void BeforeTiming(size_t task, const std::string& step, pid_t driver) = 0;
  virtual void AfterTiming(size_t task, const std::string& step) = 0;
};

// One attempt at one trial, in fresh processes.
struct Trial {
  TrialRequest request;
  Measurement labels;  // What all its measurements share: the host, the attempt and the regime.
  TrialWatcher* watcher = nullptr;
  // Gets each measurement as soon as it is final. A failed arm has no detail.
  std::function<void(const Measurement&, const std::optional<CellDetail>&)> measured;
  std::function<void(const TimelineEntry&)> progressed;

  uint64_t Seed() const;  // Every arm draws the same keys.
  // An arm's measurement with its labels and nothing else.
  Measurement Blank(size_t task, const std::string& step) const;
};

// An arm that fails is reported as a Measurement with an error, and the others go on. The cache
// must have been prepared for the trial.
void RunTrial(const Trial& trial, Launcher& launcher, DatabaseCache& databases,
              const Workspace& workspace, std::mt19937_64& random);

}  // namespace rocksbench
