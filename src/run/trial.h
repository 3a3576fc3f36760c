#pragma once

#include <functional>
#include <random>

#include "run/launcher.h"

namespace rocksbench {

// Told of each arm while its driver is frozen, either side of the measured phase. A RunError fails
// the arm.
class TrialWatcher {
 public:
  virtual ~TrialWatcher() = default;
  virtual void BeforeTiming(size_t arm, pid_t driver) = 0;
  virtual void AfterTiming(size_t arm) = 0;
};

// One trial of one case, in fresh processes.
struct Trial {
  const Plan& plan;
  const Case& subject;
  int64_t number;
  std::vector<size_t> arms;  // Those that take part, in the order that they start.
  TextMap more_flags;
  TrialWatcher* watcher = nullptr;

  uint64_t Seed() const;  // Every arm draws the same keys.
};

// Gets each arm's measurement as soon as it is final. A failed arm has no detail.
using MeasurementSink = std::function<void(const Measurement&, const std::optional<CellDetail>&)>;

// An arm that fails is reported as a Measurement with an error, and the others go on. The states
// that the arms start from must be there.
void RunTrial(const Trial& trial, Launcher& launcher, std::mt19937_64& random,
              const MeasurementSink& sink);

// An arm's measurement with its labels and nothing else.
Measurement BlankMeasurement(const Trial& trial, size_t arm);

}  // namespace rocksbench
