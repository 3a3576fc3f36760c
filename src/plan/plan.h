#pragma once

#include <memory>
#include <set>
#include <vector>

#include "records/protocol.h"
#include "study/study.h"

// What will run. A case holds all that its trials need, so cases of several plans can share a run.
namespace rocksbench {

struct Recipe;
using RecipePtr = std::shared_ptr<const Recipe>;

// The user's own database.
struct Source {
  std::string folder;
  std::string options_file;
  std::string fingerprint;  // Changes when the database does.
  int64_t bytes = 0;
  bool copied = false;  // Links would not do: a step drops its files from the page cache.
};

// One driver process: a benchmark on a clone of a database.
struct Work {
  std::string release;
  Invocation invocation;  // With its defaults.
  Assessment assessment;
  RecipePtr start;  // Null for an empty database.
  Method method = Method::kOnce;
};

// How to make one database, which any number of trials clone.
struct Recipe {
  std::string id;  // Equal, also between runs, only for the same build, shape and size.
  Work maker;
  Ending ending = Ending::kSettled;
  std::optional<Source> source;  // What its maker starts from, in place of another recipe.
  bool varies = false;           // Making it again gives a tree of another shape.

  bool aged() const { return maker.method == Method::kAge; }
};

// One item of a real db_bench's list of benchmarks.
struct ProgramPart {
  std::string step, benchmark;
  int warmups = 0, repeats = 1;
};

// One arm's part in a case.
struct Task : Work {
  Arm arm;
  RecipePtr leaves;  // The database that it makes, where a later step needs that.
  // For Method::kSteady: names the tree that each trial hands on to the next, if any.
  std::string running_tree;
  std::set<std::string> watched_flags;  // The user's own, which its loads did not take.
  // Where its release is the path of a db_bench program, and no driver runs.
  std::vector<ProgramPart> program_parts;
};

// One step under one condition, or one pasted command: what a trial measures.
struct Case {
  // The step that each of the process's benchmarks stands for, or "" for one that is not measured.
  std::vector<std::string> steps;
  std::string condition;
  std::vector<Task> tasks;  // One for each arm, the baseline first.
  Schedule schedule = Schedule::kWhole;
  std::string why_no_turns;

  std::vector<std::string> MeasuredSteps() const;
  std::string Name() const;
  double Seconds() const;  // A rough time for one trial.
  // The databases that vary and that only some of the arms come from. Luck in their shapes does not
  // cancel in a ratio, so each trial needs new ones for the interval to include it.
  std::set<const Recipe*> Renewed() const;
};

struct Plan {
  Manifest manifest;
  Effort effort;
  std::optional<Source> source;
  std::vector<RecipePtr> recipes;  // Each comes after the one that it starts from.
  std::vector<Case> cases;
  std::vector<std::string> notes;  // What was left out, and why.

  int64_t OwnTrials() const;  // The most that this shard gives a case.
};

// A run goes past a budget that the user did not ask for until each case has this many trials.
inline constexpr int64_t kFewestTrials = 3;

}  // namespace rocksbench
