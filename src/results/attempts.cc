#include "results/attempts.h"

#include <set>

namespace rocksbench {
namespace {

enum class Worth { kFailed, kInvalid, kValid, kPaired };

Worth WorthAlone(const Measurement& measurement) {
  if (!measurement.result) return Worth::kFailed;
  return measurement.result->valid ? Worth::kValid : Worth::kInvalid;
}

// `trial` holds all the attempts at one trial, in the order in which they were stored.
std::set<const Measurement*> BestOf(const std::vector<const Measurement*>& trial,
                                    const std::string& baseline) {
  struct Choice {
    Worth worth = Worth::kFailed;
    const Measurement *own = nullptr, *partner = nullptr;
  };
  std::map<std::string_view, Choice> by_arm;
  for (const Measurement* own : trial) {
    Choice choice{WorthAlone(*own), own};
    for (const Measurement* other : trial) {
      if (choice.worth == Worth::kValid && other != own && other->arm == baseline &&
          other->attempt == own->attempt && WorthAlone(*other) == Worth::kValid) {
        choice = {Worth::kPaired, own, other};
      }
    }
    if (Choice& best = by_arm[own->arm]; choice.worth >= best.worth) best = choice;
  }
  std::set<const Measurement*> kept;
  for (const auto& [arm, choice] : by_arm) {
    if (choice.partner != nullptr) kept.insert(choice.partner);
  }
  if (!kept.empty()) by_arm.erase(baseline);
  for (const auto& [arm, choice] : by_arm) kept.insert(choice.own);
  return kept;
}

}  // namespace

void KeepBestAttempts(const Manifest& manifest, std::vector<Measurement>& measurements) {
  KeepLastOfEach(measurements);
  if (manifest.arms.empty()) return;
  std::map<std::tuple<std::string_view, std::string_view, int64_t>, std::vector<const Measurement*>>
      trials;
  for (const Measurement& item : measurements)
    trials[{item.step, item.condition, item.trial}].push_back(&item);
  std::vector<bool> counts(measurements.size());
  for (const auto& [name, trial] : trials) {
    for (const Measurement* kept : BestOf(trial, manifest.arms.front().name))
      counts[kept - measurements.data()] = true;
  }
  std::erase_if(measurements,
                [&](const Measurement& item) { return !counts[&item - measurements.data()]; });
}

}  // namespace rocksbench
