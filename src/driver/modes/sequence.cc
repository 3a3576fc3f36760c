#include "driver/modes/sequence.h"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <rocksdb/statistics.h>

#include <fstream>

#include "base/error.h"
#include "base/json.h"
#include "driver/db/option_names.h"
#include "driver/loop/execution.h"
#include "driver/modes/benchmark_list.h"
#include "driver/modes/printer.h"
#include "driver/modes/repeat_summary.h"
#include "driver/modes/session.h"
#include "driver/modes/validation.h"

namespace rocksbench::driver {
namespace {

// A file that a flag may name. Each line reaches it at once, so a failure keeps what came before.
class OptionalFile {
 public:
  OptionalFile(const Settings& settings, Handle<std::string> flag) : path_(settings[flag]) {
    if (path_.empty()) return;
    file_.open(path_);
    if (!file_)
      throw InputError("cannot write {} '{}': {}", flag.name, path_, std::strerror(errno));
  }
  void WriteLine(const std::string& line) {
    if (path_.empty() || file_ << line << '\n' << std::flush) return;
    throw RunError("cannot write to '{}': {}", path_, std::strerror(errno));
  }

 private:
  std::string path_;
  std::ofstream file_;
};

// db_bench's stats_interval_seconds, to the nearest interval.
class ProgressPrinter {
 public:
  ProgressPrinter(const Store& store, const Settings& settings)
      : store_(store),
        period_(settings[flag::kStatsIntervalSeconds]),
        with_stats_(period_ > 0 && settings[flag::kStatsPerInterval] > 0) {}

  void Add(const TimelinePoint& interval) {
    ops_ += interval.ops;
    const double seconds = interval.end_seconds - last_seconds_;
    if (period_ == 0 || seconds + interval.seconds / 2 < period_) return;
    const int64_t ops = ops_ - std::exchange(last_ops_, ops_);
    last_seconds_ = interval.end_seconds;
    fmt::print(
        "{:%Y/%m/%d-%T}  ... thread 0: ({},{}) ops and ({:.1f},{:.1f}) ops/second in "
        "({:.6f},{:.6f}) seconds\n",
        fmt::localtime(std::time(nullptr)), ops, ops_, ops / seconds, ops_ / last_seconds_, seconds,
        last_seconds_);
    if (with_stats_) PrintStats(store_);
    std::fflush(stdout);
  }

 private:
  const Store& store_;
  double period_;
  bool with_stats_;
  int64_t ops_ = 0, last_ops_ = 0;
  double last_seconds_ = 0;
};

// Runs benchmarks one after another, and prints and records what they do.
class Reporter {
 public:
  explicit Reporter(const Settings& settings)
      : settings_(settings), json_(settings, flag::kJson), report_(settings, flag::kReportFile) {
    report_.WriteLine("secs_elapsed,interval_qps");
  }

  void Describe(const Store& store) {
    json_.WriteLine(Dump(DescribeContext(store, settings_)));
    std::ranges::for_each(CorrectedOptions(store, settings_), PrintWarning);
  }

  void Run(Store& store, const ListedBenchmark& listed) {
    const Benchmark& benchmark = *listed.benchmark;
    if (listed.warmups > 0)
      fmt::print("Warming up benchmark by running {} times\n", listed.warmups);
    for (int i = 0; i < listed.warmups; ++i) RunOnce(store, benchmark, false);
    if (listed.repeats > 1) fmt::print("Running benchmark for {} times\n", listed.repeats);
    RepeatSummary summary(benchmark.info.name);
    for (int i = 0; i < listed.repeats; ++i) {
      summary.Add(RunOnce(store, benchmark, true));
      fmt::print("{}", settings_[flag::kConfidenceIntervalOnly] ? summary.IntervalLine()
                                                                : summary.MeanLine());
    }
    fmt::print("{}", summary.FinalLines());
  }

 private:
  Result RunOnce(Store& store, const Benchmark& benchmark, bool recorded) {
    std::fflush(stdout);
    ProgressPrinter progress(store, settings_);
    Execution execution(
        store, benchmark, settings_, position_++, [&](const TimelinePoint& interval) {
          if (benchmark.single_action) return;
          if (recorded) json_.WriteLine(Dump(interval));
          const double ops = interval.ops + interval.writer_ops.value_or(0);
          report_.WriteLine(fmt::format("{:g},{:.0f}", std::round(interval.end_seconds * 100) / 100,
                                        ops / interval.seconds));
          progress.Add(interval);
        });
    execution.Run();
    Result result = execution.Finish();
    if (recorded) json_.WriteLine(Dump(result));
    if (!benchmark.prints) PrintResult(result);
    if (settings_[flag::kHistogram] && !benchmark.single_action)
      PrintHistogram(benchmark, execution.Latencies());
    std::ranges::for_each(result.warnings, PrintWarning);
    return result;
  }

  const Settings& settings_;
  OptionalFile json_, report_;
  int position_ = 0;
};

}  // namespace

void RunSequence(const Settings& settings) {
  const std::vector<ListedBenchmark> list = ParseBenchmarkList(settings[flag::kBenchmarks]);
  for (const ListedBenchmark& listed : list) Validate(*listed.benchmark, settings);
  RequireTraceIsReplayed(settings);
  Session session(settings, rocksdb::Env::Default());
  Reporter reporter(settings);
  PrintHeader(settings.Unwatched(), session.path());

  const Store* opened = nullptr;
  for (const ListedBenchmark& listed : list) {
    if (session.Skips(*listed.benchmark)) {
      fmt::print("{:<12} : skipped (--use_existing_db is true)\n", listed.benchmark->info.name);
      continue;
    }
    Store& store = session.OpenFor(*listed.benchmark);
    if (std::exchange(opened, &store) == nullptr) reporter.Describe(store);
    reporter.Run(store, listed);
  }
  if (opened != nullptr && opened->config().db.statistics) {
    fmt::print("STATISTICS:\n{}\n", opened->config().db.statistics->ToString());
  }
  if (const std::vector<std::string> ignored = IgnoredFlags(settings); !ignored.empty()) {
    PrintWarning({"ignored-flags",
                  fmt::format("These flags had no effect with these benchmarks and options: {}.",
                              fmt::join(ignored, ", ")),
                  "See --help for where each applies."});
  }
}

}  // namespace rocksbench::driver
