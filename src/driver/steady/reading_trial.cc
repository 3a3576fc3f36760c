#include "base/text.h"
#include "driver/db/maintenance.h"
#include "driver/steady/cycle.h"
#include "driver/steady/methods.h"

namespace rocksbench::driver {
namespace {

// Prime, so that the windows meet the memtable at every fill.
constexpr int kWindows = 5;

// Writes as a slow writer would: compactions catch up after each memtable.
void WriteUntil(double position, Execution& execution, const Benchmark& ager, CycleWatch& watch) {
  const Settings settings = SettingsFor(
      ager, AgeingSettings(execution.benchmark(), ager, execution.settings().Unwatched()));
  while (watch.Position() < position) {
    const int64_t sealed = watch.sealed();
    {
      SharedState shared(execution.store(), settings,
                         StableHash(fmt::format("{} {}", execution.shared().seed, sealed)));
      if (ager.prepare != nullptr) ager.prepare(shared);
      ThreadGroup threads(shared, ager.foreground, {}, kUntilStopped);
      threads.Start();
      while (watch.sealed() == sealed && watch.Position() < position &&
             !threads.WaitUntil(Clock::Now() + ToNanos(0.001)))
        continue;
      threads.Join();
    }
    WaitForCompactions(execution.store(), settings);
    watch.Cycles();
  }
}

}  // namespace

SteadyOutcome MeasureAcrossCycle(Execution& execution, const Order& order, Turns& turns) {
  const Benchmark& benchmark = execution.benchmark();
  const Settings& settings = execution.settings();
  const Benchmark& ager =
      order.aged_by.empty() ? AgerOf(benchmark, settings) : FindBenchmark(order.aged_by);
  // A count is run in one piece, and a profile must not hold the writing.
  const bool in_windows =
      benchmark.info.timed && settings[flag::kDuration] > 0 && !order.profile_stretch;
  const int windows = in_windows ? kWindows : 1;

  CycleWatch watch(execution.store());
  const EvidenceMeter meter(execution);
  execution.timeline().Suspend({});
  execution.Start(&turns);
  execution.Stop();
  execution.BeginMeasuring(Phase::kSampled);
  WaitForCompactions(execution.store(), settings.Unwatched());
  const double first = watch.Position();
  const int64_t first_cycle = watch.Cycles();
  for (int window = 0; window < windows; ++window) {
    WriteUntil(first + order.span_bytes * (window + order.phase) / windows, execution, ager, watch);
    execution.WarmUp();
    execution.Prepare(in_windows ? Length::kUntilStopped : Length::kAsFlagsSay);
    execution.AwaitOtherArms();
    execution.timeline().Resume(execution.Read());
    execution.Go();
    execution.Pass(in_windows ? ToNanos(settings[flag::kDuration] / windows) : kUntilStopped);
    execution.Stop();
    execution.timeline().Cut(execution.elapsed(), execution.Read());
    // Or the first arm to end its window would write and compact between the others' turns.
    if (window + 1 < windows) execution.AwaitOtherArms();
  }
  const SteadyEvidence evidence = meter.Read(watch.Cycles() - first_cycle);
  // The writes only moved the tree along, and are no part of this benchmark.
  execution.store().counted() = ReadLsmCounters(execution.store());
  return {evidence};
}

}  // namespace rocksbench::driver
