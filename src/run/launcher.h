#pragma once

#include <memory>

#include "databases/workspace.h"
#include "plan/plan.h"
#include "releases/driver_catalog.h"
#include "run/steered_driver.h"

namespace rocksbench {

// The process ends before its folder of logs goes.
struct Launched {
  std::optional<ScratchFolder> logs;
  std::unique_ptr<SteeredDriver> driver;
};

// Turns a piece of work into a driver's command line, and starts it.
class Launcher {
 public:
  Launcher(DriverCatalog& catalog, Workspace& workspace, double patience_seconds)
      : catalog_(catalog), workspace_(workspace), patience_seconds_(patience_seconds) {}

  // `arm` gives the wrapper and the environment. The order gets what `work` says. Throws RunError.
  Launched Launch(const Work& work, const Arm& arm, Order order, SteeredDriver::PointSink sink);

 private:
  DriverCatalog& catalog_;
  Workspace& workspace_;
  double patience_seconds_;
};

}  // namespace rocksbench
