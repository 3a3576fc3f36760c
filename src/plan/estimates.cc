#include "plan/estimates.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/units.h"

namespace rocksbench {
namespace {

// A clone that mostly reads shares its files. One that writes may replace them all, and holds old
// and new ones during compactions.
int64_t CloneBytes(const Work& task) {
  if (!task.assessment.rewrites) return 0;
  return task.assessment.disk_bytes * 3 / 2;
}

template <class Size>
int64_t AtOnce(const Case& subject, Size size) {
  int64_t total = 0;
  for (const Task& task : subject.tasks) {
    total = subject.schedule == Schedule::kTurns ? total + size(task) : std::max(total, size(task));
  }
  return total;
}

int64_t CaseMemory(const Case& subject) {
  return AtOnce(subject, [](const Task& task) { return task.assessment.memory_bytes; });
}

// What a plan takes, as estimates.
struct PlanCost {
  double load_seconds = 0;   // Loads that are made once, and that no measured step leaves.
  double round_seconds = 0;  // One trial of every case.
  int64_t disk_bytes = 0;
  int64_t memory_bytes = 0;
  std::set<const Recipe*> renewed;
};

PlanCost EstimateCost(const Plan& plan, const Disk& disk) {
  PlanCost cost;
  std::set<const Recipe*> left_by_steps;
  std::map<std::string, int64_t> running_trees;
  for (const Case& subject : plan.cases) {
    cost.round_seconds += subject.Seconds();
    cost.memory_bytes = std::max(cost.memory_bytes, CaseMemory(subject));
    cost.disk_bytes = std::max(cost.disk_bytes, AtOnce(subject, CloneBytes));
    cost.renewed.merge(subject.Renewed());
    for (const Task& task : subject.tasks) {
      left_by_steps.insert(task.leaves.get());
      if (task.method == Method::kSteady) running_trees[task.running_tree] = CloneBytes(task);
    }
  }
  for (const auto& [id, bytes] : running_trees) cost.disk_bytes += bytes;
  for (const RecipePtr& recipe : plan.recipes) {
    const bool renewed = cost.renewed.contains(recipe.get());
    if (disk.kept.contains(recipe->id) && !renewed) continue;
    const Assessment& maker = recipe->maker.assessment;
    const bool own_files =
        recipe->source ? !disk.links_source || recipe->source->copied : maker.rewrites;
    if (own_files) cost.disk_bytes += recipe->aged() ? CloneBytes(recipe->maker) : maker.disk_bytes;
    if (!left_by_steps.contains(recipe.get()))
      (renewed ? cost.round_seconds : cost.load_seconds) += maker.seconds;
  }
  return cost;
}

std::string EffortText(const Plan& plan, const PlanCost& cost) {
  const Effort& effort = plan.effort;
  const auto taking = [&](int64_t trials) {
    return cost.load_seconds + trials * cost.round_seconds;
  };
  if (effort.trials) {
    const int64_t own = plan.OwnTrials();
    return fmt::format("about {} for {} trial{}", FormatSeconds(taking(own)), own,
                       own == 1 ? "" : "s");
  }
  const double least = taking(effort.budget_is_strict ? 1 : kFewestTrials);
  return fmt::format("up to about {}; trials end sooner at ±{:g}%",
                     FormatSeconds(std::max(effort.budget_seconds, least)), effort.precision * 100);
}

}  // namespace

bool FitsInMemoryTogether(const Case& subject, const Machine& machine) {
  constexpr double kUsableShare = 0.8;
  double bytes = 0;
  std::set<RecipePtr> counted;
  for (const Task& task : subject.tasks) {
    bytes += task.assessment.memory_bytes + CloneBytes(task);
    if (task.start && counted.insert(task.start).second) bytes += task.assessment.disk_bytes;
  }
  return bytes <= kUsableShare * machine.memory_bytes;
}

std::string Shortage(const Plan& plan, const Disk& disk) {
  const PlanCost cost = EstimateCost(plan, disk);
  if (cost.disk_bytes > disk.free_bytes) {
    return fmt::format(
        "this plan needs about {} of disk, but {} is free. Lower num, or name a larger disk with "
        "--db-dir.",
        FormatBytes(cost.disk_bytes), FormatBytes(disk.free_bytes));
  }
  if (cost.memory_bytes > plan.manifest.machine.memory_bytes) {
    return fmt::format(
        "this plan needs about {} of memory, but the machine has {}. Lower cache_size or num.",
        FormatBytes(cost.memory_bytes), FormatBytes(plan.manifest.machine.memory_bytes));
  }
  return "";
}

std::string DescribePlan(const Plan& plan, const Disk& disk) {
  const Manifest& manifest = plan.manifest;
  std::string text = manifest.title.empty() ? "" : manifest.title + "\n\n";
  text += "Arms (the first is the baseline)\n";
  for (const Arm& arm : manifest.arms) {
    text += fmt::format("  {}  [release {}", arm.name, arm.release);
    for (const auto& [flag, value] : arm.flags) {
      if (!arm.name.contains(flag + '=')) text += fmt::format(", {}={}", flag, value);
    }
    text += "]\n";
  }
  // Flags that every task shares are printed once.
  TextMap shared = plan.cases[0].tasks[0].invocation.flags;
  size_t width = 4;
  for (const Case& subject : plan.cases) {
    width = std::max(width, subject.Name().size());
    for (const Task& task : subject.tasks) {
      std::erase_if(shared, [&](const auto& flag) {
        const auto own = task.invocation.flags.find(flag.first);
        return own == task.invocation.flags.end() || own->second != flag.second;
      });
    }
  }
  text += "\nFlags of every step\n";
  for (const auto& [flag, value] : shared) text += fmt::format("  {}={}\n", flag, value);
  text += fmt::format("\n{:<{}}  {:>9}  {:>9}  Schedule and further flags\n", "Step", width,
                      "A trial", "Memory");
  for (const Case& subject : plan.cases) {
    text += fmt::format(
        "{:<{}}  {:>9}  {:>9}  {}", subject.Name(), width, FormatSeconds(subject.Seconds()),
        FormatBytes(CaseMemory(subject)),
        subject.schedule == Schedule::kTurns ? "turns" : "whole (" + subject.why_no_turns + ")");
    if (subject.tasks[0].method == Method::kSteady) text += ", in a steady state";
    for (const auto& [flag, value] : subject.tasks[0].invocation.flags) {
      if (!shared.contains(flag) && !manifest.arms[0].flags.contains(flag))
        text += fmt::format(" {}={}", flag, value);
    }
    text += '\n';
  }
  const PlanCost cost = EstimateCost(plan, disk);
  text += fmt::format(
      "\nTime    {}\nDisk    about {}, with {} prepared database{}{}; {} is free\nMemory  about {} "
      "of "
      "{}\n",
      EffortText(plan, cost), FormatBytes(cost.disk_bytes), plan.recipes.size(),
      plan.recipes.size() == 1 ? "" : "s",
      cost.renewed.empty() ? ""
                           : fmt::format(" ({} made anew for each trial)", cost.renewed.size()),
      FormatBytes(disk.free_bytes), FormatBytes(cost.memory_bytes),
      FormatBytes(manifest.machine.memory_bytes));
  if (const std::string shortage = Shortage(plan, disk); !shortage.empty()) {
    text += fmt::format("\nIt would be refused here: {}\n", shortage);
  }
  return text;
}

}  // namespace rocksbench
