#pragma once

#include <algorithm>
#include <functional>

#include "records/run_data.h"

// Made-up runs, for the tests of analysis and reports.
namespace rocksbench::test {

inline RunData PlanOf(const std::vector<std::string>& arms) {
  RunData run;
  run.manifest = {
      .title = "A study", .plan_id = "plan", .machine = {"host", "CPU", "6.1", 4, 1 << 30}};
  for (const std::string& name : arms) run.manifest.arms.push_back({.name = name});
  return run;
}

// Adds a trial for each rate. Every arm's trial costs 2 s, of which 1 s is measured.
inline void AddTrials(RunData& run, const std::string& step, const std::string& arm,
                      const std::vector<double>& rates,
                      const std::function<void(Measurement&, Result&)>& edit = {}) {
  std::vector<std::string>& steps = run.manifest.steps;
  if (std::find(steps.begin(), steps.end(), step) == steps.end()) steps.push_back(step);
  int64_t trial = 0;
  for (const double rate : rates) {
    Measurement& measurement =
        run.measurements.emplace_back(Measurement{.step = step,
                                                  .arm = arm,
                                                  .trial = trial++,
                                                  .host = "host",
                                                  .schedule = Schedule::kTurns,
                                                  .wall_seconds = 2});
    measurement.result = Result{.benchmark = step,
                                .threads = 1,
                                .ops = static_cast<int64_t>(rate),
                                .seconds = 1,
                                .ops_per_sec = rate,
                                .cpu_ns_per_op = 1e9 / rate,
                                .latency_ns = {.p50 = 0.9e9 / rate, .p99 = 3e9 / rate, .max = 1e6}};
    if (edit) edit(measurement, *measurement.result);
  }
}

// Arms a and b in readrandom.
inline RunData PairOf(const std::vector<double>& a, const std::vector<double>& b,
                      const std::function<void(Measurement&, Result&)>& edit = {}) {
  RunData run = PlanOf({"a", "b"});
  AddTrials(run, "readrandom", "a", a, edit);
  AddTrials(run, "readrandom", "b", b, edit);
  return run;
}

// b is 10% slower, and one of `arm`'s trials fell short of a steady state.
inline RunData NotSteadyIn(const std::string& arm) {
  return PairOf({100, 100, 100}, {90, 91, 90}, [&](Measurement& m, Result& r) {
    m.regime = Regime::kSteady;
    r.steady = {.reached = true, .turnovers = 2, .flushes = 8, .compactions = 2, .cycles = 2};
    if (m.arm != arm || m.trial != 1) return;
    r.steady = {.trending = {"debt"},
                .reason = "ageing ran out of time",
                .seconds_needed = 90,
                .remedy = "Allow more time."};
  });
}

inline Context& AddContext(RunData& run, const std::string& step, const std::string& arm) {
  return run.details
      .emplace_back(CellDetail{.step = step,
                               .arm = arm,
                               .context = {.release = "8.5.3",
                                           .build = {"GCC 12", false, "glibc", "shared"},
                                           .options = {{"num_levels", "7"}}}})
      .context;
}

// Each sample stands for 1 ns of each operation.
inline Profile ProfileOf(const std::string& arm, std::map<std::string, int64_t> stacks) {
  return {.step = "readrandom",
          .arm = arm,
          .ops = 1000,
          .event = "cpu-clock",
          .sample_ns = 1000,
          .stacks = std::move(stacks)};
}

}  // namespace rocksbench::test
