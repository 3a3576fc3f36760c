#include "profile/perf.h"

#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <csignal>
#include <fstream>
#include <thread>

#include "base/stopwatch.h"
#include "base/text.h"

namespace rocksbench {
namespace {

constexpr double kPerfPatienceSeconds = 60;

Command PerfCommand(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "perf");
  // Plain numbers, and no fetching of symbols.
  return {std::move(arguments), {{"LC_ALL", "C"}, {"DEBUGINFOD_URLS", ""}}};
}

Command RecordCommand(const PerfAccess& access, const std::vector<std::string>& more) {
  Command command = PerfCommand(
      {"record", "-e", access.event(), "--no-buildid", "--no-buildid-cache", "--no-bpf-event"});
  // By itself perf leaves out only the kernel's samples, and newer kernels also guard its stacks.
  if (!access.kernel) command.argv.insert(command.argv.end(), {"--all-user", "--user-callchains"});
  command.argv.insert(command.argv.end(), more.begin(), more.end());
  return command;
}

Command Attached(Command command, pid_t pid) {
  command.argv.insert(command.argv.end(),
                      {"--delay=-1", "--control=fd:0,1", fmt::format("--pid={}", pid)});
  return command;
}

// perf locks a buffer for each CPU. Any user may lock 516 KiB for each CPU in all, and each process
// its own limit.
uint64_t BufferPages(size_t recordings) {
  const uint64_t page = sysconf(_SC_PAGESIZE);
  rlimit limit{};
  getrlimit(RLIMIT_MEMLOCK, &limit);
  const uint64_t allowed =
      std::max<uint64_t>((516 << 10) / recordings, limit.rlim_cur / sysconf(_SC_NPROCESSORS_ONLN));
  return std::bit_floor(std::clamp<uint64_t>(allowed, (128 << 10) + page, 5 << 20) / page - 1);
}

std::string PeriodOption(const PerfAccess& access, double period_ns) {
  constexpr double kCyclesPerNanosecond = 3;
  return fmt::format("--count={:.0f}", period_ns * (access.counters ? kCyclesPerNanosecond : 1));
}

// Of a thread that has been told to freeze; 0 when unknown.
int64_t StackPointerOf(const std::filesystem::path& thread) {
  constexpr double kMostSecondsToFreeze = 0.2;
  std::string line;
  const Stopwatch waited;
  while (std::getline(std::ifstream(thread / "syscall"), line) && line == "running" &&
         waited.Seconds() < kMostSecondsToFreeze) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  // The line ends with the stack pointer and the program counter.
  const std::vector<std::string> fields = Split(line, ' ');
  return fields.size() < 3 ? 0 : std::strtoll(fields[fields.size() - 2].c_str(), nullptr, 16);
}

// The kernel stops copying a stack at the first page that was never touched, and RocksDB has large
// buffers there that it may not use. Reading the pages maps them. Where that is not allowed, the
// report warns of the stacks that were cut.
void TouchStacks(pid_t pid) {
  std::error_code gone;
  for (const auto& thread :
       std::filesystem::directory_iterator(fmt::format("/proc/{}/task", pid), gone)) {
    const int64_t pointer = StackPointerOf(thread.path());
    if (pointer == 0) continue;
    std::ifstream memory(thread.path() / "mem", std::ios::binary);
    memory.seekg(pointer - kWriteStackBytes).ignore(2 * kWriteStackBytes);
  }
}

void TellPerf(Process& perf, std::string_view command) {
  perf.Write(command);
  std::string reply;
  if (perf.ReadLine(reply, kPerfPatienceSeconds) != Process::Read::kLine) {
    throw RunError("perf stopped answering: {}", perf.Errors());
  }
}

void EndPerf(Process& perf) {
  TellPerf(perf, "disable\n");
  perf.Signal(SIGINT);
  const int status = perf.Wait();
  if (status != 0 && status != 128 + SIGINT) throw RunError("perf failed: {}", perf.Errors());
}

std::string ProbePerf(const Command& command) {
  const Finished probe = RunToEnd(command, {}, kPerfPatienceSeconds);
  if (probe.status == 0) return probe.errors;
  if (!probe.errors.contains("perf_event_paranoid")) {
    throw InputError("--profile needs a perf that works, but this one says: {}", probe.errors);
  }
  throw InputError(
      "--profile needs perf, which this user may not use. Allow it with: sudo sysctl "
      "kernel.perf_event_paranoid=1 (a container also needs --cap-add PERFMON)");
}

}  // namespace

PerfAccess RequirePerf() {
  if (!FindProgram("perf")) {
    throw InputError(
        "--profile needs perf, which is not installed. On Debian: sudo apt-get install linux-perf");
  }
  const CounterTotals totals = ParseCounterTotals(
      ProbePerf(PerfCommand({"stat", "-x,", "-e", "task-clock,cycles,instructions", "true"})));
  const PerfAccess access{.counters = totals.cycles > 0 && totals.instructions > 0,
                          .kernel = !totals.user_only};
  ProbePerf(RecordCommand(access, {"--call-graph=dwarf", "--output=-", "true"}));
  return access;
}

PerfRecording::PerfRecording(const PerfAccess& access, pid_t pid, const Sampling& sampling,
                             const std::filesystem::path& data)
    : record_(Attached(
          RecordCommand(access,
                        {PeriodOption(access, sampling.period_ns),
                         fmt::format("--call-graph=dwarf,{}", sampling.stack_bytes),
                         fmt::format("--mmap-pages={}", BufferPages(sampling.recordings_at_once)),
                         "--output=" + data.string()}),
          pid)) {
  TouchStacks(pid);
  if (access.counters) {
    stat_.emplace(Attached(PerfCommand({"stat", "-x,", "-e", "cycles,instructions"}), pid));
    TellPerf(*stat_, "enable\n");
  }
  TellPerf(record_, "enable\n");
}

CounterTotals PerfRecording::Stop() {
  EndPerf(record_);
  if (!stat_) return {};
  EndPerf(*stat_);
  return ParseCounterTotals(stat_->Errors());
}

FoldedSamples ReadPerfData(const std::filesystem::path& data) {
  // Naming inlined functions would take minutes.
  const Finished script = RunToEnd(PerfCommand(
      {"script", "--input=" + data.string(), "--no-inline", "--fields=comm,ip,sym,dso"}));
  if (script.status != 0) throw RunError("perf cannot read its data: {}", script.errors);
  return FoldSamples(script.output);
}

}  // namespace rocksbench
