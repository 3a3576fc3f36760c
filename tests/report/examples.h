#pragma once

#include <cmath>
#include <random>

#include "../analysis/runs.h"
#include "records/parsed.h"
#include "results/profile_files.h"
#include "support/support.h"

// Made-up runs that have something for every table and chart.
namespace rocksbench::test {

inline LsmStats ExampleLsm(double scale) {
  const auto mib = [&](double amount) { return static_cast<int64_t>(amount * scale * (1 << 20)); };
  LsmStats lsm{.ingest_bytes = mib(100),
               .flush_bytes = mib(100),
               .compaction_bytes = mib(500),
               .w_amp = 6,
               .keys_written = 250000,
               .wal_bytes = mib(104),
               .stall_seconds = 0.1,
               .size_bytes = mib(300)};
  for (const int level : {0, 1, 2}) {
    const int64_t bytes = mib(100 * (level + 1));
    lsm.levels.push_back({"L" + std::to_string(level),
                          4,
                          bytes / 2,
                          level * bytes / 2,
                          bytes,
                          0,
                          7,
                          0.8,
                          0.7,
                          {{"lz4", bytes / 2}}});
  }
  return lsm;
}

// Each arm is 4% faster than the one before it. Steps that write have LSM figures.
inline RunData ExampleRun(const std::vector<std::string>& arms,
                          const std::vector<std::string>& steps) {
  RunData run = PlanOf(arms);
  run.manifest.command = {"rocksbench", "run", "--vary", "a b"};
  std::mt19937_64 random(1);
  std::lognormal_distribution<double> noise(0, 0.006);
  for (const std::string& step : steps) {
    const bool writes = step.contains("writ");
    for (size_t arm = 0; arm < arms.size(); ++arm) {
      const double rate = (writes ? 1e5 : 4e5) * std::pow(1.04, arm);
      std::vector<double> rates(5);
      for (double& value : rates) value = rate * noise(random);
      AddTrials(run, step, arms[arm], rates, [&](Measurement&, Result& result) {
        if (writes) result.lsm = ExampleLsm(rate / 1e5);
        result.reads = {.cache_hits = 1000, .tombstones_skipped = *result.ops * 2};
        result.counters["retries"] = 7;
      });
      AddContext(run, step, arms[arm]).build.allocator = arm % 2 == 0 ? "glibc" : "jemalloc";
      for (int i = 1; i <= 500; ++i) {
        const bool stalled = writes && i % 170 == static_cast<int>(arm);
        run.details.back().intervals.push_back(
            {.end_seconds = i / 10.0,
             .ops_per_sec = rate * noise(random) * (stalled ? 0.3 : 1),
             .stall_seconds = stalled ? 0.07 : 0,
             .compactions = writes && i % 40 == 0 ? 1 : 0});
      }
    }
  }
  return run;
}

inline RunData SmallRun() {
  return ExampleRun({"cache_type=lru_cache", "cache_type=fixed_hyper_clock_cache"},
                    {"readrandom", "overwrite"});
}

inline RunData LargeRun() {
  std::vector<std::string> releases(12);
  for (size_t minor = 0; minor < releases.size(); ++minor)
    releases[minor] = "8." + std::to_string(minor) + ".0";
  RunData run = ExampleRun(
      releases, {"fillseq", "readrandom", "multireadrandom", "readseq", "fwdrange", "revrange",
                 "revrangewhilewriting", "fwdrangewhilewriting", "readwhilewriting", "overwrite"});
  run.manifest.tables = {"relative"};
  return run;
}

// Two arms under three offered rates, of which the last is too high.
inline RunData LoadRun() {
  RunData run = PlanOf({"a", "b"});
  for (const int rate : {1000, 50000, 200000}) {
    const std::string name = "rate=" + std::to_string(rate);
    run.manifest.conditions.push_back({name, {{"rate", std::to_string(rate)}}});
    for (const char* arm : {"a", "b"}) {
      AddTrials(run, "readrandom", arm, {1.0 * rate, 1.0 * rate},
                [&](Measurement& m, Result& result) {
                  const double service = m.arm == "a" ? 3000 : 4000;
                  m.condition = name;
                  result.rate = {1.0 * rate, rate < 200000, {.p50 = service, .p99 = 3 * service}};
                  result.latency_ns = {.p50 = service + rate, .p99 = 3 * service + 20 * rate};
                });
    }
  }
  return run;
}

// Each arm ages for 20 s, leads in for 5 s and is measured for 35 s.
inline RunData SteadyRun() {
  RunData run = ExampleRun({"a", "b"}, {"overwrite"});
  for (Measurement& measurement : run.measurements) {
    measurement.regime = Regime::kSteady;
    measurement.result->steady = {.reached = true, .turnovers = 3, .flushes = 8, .compactions = 2};
  }
  for (const int arm : {0, 1}) {
    for (int second = 1; second <= 60; ++second) {
      const int l0_files = second % (6 + 5 * arm);
      run.timeline.push_back({.step = "overwrite",
                              .arm = run.manifest.arms[arm].name,
                              .point = {.end_seconds = 1.0 * second,
                                        .seconds = 1,
                                        .ops_per_sec = 1e5 - 4e3 * l0_files,
                                        .p99_ns = 2e4 + 3e3 * l0_files,
                                        .stall_seconds = l0_files > 8 ? 0.4 : 0,
                                        .compactions = l0_files == 0 ? 1 : 0,
                                        .phase = second <= 20   ? Phase::kAgeing
                                                 : second <= 25 ? Phase::kLeadIn
                                                                : Phase::kMeasured,
                                        .l0_files = l0_files,
                                        .debt_bytes = l0_files << 24}});
    }
  }
  return run;
}

// An hour with 20 column families, of which the last two do nearly all the work. The last stalls
// every ten minutes, and the database is reopened halfway.
inline ParsedDocument StallingLog() {
  ParsedDocument log{.kind = "log", .file = "/srv/some/long/path/db/LOG"};
  for (int minute = 0; minute < 60; ++minute) {
    const std::string time =
        "2024-01-05T10:" + std::to_string(100 + minute).substr(1) + ":00.000000";
    const int64_t session = minute < 30 ? 1 : 2;
    for (int family = 0; family < 20; ++family) {
      log.jobs.push_back({.time = time,
                          .session = session,
                          .kind = "flush",
                          .column_family = "family_" + std::to_string(family),
                          .seconds = 20,
                          .write_bytes = family < 18 ? 1 << 10 : 1 << 26});
    }
    if (minute % 10 != 5) continue;
    log.stalls.push_back({.time = time,
                          .session = session,
                          .column_family = "family_19",
                          .cause = "l0-file-count-limit-stops"});
  }
  return log;
}

inline void AddProfiles(RunData& run, const std::string& function) {
  for (const size_t arm : {0, 1}) {
    run.profiles.push_back(
        ProfileOf(run.manifest.arms[arm].name,
                  {{"reader;Get", 2000}, {"reader;Get;" + function, 500 + 700 * arm}}));
  }
}

inline std::string WriteFolder(const RunData& run, const std::string& folder) {
  const auto lines = [](const auto& records) {
    std::string text;
    for (const auto& record : records) text += Dump(record) + "\n";
    return text;
  };
  WriteFile(fs::path(folder) / kManifestFile, Dump(run.manifest));
  WriteFile(fs::path(folder) / kResultsFile, lines(run.measurements) + lines(run.overheads));
  WriteFile(fs::path(folder) / kTimelineFile, lines(run.timeline));
  WriteFile(fs::path(folder) / kDetailsFile, lines(run.details));
  for (const Profile& profile : run.profiles) WriteProfile(folder, profile);
  return folder;
}

inline Ran Report(const Args& arguments) {
  return Execute(Args{Program("rocksbench"), "report"} + arguments);
}

}  // namespace rocksbench::test
