#include "plan/own_data.h"

#include <fmt/format.h>
#include <algorithm>

#include "plan/catalog.h"

namespace rocksbench {
namespace {

bool NamesOptionsFile(const Study& study, const Description& driver) {
  const std::string& flag =
      std::ranges::find(driver.flags, FlagRole::kOptionsFile, &FlagInfo::role)->name;
  return study.set.contains(flag) || study.overrides.contains(flag) ||
         std::ranges::contains(study.vary, flag, &Axis::flag) ||
         std::ranges::any_of(study.arms, [&](const Arm& arm) { return arm.flags.contains(flag); });
}

}  // namespace

Study YieldToOwnData(Study study, const Description& driver, bool with_database,
                     std::vector<std::string>& notes) {
  if (!with_database && !NamesOptionsFile(study, driver)) return study;
  std::erase_if(study.steps, [&](const Step& step) {
    return with_database && step.built_in && !step.picked &&
           FindBenchmarkInfo(driver, step.benchmark).starts_empty;
  });
  std::set<std::string> kept;
  for (const std::string& name : study.built_in) {
    const FlagInfo& flag = FindFlagInfo(driver, name);
    if (flag.shapes_files && (with_database || flag.sets_option)) {
      study.set.erase(name);
    } else {
      kept.insert(name);
    }
  }
  for (const Step& step : study.steps) {
    for (const auto& [name, value] : step.flags) {
      if (step.built_in) kept.insert(name);
    }
  }
  std::erase_if(kept, [&](const std::string& name) {
    const FlagInfo& flag = FindFlagInfo(driver, name);
    return !flag.sets_option || flag.role == FlagRole::kCacheSize || study.overrides.contains(name);
  });
  if (!kept.empty())
    notes.push_back(
        fmt::format("The study sets {}, whatever your own options say. --set changes that.",
                    fmt::join(kept, ", ")));
  return study;
}

}  // namespace rocksbench
