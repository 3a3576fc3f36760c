#pragma once

#include <functional>

#include "databases/workspace.h"
#include "plan/plan.h"

namespace rocksbench {

// A copy of a database that one process has to itself.
struct Clone {
  ScratchFolder folder;
  std::optional<SteadyEvidence> ageing;  // What the tree has been through, where it has aged.
  bool handed_on = false;                // An earlier trial left it, and not a recipe.
};

// Decides which database a trial may start from, and holds those that trials will need again.
class DatabaseCache {
 public:
  // Runs the recipe's maker on the clone. Returns the evidence of an ageing. Throws RunError.
  using Maker = std::function<std::optional<SteadyEvidence>(const Recipe&, const Clone&)>;

  // With `keep`, what recipes make outlasts the run.
  DatabaseCache(Workspace& workspace, bool keep) : workspace_(workspace), keep_(keep) {}

  bool Has(const Recipe& recipe) { return Find(recipe.id) != nullptr; }
  // For a run that is resumed: whatever was kept may have served this case already.
  void AssumeServed(const Case& subject);

  // Begins a trial: makes what its tasks start from. Returns the tasks that cannot start, and why.
  std::map<size_t, std::string> Prepare(const Case& subject, const std::vector<size_t>& tasks,
                                        const Maker& make);
  Clone CloneFor(const Task& task);
  // How the task's process should leave its clone, which Return() then takes if it is wanted.
  Ending EndingFor(const Task& task);
  void Return(const Task& task, const Clone& clone, const std::optional<SteadyEvidence>& evidence);

  // Removes what this run has made, but for the databases that these tasks start from, come from
  // or hand on. One that is needed again is made again.
  void KeepOnly(const std::vector<const Task*>& tasks);

 private:
  struct Stored {
    std::filesystem::path folder;
    std::optional<SteadyEvidence> ageing;
    bool made_here = false;  // And not by an earlier run.
  };

  const Stored* Find(const std::string& id);
  Clone CloneOf(const Stored* stored);
  void Make(const Recipe& recipe, const Maker& make);
  void Store(const std::string& id, const std::filesystem::path& parent, const Clone& clone,
             const std::optional<SteadyEvidence>& ageing);
  void StoreMade(const Recipe& recipe, const Clone& clone,
                 const std::optional<SteadyEvidence>& ageing);
  void Drop(const std::string& id);

  Workspace& workspace_;
  bool keep_;
  std::map<std::string, std::optional<Stored>> stored_;  // Empty once it is known to be absent.
  std::map<std::string, std::set<const Case*>> served_;  // The cases that need another by now.
  TextMap failures_;
};

}  // namespace rocksbench
