#include "os/cpus.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sched.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <thread>
#include <utility>

#include "base/text.h"
#include "os/proc.h"
#include "os/signals.h"

namespace rocksbench {

namespace {

// The process that has locked a file; empty when the kernel does not tell this user.
std::optional<pid_t> HolderOf(const Descriptor& file) {
  struct stat status{};
  fstat(file.number(), &status);
  const std::string wanted =
      fmt::format("{:02x}:{:02x}:{}", major(status.st_dev), minor(status.st_dev), status.st_ino);
  std::ifstream locks("/proc/locks");
  for (std::string line; std::getline(locks, line);) {
    std::string skipped, locked;
    pid_t pid = 0;
    std::istringstream(line) >> skipped >> skipped >> skipped >> skipped >> pid >> locked;
    if (locked == wanted && pid > 0) return pid;
  }
  return std::nullopt;
}

std::string NameOf(std::optional<pid_t> pid) {
  if (!pid) return "a process that this user cannot see";
  return fmt::format("process {}: {}", *pid, ShellCommand(CommandLineOf(std::to_string(*pid))));
}

bool IsStopped(std::optional<pid_t> pid) {
  return pid &&
         ProcText(fmt::format("/proc/{}/status", *pid), "State").value_or("").starts_with('T');
}

}  // namespace

std::vector<Descriptor> ReserveCpus(
    const std::function<void(int cpu, const std::string& holder)>& on_wait,
    double patience_seconds) {
  std::vector<Descriptor> held;
  bool waited = false;
  // Every user can lock the kernel's own folder for a CPU, and no file is left behind. Ascending
  // order rules out deadlock.
  for (const int cpu : AllowedCpus()) {
    const std::string folder = fmt::format("/sys/devices/system/cpu/cpu{}", cpu);
    if (access(folder.c_str(), R_OK) != 0) continue;
    held.emplace_back(folder, O_RDONLY);
    for (Stopwatch stopped; !held.back().TryLock();) {
      const std::optional<pid_t> holder = HolderOf(held.back());
      if (!std::exchange(waited, true)) on_wait(cpu, NameOf(holder));
      if (!IsStopped(holder)) {
        stopped = {};
      } else if (stopped.Seconds() > patience_seconds) {
        throw RunError(
            "CPU {} is held by a run that is stopped ({}). Let it go on with fg or kill -CONT, or "
            "end it.",
            cpu, NameOf(holder));
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
      ThrowIfInterrupted();
    }
  }
  return held;
}

void PinToCpus(pid_t pid, const std::string& thread_name, int64_t count) {
  const std::vector<int> allowed = AllowedCpus();
  cpu_set_t ours, theirs;
  if (count >= std::ssize(allowed) || sched_getaffinity(0, sizeof ours, &ours) != 0 ||
      sched_getaffinity(pid, sizeof theirs, &theirs) != 0 || !CPU_EQUAL(&ours, &theirs)) {
    return;
  }
  // The last ones, since the first serves most interrupts.
  cpu_set_t chosen;
  CPU_ZERO(&chosen);
  for (auto cpu = allowed.end() - count; cpu != allowed.end(); ++cpu) CPU_SET(*cpu, &chosen);
  std::error_code gone;
  for (const auto& thread :
       std::filesystem::directory_iterator(fmt::format("/proc/{}/task", pid), gone)) {
    std::string name;
    std::getline(std::ifstream(thread.path() / "comm"), name);
    if (name != thread_name) continue;
    sched_setaffinity(std::stoi(thread.path().filename()), sizeof chosen, &chosen);
  }
}

ForeignCpuMeter::ForeignCpuMeter(std::vector<pid_t> ours)
    : ours_(std::move(ours)), before_(ForeignSeconds()) {}

double ForeignCpuMeter::ForeignSeconds() const {
  const std::vector<int> allowed = AllowedCpus();
  double ticks = 0;
  std::ifstream stat("/proc/stat");
  for (std::string line; std::getline(stat, line) && line.starts_with("cpu");) {
    if (line[3] == ' ') continue;
    std::istringstream fields(line.substr(3));
    int cpu = 0;
    double user = 0, nice = 0, system = 0, skipped = 0, stolen = 0;
    fields >> cpu >> user >> nice >> system >> skipped >> skipped >> skipped >> skipped >> stolen;
    if (std::ranges::binary_search(allowed, cpu)) ticks += user + nice + system + stolen;
  }
  double seconds = ticks / static_cast<double>(sysconf(_SC_CLK_TCK));
  for (const pid_t pid : ours_) {
    clockid_t clock = 0;
    timespec used{};
    if (clock_getcpuclockid(pid, &clock) == 0 && clock_gettime(clock, &used) == 0) {
      seconds -= used.tv_sec + used.tv_nsec / 1e9;
    }
  }
  return seconds;
}

Real ForeignCpuMeter::Cores() const {
  constexpr double kShortestSeconds = 0.5;
  if (watch_.Seconds() < kShortestSeconds) return {};
  return std::max(0.0, ForeignSeconds() - before_) / watch_.Seconds();
}

}  // namespace rocksbench
