#pragma once

#include <memory>
#include <random>

#include "databases/workspace.h"
#include "releases/driver_catalog.h"
#include "run/steered_driver.h"

namespace rocksbench {

// A driver on a clone of its own. The process ends before the folders go.
struct Launched {
  ScratchFolder database;
  std::optional<ScratchFolder> wal;
  std::unique_ptr<SteeredDriver> driver;
};

// Starts the drivers of a plan, and makes each state when one is needed.
class Launcher {
 public:
  Launcher(const Plan& plan, const DriverCatalog& catalog, Workspace& workspace,
           double patience_seconds)
      : plan_(plan),
        catalog_(catalog),
        workspace_(workspace),
        patience_seconds_(patience_seconds),
        used_by_(plan.states.size()) {}

  bool Has(size_t state) const { return workspace_.FindLoad(plan_.states[state].id).has_value(); }
  // Makes the state, and those before it, unless it is there. Throws RunError.
  void Load(size_t state, uint64_t seed);
  // Whether to adopt the database that a measured step leaves, which spares a load.
  bool Wants(size_t state) const;
  void Adopt(size_t state, const Launched& finished);

  // Each of a case's renewed states serves it once, and may serve each other case once too.
  void NoteUse(const Case& subject);
  void DropUsed(const Case& subject);

  // The state that `work` starts from must be there. `arm` gives the wrapper and environment.
  Launched Launch(const Work& work, const Arm& arm, uint64_t seed, const TextMap& more_flags = {});

  Workspace& workspace() { return workspace_; }

 private:
  Launched Start(ScratchFolder database, const Work& work, const Arm& arm, uint64_t seed,
                 const TextMap& more_flags);

  const Plan& plan_;
  const DriverCatalog& catalog_;
  Workspace& workspace_;
  double patience_seconds_;
  std::vector<std::set<const Case*>> used_by_;  // By state.
  std::set<size_t> made_;
  uint64_t run_salt_ = std::random_device()();
};

}  // namespace rocksbench
