#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include "base/fields.h"
#include "base/files.h"
#include "base/stopwatch.h"

namespace rocksbench {

// Holds this process's CPUs against other runs, of any user. If it must wait, it calls `on_wait`
// once, with the other run's name. Throws RunError once that run has stood still for
// `patience_seconds`.
std::vector<Descriptor> ReserveCpus(
    const std::function<void(int cpu, const std::string& holder)>& on_wait,
    double patience_seconds);

// Moves a process's threads of that name to the same `count` CPUs that any other's get. A process
// whose wrapper has chosen its CPUs is left alone.
void PinToCpus(pid_t pid, const std::string& thread_name, int64_t count);

// Measures the CPU that processes other than ours use on our CPUs, and that a hypervisor takes.
class ForeignCpuMeter {
 public:
  explicit ForeignCpuMeter(std::vector<pid_t> ours);
  // Empty for a stretch too short for the kernel's ticks.
  Real Cores() const;

 private:
  double ForeignSeconds() const;

  std::vector<pid_t> ours_;
  double before_;
  Stopwatch watch_;
};

}  // namespace rocksbench
