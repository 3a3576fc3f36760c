#pragma once

#include <functional>

#include "base/json.h"
#include "os/process.h"
#include "records/protocol.h"
#include "records/run.h"

namespace rocksbench {

// A driver process that runs its benchmarks on command. Every call throws RunError when the driver
// fails, dies or hangs.
class SteeredDriver {
 public:
  using PointSink = std::function<void(const TimelinePoint&)>;

  // It counts as hung after `patience_seconds` with no operation done and no IO.
  SteeredDriver(const Command& command, const std::string& release, std::filesystem::path database,
                double patience_seconds, PointSink sink);

  // These four, in this order, for each benchmark.
  void OpenAndWarm();  // Returns at once.
  Context AwaitWarm();
  TurnEnd Run(double seconds);  // 0 sets no limit.
  Result Finish(Ending ending);

  void AwaitExit();

  // The whole process, compactions included.
  void Freeze();
  void Thaw();

  pid_t pid() const { return pid_; }  // The driver's own, behind any wrapper.

 private:
  Json Ask(const std::string& command, const std::vector<std::string>& replies);
  std::string ReadLiveLine();
  int ExitStatus();
  [[noreturn]] void ExplainEnd();

  Process process_;
  std::string program_;  // The wrapper, where there is one.
  std::filesystem::path database_;
  double patience_seconds_;
  PointSink sink_;
  double idle_seconds_ = 0;
  std::string activity_;
  pid_t pid_;
};

}  // namespace rocksbench
