#pragma once

#include "base/json.h"
#include "os/process.h"
#include "records/run.h"

namespace rocksbench {

// A driver process that runs one benchmark on command. Every call throws RunError when the driver
// fails, dies or hangs.
class SteeredDriver {
 public:
  // It counts as hung after `patience_seconds` with no operation done and no IO.
  SteeredDriver(const Command& command, const std::string& release, std::filesystem::path database,
                double patience_seconds);

  void OpenAndWarm();  // Returns at once.
  Context AwaitWarm();
  // Returns whether the benchmark has ended. 0 runs it to its end.
  bool Run(double seconds);
  // With `keep`, the database is left settled and closed.
  Result Finish(bool keep);

  // The whole process, compactions included.
  void Freeze();
  void Thaw();

  pid_t pid() const { return pid_; }  // The driver's own, behind any wrapper.
  const std::vector<TimelinePoint>& intervals() const { return intervals_; }

 private:
  Json Ask(const std::string& command, std::initializer_list<std::string_view> replies);
  std::string ReadLiveLine();
  [[noreturn]] void ExplainEnd();

  Process process_;
  std::filesystem::path database_;
  double patience_seconds_;
  double idle_seconds_ = 0;
  std::string activity_;
  pid_t pid_;
  std::vector<TimelinePoint> intervals_;
};

}  // namespace rocksbench
