#include "databases/database_cache.h"

#include <fstream>

#include "base/json.h"
#include "databases/source_database.h"
#include "os/failure.h"

namespace rocksbench {
namespace {

constexpr const char* kAgeingFile = "ageing.json";

// All arms of a trial start from one tree, so what the first leaves waits under this name.
std::string Successor(const std::string& running_tree) { return running_tree + "-next"; }

}  // namespace

const DatabaseCache::Stored* DatabaseCache::Find(const std::string& id) {
  const auto [entry, is_new] = stored_.try_emplace(id);
  std::optional<Stored>& stored = entry->second;
  if (const std::filesystem::path kept = workspace_.kept() / id; is_new && exists(kept)) {
    stored = {kept};
    if (exists(kept / kAgeingFile)) {
      const Json ageing = Json::parse(std::ifstream(kept / kAgeingFile), nullptr, false);
      if (ageing.is_object()) stored->ageing = ageing.get<SteadyEvidence>();
      // This run may have the time that the last one lacked.
      if (!stored->ageing || stored->ageing->seconds_needed) stored.reset();
    }
  }
  return stored ? &*stored : nullptr;
}

Clone DatabaseCache::CloneOf(const Stored* stored) {
  Clone clone{workspace_.NewFolder()};
  if (stored == nullptr) return clone;
  CloneDatabase(stored->folder, clone.folder.path());
  std::filesystem::remove(clone.folder.path() / kAgeingFile);
  clone.ageing = stored->ageing;
  return clone;
}

// One that an earlier run kept is only passed over, unless this run keeps its own.
void DatabaseCache::Drop(const std::string& id) {
  const Stored* stored = Find(id);
  if (stored != nullptr && (stored->made_here || keep_))
    std::filesystem::rename(stored->folder, workspace_.NewFolder().path());
  stored_[id].reset();
}

void DatabaseCache::Store(const std::string& id, const std::filesystem::path& parent,
                          const Clone& clone, const std::optional<SteadyEvidence>& ageing) {
  stored_[id].reset();
  if (exists(parent / id)) std::filesystem::rename(parent / id, workspace_.NewFolder().path());
  std::filesystem::rename(clone.folder.path(), parent / id);
  stored_[id] = {parent / id, ageing, true};
}

void DatabaseCache::StoreMade(const Recipe& recipe, const Clone& clone,
                              const std::optional<SteadyEvidence>& ageing) {
  if (keep_) {
    if (ageing) ReplaceFile(clone.folder.path() / kAgeingFile, Dump(*ageing));
    // So that a database under its name is whole even after a power cut.
    workspace_.Sync();
  }
  Store(recipe.id, keep_ ? workspace_.kept() : workspace_.scratch(), clone, ageing);
  // It has the luck of the one that it was made from.
  std::set<const Case*>& served = served_[recipe.id];
  served = recipe.maker.start ? served_[recipe.maker.start->id] : std::set<const Case*>();
  std::erase_if(served, [&](const Case* user) { return !user->Renewed().contains(&recipe); });
}

void DatabaseCache::Make(const Recipe& recipe, const Maker& make) {
  if (Has(recipe)) return;
  const Recipe* start = recipe.maker.start.get();
  if (start != nullptr) Make(*start, make);
  const Clone clone = CloneOf(start != nullptr ? Find(start->id) : nullptr);
  if (recipe.source) ImportSource(*recipe.source, clone.folder.path());
  const bool has_maker = !recipe.maker.invocation.benchmark.empty();
  StoreMade(recipe, clone, has_maker ? make(recipe, clone) : std::nullopt);
}

void DatabaseCache::AssumeServed(const Case& subject) {
  for (const Recipe* recipe : subject.Renewed()) served_[recipe->id].insert(&subject);
}

std::map<size_t, std::string> DatabaseCache::Prepare(const Case& subject,
                                                     const std::vector<size_t>& tasks,
                                                     const Maker& make) {
  for (const Recipe* recipe : subject.Renewed()) {
    if (served_[recipe->id].contains(&subject)) Drop(recipe->id);
  }
  std::map<size_t, std::string> failed;
  for (const size_t index : tasks) {
    const Task& task = subject.tasks[index];
    if (!task.start) continue;
    if (task.method == Method::kSteady && Find(Successor(task.running_tree)) != nullptr) {
      const Stored next = *std::exchange(stored_[Successor(task.running_tree)], {});
      Store(task.running_tree, workspace_.scratch(), {ScratchFolder(next.folder)}, next.ageing);
    }
    const std::string& id = task.start->id;
    if (!failures_.contains(id)) {
      if (const auto error = FailureOf([&] { Make(*task.start, make); }))
        failures_[id] = "its load failed: " + *error;
    }
    if (failures_.contains(id)) failed[index] = failures_[id];
  }
  AssumeServed(subject);
  return failed;
}

Clone DatabaseCache::CloneFor(const Task& task) {
  const Stored* running = task.running_tree.empty() ? nullptr : Find(task.running_tree);
  Clone clone = CloneOf(running != nullptr ? running : task.start ? Find(task.start->id) : nullptr);
  clone.handed_on = running != nullptr;
  return clone;
}

Ending DatabaseCache::EndingFor(const Task& task) {
  if (!task.running_tree.empty())
    return Find(Successor(task.running_tree)) != nullptr ? Ending::kDiscarded : Ending::kAsItStands;
  if (!task.leaves) return Ending::kDiscarded;
  const Stored* stored = Find(task.leaves->id);
  // A kept one may have come from the very keys that a later trial draws.
  const bool spares_a_load = stored == nullptr || !served_[task.leaves->id].empty() ||
                             (task.leaves->varies && !stored->made_here);
  return spares_a_load ? task.leaves->ending : Ending::kDiscarded;
}

void DatabaseCache::Return(const Task& task, const Clone& clone,
                           const std::optional<SteadyEvidence>& evidence) {
  if (EndingFor(task) == Ending::kDiscarded) return;
  if (task.method != Method::kSteady) return StoreMade(*task.leaves, clone, {});
  SteadyEvidence ageing = clone.ageing.value_or(SteadyEvidence{.reached = true});
  if (evidence) ageing.turnovers += evidence->turnovers;
  Store(Successor(task.running_tree), workspace_.scratch(), clone, ageing);
}

void DatabaseCache::KeepOnly(const std::vector<const Task*>& tasks) {
  std::set<std::string> wanted;
  for (const Task* task : tasks) {
    wanted.insert({task->running_tree, Successor(task->running_tree)});
    if (task->leaves) wanted.insert(task->leaves->id);
    for (const Recipe* recipe = task->start.get(); recipe; recipe = recipe->maker.start.get())
      wanted.insert(recipe->id);
  }
  for (const auto& [id, stored] : stored_) {
    if (!stored || !stored->made_here || wanted.contains(id)) continue;
    served_.erase(id);
    Drop(id);
  }
}

}  // namespace rocksbench
