#include "driver/probes/process_probe.h"

#include <sys/resource.h>

#include <fstream>

#include "os/proc.h"

namespace rocksbench::driver {
namespace {

ProcessStats ProcessTotals() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return {.user_seconds = SecondsOf(usage.ru_utime),
          .system_seconds = SecondsOf(usage.ru_stime),
          .peak_rss_bytes = ProcNumber("/proc/self/status", "VmHWM").value_or(0) * 1024,
          .context_switches = usage.ru_nvcsw + usage.ru_nivcsw,
          .storage_read_bytes = ProcNumber("/proc/self/io", "read_bytes"),
          .storage_write_bytes = ProcNumber("/proc/self/io", "write_bytes")};
}

}  // namespace

ProcessProbe::ProcessProbe() {
  std::ofstream("/proc/self/clear_refs") << 5;  // Restarts the peak from the present size.
  before_ = ProcessTotals();
}

ProcessStats ProcessProbe::Read() const {
  ProcessStats stats = ProcessTotals();
  stats.user_seconds -= before_.user_seconds;
  stats.system_seconds -= before_.system_seconds;
  stats.context_switches -= before_.context_switches;
  if (stats.storage_read_bytes) *stats.storage_read_bytes -= *before_.storage_read_bytes;
  if (stats.storage_write_bytes) *stats.storage_write_bytes -= *before_.storage_write_bytes;
  return stats;
}

}  // namespace rocksbench::driver
