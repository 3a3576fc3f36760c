#pragma once

#include <set>
#include <vector>

#include "records/run.h"

namespace rocksbench {

inline constexpr size_t kMostArms = 64;
inline constexpr size_t kMostSteps = 100;
inline constexpr size_t kMostConditions = 100;
inline constexpr size_t kMostCells = 10'000;  // Steps times conditions times arms.
inline constexpr int64_t kMostTrials = 10'000;
inline constexpr size_t kMostStudyBytes = 1 << 20;

struct Step {
  std::string name;  // Empty takes the benchmark's.
  std::string benchmark;
  TextMap flags;
  bool built_in = false;  // A built-in study gave it.
  bool picked = false;    // --steps names it.
  bool measured = true;   // False for one that only prepares the database, once.
};

// One flag and the values that it takes in turn.
struct Axis {
  std::string flag;
  std::vector<std::string> values;
};

struct StudyArm : Arm {
  bool optional = false;  // Left out, not refused, where its release lacks something.
};

// Values for [set] and [let], which --preset picks by name.
struct Preset {
  std::vector<std::string> names;  // In each, {variable} stands for a whole number.
  TextMap values;
};

struct PresetGroup {
  std::string name;
  std::vector<Preset> presets;  // At least one.
  bool built_in = false;
};

// When a run has measured enough.
struct Effort {
  Count trials;  // Exactly this many, whatever the precision.
  double precision = 0.01;
  double budget_seconds = 300;
  bool budget_is_strict = false;  // It was asked for, so it may leave fewer than three trials.
};

// What to compare. Values are text as the user wrote it; one that starts with '=' is a formula.
struct Study {
  std::string name;
  std::string title;
  std::vector<Step> steps;
  TextMap variables;  // [let]
  TextMap set;
  std::set<std::string> built_in;  // The flags of `set` that a built-in study gave.
  TextMap overrides;               // --set, which beats the steps' own flags.
  std::vector<PresetGroup> presets;
  std::vector<Axis> vary;
  std::vector<Axis> across;
  std::vector<StudyArm> arms;
  std::vector<Condition> conditions;
  std::vector<std::string> releases;          // Or the one word "all".
  std::vector<std::string> db_bench_command;  // Takes the place of the steps.
  std::vector<std::string> tables;
  Regime regime = Regime::kSteady;
  std::string metric;  // Empty judges throughput or, where a rate fixes that, p99.
  double threshold = 0.02;
  Effort effort;
};

// Sets trials, precision, budget or threshold from text. Throws InputError.
void SetStudyNumber(Study& study, std::string_view name, const std::string& text);

}  // namespace rocksbench
