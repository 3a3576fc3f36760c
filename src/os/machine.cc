#include "os/machine.h"

#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>

#include "os/cgroup.h"
#include "os/proc.h"

namespace rocksbench {

Machine ThisMachine(const std::filesystem::path& root) {
  utsname names{};
  uname(&names);
  int64_t memory = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  int64_t cores = std::ssize(AllowedCpus());
  // A container or a job sees the whole host, but is killed or throttled at its own limits.
  const CgroupLimits limits = ReadCgroupLimits(root);
  memory = std::min(memory, limits.memory_bytes.value_or(memory));
  if (limits.cpus && *limits.cpus < cores) cores = std::max<int64_t>(1, *limits.cpus);
  return {.host = names.nodename,
          .cpu = ProcText("/proc/cpuinfo", "model name").value_or(names.machine),
          .kernel = names.release,
          .cores = cores,
          .memory_bytes = memory};
}

}  // namespace rocksbench
