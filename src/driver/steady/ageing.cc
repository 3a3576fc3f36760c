#include <fmt/format.h>

#include "driver/db/maintenance.h"
#include "driver/steady/cycle.h"
#include "driver/steady/methods.h"
#include "driver/steady/trend.h"

namespace rocksbench::driver {
namespace {

constexpr int64_t kFewestCycles = 3;
// A tree that has not stopped changing after this much is taken never to.
constexpr double kMostTurnovers = 20;
constexpr int64_t kCyclesBeforeGivingUp = 24;

TreeSample SampleOf(const Store& store, int64_t cycles) {
  return {ReadTreeShape(store), cycles, ReadWriteCounters(store)["db.user_bytes_written"],
          static_cast<double>(store.jobs().output_bytes)};
}

void LetCompactionsCatchUp(Execution& execution) {
  execution.Stop();
  WaitForCompactions(execution.store(), execution.settings());
  execution.Prepare(Length::kUntilStopped);
  execution.Go();
}

}  // namespace

SteadyOutcome Age(Execution& execution, const Order& order, Turns& turns) {
  const Store& store = execution.store();
  CycleWatch watch(store);
  const EvidenceMeter meter(execution);
  execution.timeline().SetPhase(Phase::kAgeing);
  execution.Start(&turns);

  const double least_turnovers = order.turnover_ops > 0 ? 1 : 0;
  std::vector<TreeSample> samples;
  std::vector<std::string> trending;
  const auto cycles = [&] { return samples.empty() ? 0 : samples.back().cycles; };
  const auto give_up = [&](std::string reason, Real seconds_needed, std::string remedy) {
    SteadyEvidence evidence = meter.Read(cycles());
    evidence.reached = false;
    std::tie(evidence.trending, evidence.reason, evidence.seconds_needed, evidence.remedy) =
        std::tie(trending, reason, seconds_needed, remedy);
    return SteadyOutcome{evidence};
  };
  for (int64_t sealed = 0; execution.Pass(ToNanos(0.005));) {
    const double seconds = ToSeconds(execution.elapsed());
    if (seconds > order.seconds_allowed.value_or(HUGE_VAL)) {
      // Trees mostly stop changing within twice the least that is asked of them.
      const double done = std::min({1.0, meter.Turnovers() / std::max(least_turnovers, 1e-9),
                                    watch.Position() / (kFewestCycles * watch.cycle().bytes)});
      return give_up("ageing ran out of time", 2 * seconds / std::max(done, 1e-9),
                     "Raise --budget, or lower num or write_buffer_size.");
    }
    if (watch.sealed() == sealed) continue;
    sealed = watch.sealed();
    const int64_t before = cycles();
    samples.push_back(SampleOf(store, watch.Cycles()));
    if (order.catches_up) LetCompactionsCatchUp(execution);
    if (cycles() == before || cycles() < kFewestCycles) continue;
    const TreeSample& last = samples.back();
    const double stored_share = std::min(1.0, last.written_bytes / last.ingested_bytes);
    trending = Trending(samples, watch.cycle().bytes * stored_share);
    if (trending.empty() && meter.Turnovers() >= least_turnovers) return {meter.Read(cycles())};
    if (meter.Turnovers() >= kMostTurnovers && cycles() >= kCyclesBeforeGivingUp) break;
  }
  return give_up(
      fmt::format("the tree was still changing after {:.0f} turnovers", meter.Turnovers()), {},
      "A workload whose data keeps growing has no steady state; measure it with --regime settled.");
}

}  // namespace rocksbench::driver
