#pragma once

#include "os/process.h"
#include "profile/perf_text.h"

namespace rocksbench {

// What perf may do on this machine, for this user.
struct PerfAccess {
  bool counters = false;  // The CPU counts cycles and instructions.
  bool kernel = false;    // Time in the kernel is sampled too.

  const char* event() const { return counters ? "cycles" : "cpu-clock"; }
};

// Throws InputError, with the command that mends it, unless perf can record here.
PerfAccess RequirePerf();

// Packaged RocksDB has no frame pointers, so each sample copies a stack for perf to unwind. Recent
// releases' flushes need the most that perf allows.
inline constexpr int64_t kReadStackBytes = 32768, kWriteStackBytes = 65528;

struct Sampling {
  double period_ns = 0;  // Of CPU time, roughly.
  size_t recordings_at_once = 1;
  int64_t stack_bytes = kWriteStackBytes;
};

// perf, attached to a running process and switched through its control pipe. It is no wrapper,
// since perf ends when a child of its own is frozen. Every call throws RunError.
class PerfRecording {
 public:
  // Returns once perf is recording into `data`. The process must be frozen.
  PerfRecording(const PerfAccess& access, pid_t pid, const Sampling& sampling,
                const std::filesystem::path& data);
  // Completes the file. The totals are empty without hardware counters.
  CounterTotals Stop();

 private:
  Process record_;
  std::optional<Process> stat_;
};

// Throws RunError.
FoldedSamples ReadPerfData(const std::filesystem::path& data);

}  // namespace rocksbench
