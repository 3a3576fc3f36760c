#include "os/cgroup.h"

#include <algorithm>
#include <fstream>

#include "base/text.h"
#include "os/proc.h"

namespace rocksbench {
namespace {

using Path = std::filesystem::path;

bool ListsController(const std::string& list, const std::string& controller) {
  return std::ranges::contains(Split(list, ','), controller);
}

// From lines such as "4:cpu,cpuacct:/slurm/job_7". Version 2 lists no controller.
std::optional<Path> OwnCgroup(const Path& root, const std::string& controller) {
  std::ifstream file(root / "proc/self/cgroup");
  for (std::string id, list, path;
       std::getline(file, id, ':') && std::getline(file, list, ':') && std::getline(file, path);) {
    if (controller.empty() ? list.empty() : ListsController(list, controller)) return path;
  }
  return std::nullopt;
}

// The folders from the top of each mount down to this process's cgroup.
std::vector<Path> CgroupFolders(const Path& root, const std::string& controller) {
  constexpr size_t kRootField = 3, kMountField = 4;
  const std::optional<Path> own = OwnCgroup(root, controller);
  std::vector<Path> folders;
  std::ifstream mounts(root / "proc/self/mountinfo");
  for (std::string line; own && std::getline(mounts, line);) {
    if (!line.contains(controller.empty() ? " - cgroup2 " : " - cgroup ")) continue;
    const std::vector<std::string> fields = Split(line, ' ');
    if (fields.size() <= kMountField) continue;
    if (!controller.empty() && !ListsController(fields.back(), controller)) continue;
    // A container's mount starts part way down the hierarchy.
    const Path below = own->lexically_relative(fields[kRootField]);
    if (below.empty() || *below.begin() == "..") continue;
    folders.push_back(root / Path(fields[kMountField]).relative_path());
    for (const Path& part : below) folders.push_back(folders.back() / part);
  }
  return folders;
}

// "max" and -1 stand for no limit.
template <class T>
void Tighten(std::optional<T>& limit, std::optional<T> other) {
  if (other > 0 && (!limit || other < limit)) limit = other;
}

Real CpuShare(double quota, double period) { return period > 0 ? quota / period : Real(); }

}  // namespace

CgroupLimits ReadCgroupLimits(const Path& root) {
  CgroupLimits limits;
  for (const Path& folder : CgroupFolders(root, "")) {
    for (const char* file : {"memory.max", "memory.high"})
      Tighten(limits.memory_bytes, ProcNumber(folder / file, ""));
    double quota = 0, period = 0;
    std::ifstream(folder / "cpu.max") >> quota >> period;
    Tighten(limits.cpus, CpuShare(quota, period));
  }
  for (const Path& folder : CgroupFolders(root, "memory")) {
    Tighten(limits.memory_bytes, ProcNumber(folder / "memory.limit_in_bytes", ""));
    // It covers the cgroups above a container's mount.
    Tighten(limits.memory_bytes, ProcNumber(folder / "memory.stat", "hierarchical_memory_limit"));
  }
  for (const Path& folder : CgroupFolders(root, "cpu")) {
    Tighten(limits.cpus, CpuShare(ProcNumber(folder / "cpu.cfs_quota_us", "").value_or(0),
                                  ProcNumber(folder / "cpu.cfs_period_us", "").value_or(0)));
  }
  return limits;
}

}  // namespace rocksbench
