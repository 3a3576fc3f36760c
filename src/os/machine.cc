#include "os/machine.h"

#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>

#include "os/proc.h"

namespace rocksbench {

Machine ThisMachine() {
  utsname names{};
  uname(&names);
  int64_t memory = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  // A container sees the host's memory but is killed at its own limit.
  memory = std::min(memory, ProcNumber("/sys/fs/cgroup/memory.max", "").value_or(memory));
  return {.host = names.nodename,
          .cpu = ProcText("/proc/cpuinfo", "model name").value_or(names.machine),
          .kernel = names.release,
          .cores = std::ssize(AllowedCpus()),
          .memory_bytes = memory};
}

}  // namespace rocksbench
