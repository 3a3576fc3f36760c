#include "analysis/idle_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/affected_cells.h"
#include "analysis/cell_figures.h"
#include "analysis/flag_families.h"
#include "analysis/wording.h"

namespace rocksbench {
namespace {

// The flags in which an arm differs from the baseline.
std::vector<std::string> VariedFlags(const Manifest& manifest, size_t arm) {
  std::vector<std::pair<std::string, std::string>> unshared;
  std::ranges::set_symmetric_difference(manifest.arms[arm].flags, manifest.arms.front().flags,
                                        std::back_inserter(unshared));
  std::set<std::string> flags;
  for (const auto& [flag, value] : unshared) flags.insert(flag);
  return {flags.begin(), flags.end()};
}

bool SameProgram(const Arm& one, const Arm& other) {
  return one.release == other.release && one.env == other.env && one.wrapper == other.wrapper;
}

// Whether there is evidence that two arms ran alike, and none that they did not.
bool RanAlike(const Manifest& manifest, std::span<const Comparison> comparisons, size_t first,
              size_t second) {
  if (!SameProgram(manifest.arms[first], manifest.arms[second])) return false;
  bool seen = false;
  for (const Comparison& comparison : comparisons) {
    const CellDetail *left = comparison.cells[first].detail,
                     *right = comparison.cells[second].detail;
    if (left == nullptr || right == nullptr || left->context.options.empty()) continue;
    if (left->context.options != right->context.options) return false;
    seen = true;
  }
  return seen;
}

std::optional<Warning> IdenticalArms(const Manifest& manifest,
                                     std::span<const Comparison> comparisons) {
  std::vector<std::string> twins;
  for (size_t second = 1; second < manifest.arms.size(); ++second) {
    for (size_t first = 0; first < second; ++first) {
      const Arm &one = manifest.arms[first], &other = manifest.arms[second];
      if (one.flags == other.flags || !RanAlike(manifest, comparisons, first, second)) continue;
      twins.push_back(fmt::format("{} ran like {}", other.name, one.name));
      break;
    }
  }
  if (twins.empty()) return {};
  return Warning{"arms-identical",
                 "Different flags gave the same effective options: " + ListOf(twins) + ".",
                 "Check whether the values are synonyms, or whether another flag overrides this "
                 "one, as compression_per_level does compression_type."};
}

// Whether every trial of the cell that gave a result had no use for the flag.
bool Ignores(const Cell& cell, const std::string& flag) {
  return std::ranges::all_of(cell.measurements, [&](const Measurement* measurement) {
    return !measurement->result || std::ranges::contains(measurement->ignored_flags, flag);
  });
}

std::optional<Warning> IgnoredEverywhere(std::span<const Comparison> comparisons) {
  std::set<std::string> flags;
  for (const Comparison& comparison : comparisons) {
    for (const Cell& cell : comparison.cells) {
      for (const Measurement* measurement : cell.measurements)
        flags.insert(measurement->ignored_flags.begin(), measurement->ignored_flags.end());
    }
  }
  for (const Comparison& comparison : comparisons) {
    for (const Cell& cell : comparison.cells) {
      std::erase_if(flags, [&](const std::string& flag) {
        const bool given = cell.detail == nullptr || cell.detail->flags.contains(flag);
        return given && !Ignores(cell, flag);
      });
    }
  }
  if (flags.empty()) return {};
  return Warning{
      "ignored-flags",
      ListOf({flags.begin(), flags.end()}, flags.size()) + " had no effect on any of these steps.",
      "`rocksbench-driver --help` says where each flag applies."};
}

// Where one family's flags were varied.
struct FamilyUse {
  std::set<std::string> flags;
  AffectedCells idle;
  bool exercised = false;
};

}  // namespace

std::optional<std::string> WhyArmWasIdle(const Manifest& manifest, const Comparison& comparison,
                                         size_t arm) {
  const std::vector<std::string> flags = VariedFlags(manifest, arm);
  const auto idle = [&](const std::string& flag) {
    const Cell &baseline = comparison.cells.front(), &cell = comparison.cells[arm];
    if (const FlagFamily* family = FamilyOf(flag)) return !family->exercised(baseline, cell);
    return Ignores(baseline, flag) && Ignores(cell, flag) && !FilesDiffer(baseline, cell);
  };
  if (flags.empty() || !SameProgram(manifest.arms.front(), manifest.arms[arm]) ||
      !std::ranges::all_of(flags, idle)) {
    return {};
  }
  return ListOf(flags) + " had nothing to act on";
}

IdleOptions FindIdleOptions(const Manifest& manifest, std::span<const Comparison> comparisons) {
  IdleOptions idle;
  if (auto warning = IdenticalArms(manifest, comparisons)) idle.warnings.push_back(*warning);
  if (auto warning = IgnoredEverywhere(comparisons)) idle.warnings.push_back(*warning);
  std::map<const FlagFamily*, FamilyUse> uses;
  for (const Comparison& comparison : comparisons) {
    for (size_t arm = 1; arm < comparison.cells.size(); ++arm) {
      const Cell& cell = comparison.cells[arm];
      if (!cell.ratio) continue;
      for (const std::string& flag : VariedFlags(manifest, arm)) {
        const FlagFamily* family = FamilyOf(flag);
        if (family == nullptr) continue;
        FamilyUse& use = uses[family];
        if (family->exercised(comparison.cells.front(), cell)) {
          use.exercised = true;
        } else {
          use.flags.insert(flag);
          use.idle.Add(comparison, cell);
        }
      }
    }
  }
  for (const auto& [family, use] : uses) {
    if (use.idle.empty()) continue;
    std::string finding = fmt::format("{} had nothing to act on in {}: {}.",
                                      ListOf({use.flags.begin(), use.flags.end()}),
                                      use.idle.Describe(/*unaffected=*/1), family->reason);
    if (use.exercised) {
      idle.notes.push_back(std::move(finding));
    } else {
      idle.warnings.push_back({"option-not-exercised", std::move(finding), family->remedy});
    }
  }
  return idle;
}

}  // namespace rocksbench
