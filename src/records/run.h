#pragma once

#include <vector>

#include "records/context.h"
#include "records/result.h"

namespace rocksbench {

// One of the things compared. The first is the baseline.
struct Arm {
  std::string name;
  std::string release;  // Its name in the release list.
  TextMap flags;        // Only the arm's own.
  TextMap env;
  std::vector<std::string> wrapper;
  std::string build;  // A hash of the release's driver and library.
  std::string id;     // A hash of all that it runs, whatever its name.
  ROCKSBENCH_FIELDS(name, release, flags, env, wrapper, build, id)
};

// A setting under which the whole comparison is repeated. A study without any has one, named "".
struct Condition {
  std::string name;
  TextMap flags;
  ROCKSBENCH_FIELDS(name, flags)
};

// "readrandom" or "readrandom threads=2"
inline std::string CaseName(const std::string& step, const std::string& condition) {
  return condition.empty() ? step : step + " " + condition;
}

inline constexpr std::array kExtraTables = {"relative",    "reads",    "compaction",
                                            "job-seconds", "wal",      "io",
                                            "background",  "counters", "resolution"};

// What a run set out to measure.
struct Manifest {
  static constexpr std::string_view kType = "plan";
  std::string title;
  std::string plan_id;               // Equal for runs whose trials may be pooled.
  std::vector<std::string> command;  // Repeats the run.
  std::string started;               // Local time, as 2024-01-05T10:00:00.
  Machine machine;
  std::vector<std::string> steps;  // Unique names, in order.
  std::vector<Condition> conditions;
  std::vector<Arm> arms;
  std::string metric = "ops_per_sec";
  double threshold = 0.02;
  int64_t shard = 1;  // It holds the trials whose number modulo `shards` is shard - 1.
  int64_t shards = 1;
  std::vector<std::string> tables;  // Of kExtraTables, to show in full.
  Regime regime = Regime::kSettled;
  std::vector<std::string> db_bench_command;  // The words after "--", where one was pasted.
  std::vector<Warning> warnings;              // Found while planning.
  std::string label;                          // The user's name for the run, such as a commit.
  ROCKSBENCH_FIELDS(title, label, plan_id, command, started, machine, steps, conditions, arms,
                    metric, threshold, shard, shards, tables, regime, db_bench_command, warnings)
};

enum class Schedule { kTurns, kWhole };
inline constexpr auto WordsOf(Schedule) {
  return std::array<std::string_view, 2>{"turns", "whole"};
}

// One arm's share of one trial.
struct Measurement {
  static constexpr std::string_view kType = "measurement";
  std::string step, condition, arm;
  int64_t trial = 0;
  std::string host;
  std::optional<Schedule> schedule;  // Empty where another program measured it.
  std::string schedule_reason;       // Why it ran whole: "it waits on storage".
  double wall_seconds = 0;  // What it cost the run, with warming and any load for this trial.
  Real other_cpu_cores;     // CPU that other processes used while it was timed.
  std::optional<Result> result;
  std::optional<std::string> error;  // Set instead of the result when the arm failed.
  // Shared by the arms that ran together, and by no others. Empty in the oldest folders.
  std::string attempt;
  std::string time;  // When the attempt began, in UTC: 2024-01-05T10:00:00Z.
  Regime regime = Regime::kSettled;
  // Flags that the user set or swept, and that neither this process nor its load had a use for.
  std::vector<std::string> ignored_flags;
  ROCKSBENCH_FIELDS(step, condition, arm, trial, host, schedule, schedule_reason, wall_seconds,
                    other_cpu_cores, result, error, attempt, time, regime, ignored_flags)
};

// Time that a run spent outside its trials.
struct Overhead {
  static constexpr std::string_view kType = "overhead";
  std::string activity;  // "load", "ageing" or "profile"
  double wall_seconds = 0;
  ROCKSBENCH_FIELDS(activity, wall_seconds)
};

// What is kept from a cell's first trial only.
struct CellDetail {
  static constexpr std::string_view kType = "detail";
  std::string step, condition, arm;
  TextMap flags;  // All that the study, the command line, the condition and the arm set.
  Context context;
  std::vector<TimelinePoint> intervals;
  ROCKSBENCH_FIELDS(step, condition, arm, flags, context, intervals)
};

// One point of a trial's timeline, stored as it happens. Ageing is stored under the first step and
// arm that needed it.
struct TimelineEntry {
  static constexpr std::string_view kType = "timeline";
  std::string step, condition, arm;
  int64_t trial = 0;
  std::string attempt;
  TimelinePoint point;  // Its times run from the start of the ageing, or of the trial's lead-in.
  ROCKSBENCH_FIELDS(step, condition, arm, trial, attempt, point)
};

// The files of a result folder.
inline constexpr std::string_view kManifestFile = "plan.json";     // A Manifest.
inline constexpr std::string_view kResultsFile = "results.jsonl";  // Measurements and Overheads.
inline constexpr std::string_view kDetailsFile = "details.jsonl";  // CellDetails; the last counts.
inline constexpr std::string_view kTimelineFile = "timeline.jsonl";  // TimelineEntries.

}  // namespace rocksbench
