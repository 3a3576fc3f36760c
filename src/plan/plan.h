#pragma once

#include <set>
#include <vector>

#include "records/protocol.h"
#include "study/study.h"

namespace rocksbench {

// One driver process: a benchmark on a clone of a state.
struct Work {
  std::string release;
  Invocation invocation;
  Assessment assessment;
  std::optional<size_t> start;  // In Plan::states; empty for an empty database.
  bool measured = false;
};

// A settled database, which any number of trials clone.
struct State {
  std::string id;  // Equal, also between runs, only for the same release, shape and size.
  Work maker;
  bool imported = false;  // Its maker starts from a copy of the user's database.
  bool varies = false;    // Making it again gives a tree of another shape.
};

// One arm's part in a case.
struct Task : Work {
  std::optional<size_t> leaves;  // The state that it makes, where a later step needs that.
};

// One step under one condition: what a trial measures.
struct Case {
  std::string step, condition;
  std::vector<Task> tasks;  // One for each arm.
  // The states that vary and that only some of the arms come from. Luck in their shapes does not
  // cancel in a ratio, so each trial needs new ones for the interval to include it.
  std::set<size_t> renewed;
  bool takes_turns = false;
  std::string why_no_turns;

  double Seconds() const;  // A rough time for one trial.
  std::string Name() const { return CaseName(step, condition); }
};

// A user's database, for --from-db.
struct Source {
  std::string folder;
  std::string options_file;
  std::string fingerprint;  // Changes when the database does.
  int64_t bytes = 0;
};

struct Plan {
  Manifest manifest;
  Effort effort;
  std::optional<Source> source;
  std::vector<State> states;  // Each comes after the one that it starts from.
  std::vector<Case> cases;
  std::vector<std::string> notes;  // What was left out, and why.

  int64_t OwnTrials() const;  // The most that this shard gives a case.
};

// The releases and what their drivers say. Planning learns everything about flags from here.
class Catalog {
 public:
  virtual ~Catalog() = default;
  virtual std::vector<std::string> Releases() = 0;  // The default first.
  // A hash of the release's driver and library.
  virtual std::string BuildId(const std::string& release) = 0;
  virtual const Description& Describe(const std::string& release) = 0;
  virtual std::vector<Assessment> Assess(const std::string& release,
                                         const std::vector<Invocation>& invocations) = 0;
  virtual DataSize SizeOf(const std::string& release, const std::string& database) = 0;
};

struct PlanOptions {
  Machine machine;
  bool force_whole = false;
  std::optional<Source> source;
};

// Throws InputError for whatever a driver would refuse.
Plan MakePlan(const Study& study, Catalog& catalog, const PlanOptions& options);

}  // namespace rocksbench
