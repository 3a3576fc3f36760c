#include "plan/plan.h"

#include <fmt/format.h>

#include <algorithm>

namespace rocksbench {

std::vector<std::string> Case::MeasuredSteps() const {
  std::vector<std::string> measured;
  for (const std::string& step : steps) {
    if (!step.empty() && !std::ranges::contains(measured, step)) measured.push_back(step);
  }
  return measured;
}

std::string Case::Name() const {
  return CaseName(fmt::format("{}", fmt::join(MeasuredSteps(), ",")), condition);
}

double Case::Seconds() const {
  constexpr double kStartSeconds = 0.1;
  double seconds = 0;
  for (const Task& task : tasks)
    seconds += kStartSeconds + task.assessment.warm_seconds + task.assessment.seconds;
  return seconds;
}

std::set<const Recipe*> Case::Renewed() const {
  std::map<const Recipe*, size_t> arms_from;
  for (const Task& task : tasks) {
    // Such a trial rewrites its tree, and hands on a new one.
    if (task.method == Method::kSteady) continue;
    for (const Recipe* recipe = task.start.get(); recipe; recipe = recipe->maker.start.get()) {
      ++arms_from[recipe];
      if (recipe->aged()) break;
    }
  }
  std::set<const Recipe*> renewed;
  for (const auto& [recipe, arms] : arms_from) {
    if (recipe->varies && arms < tasks.size()) renewed.insert(recipe);
  }
  return renewed;
}

int64_t Plan::OwnTrials() const {
  return (effort.trials.value_or(kMostTrials) + manifest.shards - manifest.shard) / manifest.shards;
}

}  // namespace rocksbench
