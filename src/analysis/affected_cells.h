#pragma once

#include "analysis/compare.h"
#include "analysis/wording.h"

namespace rocksbench {

// Gathers the places where one problem was seen.
class AffectedCells {
 public:
  void Add(const Comparison& comparison, const Cell& cell, const std::string& evidence = "") {
    if (places_.empty() || places_.back().comparison != &comparison) {
      places_.push_back({&comparison, evidence, {}});
    }
    std::vector<std::string>& arms = places_.back().arms;
    if (arms.empty() || arms.back() != cell.arm) arms.push_back(cell.arm);
  }

  bool empty() const { return places_.empty(); }

  // Arms are named only where more escaped than the `unaffected` that always do. The evidence is
  // the first arm's.
  std::string Describe(size_t unaffected = 0) const {
    std::vector<std::string> names;
    for (const auto& [comparison, evidence, arms] : places_) {
      std::string& name = names.emplace_back(comparison->Name());
      if (arms.size() + unaffected < comparison->cells.size()) name += " with " + ListOf(arms, 2);
      if (!evidence.empty()) name += " (" + evidence + ")";
    }
    return ListOf(names);
  }

 private:
  struct Place {
    const Comparison* comparison;
    std::string evidence;
    std::vector<std::string> arms;
  };
  std::vector<Place> places_;
};

}  // namespace rocksbench
