#include "study/own_data.h"

#include <fmt/core.h>
#include <algorithm>

#include "study/chain.h"

namespace rocksbench {
namespace {

bool NamesOptionsFile(const Study& study) {
  const std::string flag = "options_file";
  return study.set.contains(flag) || study.overrides.contains(flag) ||
         std::ranges::count(study.vary, flag, &Axis::flag) > 0 ||
         std::ranges::any_of(study.arms, [&](const Arm& arm) { return arm.flags.contains(flag); });
}

}  // namespace

Study YieldToOwnData(Study study, const Description& driver, bool with_database,
                     std::vector<std::string>& notes) {
  if (!with_database && !NamesOptionsFile(study)) return study;
  for (const std::string& name : study.built_in) {
    const FlagInfo& flag = FindFlagInfo(driver, name);
    if (flag.shapes_files) {
      if (with_database || flag.sets_option) study.set.erase(name);
    } else if (flag.sets_option && name != "cache_size" && !study.overrides.contains(name)) {
      notes.push_back(fmt::format(
          "The study sets {0}, whatever your own options say; --set {0}=VALUE changes that.",
          name));
    }
  }
  std::erase_if(study.steps, [&](const Step& step) {
    return with_database && step.built_in && FindBenchmarkInfo(driver, step.benchmark).starts_empty;
  });
  return study;
}

}  // namespace rocksbench
