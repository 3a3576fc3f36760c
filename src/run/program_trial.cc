#include "run/program_trial.h"

#include <algorithm>
#include <deque>

#include "base/stopwatch.h"
#include "os/failure.h"
#include "parse/parse.h"

namespace rocksbench {
namespace {

struct ProgramOutput {
  ParsedDocument document;
  bool assertions = false;
};

ProgramOutput RunToResults(const Task& task, uint64_t seed, DatabaseCache& databases,
                           Workspace& workspace) {
  const Clone clone = databases.CloneFor(task);
  std::optional<ScratchFolder> logs;
  // The last of a repeated flag counts, so a seed in the command wins, and its folders lose.
  Command command{{task.release, fmt::format("--seed={}", seed >> 2 | 1)}};
  std::ranges::copy(task.invocation.arguments, std::back_inserter(command.argv));
  for (auto [name, value] : task.invocation.flags) {
    if (name == "wal_dir" && !value.empty()) {
      value = logs.emplace(workspace.NewWalFolder(value)).path();
      MoveLogs(clone.folder.path(), value);
    }
    command.argv.push_back(fmt::format("--{}={}", name, value));
  }
  command.argv.push_back("--db=" + clone.folder.path().string());
  workspace.Sync();
  const Finished finished = RunToEnd(command);
  if (finished.status != 0) {
    // Its progress lines end in carriage returns.
    throw RunError("{} exited with status {}: {}", task.release, finished.status,
                   finished.errors.substr(finished.errors.rfind('\r') + 1));
  }
  const std::filesystem::path output = clone.folder.path() / "output.txt";
  ReplaceFile(output, finished.output);
  return {ParseDocument(output), finished.output.contains("Assertions are enabled")};
}

// Takes one benchmark's runs off the front. Its latencies are those of its last repeat.
Result TakeRuns(const ProgramPart& part, std::deque<Result>& lines) {
  Result pooled;
  double ops = 0, seconds = 0;
  for (int run = -part.warmups; run < part.repeats; ++run) {
    while (!lines.empty() && lines.front().benchmark != part.benchmark) lines.pop_front();
    if (lines.empty()) throw RunError("db_bench printed no result for {}", part.step);
    pooled = std::move(lines.front());
    lines.pop_front();
    if (run < 0 || !(pooled.ops_per_sec > 0)) continue;
    // Old releases print no count, but every repeat has the same.
    ops += pooled.ops.value_or(1);
    seconds += pooled.ops.value_or(1) / *pooled.ops_per_sec;
  }
  if (part.repeats > 1 && seconds > 0) pooled.ops_per_sec = ops / seconds;
  if (pooled.found == 0 && part.benchmark != "readmissing") {
    pooled.valid = false;
    pooled.warnings.push_back({"nothing-found",
                               part.benchmark + " found no key, so its speed means nothing.",
                               "Load the database first, with the same num and key_size."});
  }
  return pooled;
}

}  // namespace

void RunProgramTrial(const Trial& trial, DatabaseCache& databases, Workspace& workspace) {
  for (const size_t index : trial.request.tasks) {
    const Task& task = trial.request.subject->tasks[index];
    const Stopwatch watch;
    ProgramOutput output;
    const auto error =
        FailureOf([&] { output = RunToResults(task, trial.Seed(), databases, workspace); });
    std::deque<Result> lines(output.document.results.begin(), output.document.results.end());
    const double seconds_each = watch.Seconds() / task.program_parts.size();
    for (const ProgramPart& part : task.program_parts) {
      Measurement measurement = trial.Blank(index, part.step);
      measurement.wall_seconds = seconds_each;
      measurement.error =
          error ? error : FailureOf([&] { measurement.result = TakeRuns(part, lines); });
      CellDetail detail{part.step,
                        measurement.condition,
                        measurement.arm,
                        task.invocation.flags,
                        {.release = output.document.rocksdb_version.value_or("?"),
                         .build = {.assertions = output.assertions}}};
      trial.measured(measurement, measurement.error ? std::nullopt : std::optional(detail));
    }
  }
}

}  // namespace rocksbench
