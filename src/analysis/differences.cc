#include "analysis/differences.h"

#include <algorithm>
#include "analysis/wording.h"
#include "records/family_flag.h"

namespace rocksbench {
namespace {

using OptionalValue = std::optional<std::string>;

TextMap BuildFacts(const Context& context) {
  return {{"release", context.release},
          {"compiler", context.build.compiler.value_or("unknown")},
          {"assertions", context.build.assertions ? "on" : "off"},
          {"allocator", context.build.allocator},
          {"link", context.build.link}};
}

// Calls visit(name, before, after), in one pass over both maps.
void ForEachChange(const TextMap& before, const TextMap& after, auto&& visit) {
  auto left = before.begin(), right = after.begin();
  while (left != before.end() || right != after.end()) {
    if (right == after.end() || (left != before.end() && left->first < right->first)) {
      visit(left->first, left->second, OptionalValue());
      ++left;
    } else if (left == before.end() || right->first < left->first) {
      visit(right->first, OptionalValue(), right->second);
      ++right;
    } else {
      if (left->second != right->second) visit(left->first, left->second, right->second);
      ++left, ++right;
    }
  }
}

// A family's option is recorded only where it is not the default family's. Returns one arm's
// options, with those filled in that the other arm records.
TextMap WithFamiliesOf(const TextMap& other, TextMap options) {
  for (const auto& [name, value] : other) {
    const auto parts = SplitFamilyFlag(
        name, [&](std::string_view option) { return options.contains(std::string(option)); });
    if (parts) options.try_emplace(name, options.at(std::string(parts->flag)));
  }
  return options;
}

}  // namespace

std::vector<Difference> FindDifferences(std::span<const Comparison> comparisons) {
  struct Found {
    std::map<size_t, const std::string*> arms;  // By their place in the plan.
    std::vector<std::string> steps, conditions;
  };
  enum Rank { kBuild, kChanged, kOneSided };
  std::map<std::tuple<Rank, std::string, OptionalValue, OptionalValue>, Found> found;
  for (const Comparison& comparison : comparisons) {
    const CellDetail* baseline = comparison.cells.front().detail;
    for (size_t i = 1; baseline != nullptr && i < comparison.cells.size(); ++i) {
      const Cell& cell = comparison.cells[i];
      if (cell.detail == nullptr) continue;
      Rank rank = kBuild;
      const auto note = [&](const std::string& name, const OptionalValue& before,
                            const OptionalValue& after) {
        Found& entry = found[{before && after ? rank : kOneSided, name, before, after}];
        entry.arms[i] = &cell.arm;
        if (entry.steps.empty() || entry.steps.back() != cell.step)
          entry.steps.push_back(cell.step);
        if (!std::ranges::contains(entry.conditions, cell.condition))
          entry.conditions.push_back(cell.condition);
      };
      ForEachChange(BuildFacts(baseline->context), BuildFacts(cell.detail->context), note);
      rank = kChanged;
      const TextMap &before = baseline->context.options, &after = cell.detail->context.options;
      ForEachChange(WithFamiliesOf(after, before), WithFamiliesOf(before, after), note);
    }
  }
  std::multimap<std::tuple<Rank, std::string, size_t>, Difference> by_first_arm;
  for (auto& [key, entry] : found) {
    const auto& [rank, name, before, after] = key;
    Difference difference{
        rank == kBuild ? "build" : "option", name, before, after, {}, std::move(entry.steps),
        std::move(entry.conditions)};
    for (const auto& [place, arm] : entry.arms) difference.arms.push_back(*arm);
    by_first_arm.emplace(std::tuple(rank, name, entry.arms.begin()->first), std::move(difference));
  }
  std::vector<Difference> differences;
  differences.reserve(by_first_arm.size());
  for (auto& [key, difference] : by_first_arm) differences.push_back(std::move(difference));
  return differences;
}

std::vector<std::string> AlsoDiffers(const Cell& baseline, const Cell& arm) {
  if (baseline.detail == nullptr || arm.detail == nullptr) return {};
  const Context &before = baseline.detail->context, &after = arm.detail->context;
  std::vector<std::string> names;
  ForEachChange(BuildFacts(before), BuildFacts(after),
                [&](const std::string& name, const OptionalValue&, const OptionalValue&) {
                  if (name != "release") names.push_back(name);
                });
  // Within one release, options differ only because the arm's flags asked for it.
  if (before.release == after.release) return names;
  int changed = 0;
  ForEachChange(before.options, after.options,
                [&](const std::string&, const OptionalValue& left, const OptionalValue& right) {
                  if (left && right) ++changed;
                });
  if (changed > 0) names.push_back(CountOf(changed, "option"));
  return names;
}

}  // namespace rocksbench
