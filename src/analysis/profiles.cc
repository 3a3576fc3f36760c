#include "analysis/profiles.h"

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <cmath>
#include <set>

#include "analysis/profile_samples.h"

namespace rocksbench {
namespace {

constexpr double kPassedOn = 0.85;       // Of a caller's change, when one callee explains it.
constexpr double kFollowedShare = 0.25;  // Of a function's change, to follow it into a callee.
constexpr size_t kMostBySelf = 8, kMostFunctions = 14, kMostFollowed = 4;

FunctionChange ChangeOf(const std::string& name, const FunctionSamples& function,
                        const NoiseModel& noise) {
  return {name,
          noise.Cost(function.self, 0),
          noise.Cost(function.self, 1),
          noise.Cost(function.inclusive, 0),
          noise.Cost(function.inclusive, 1),
          noise.Changed(function.self),
          noise.Changed(function.inclusive)};
}

// A function that many call, such as a cache's lookup, can hide a change under one caller in the
// noise of the others. This finds the deepest such function under `caller`, counting only the
// samples there. It finds none where the way leads through a function that is `listed` itself.
std::optional<FunctionChange> ChangeUnder(const std::string& caller, const Profile& baseline,
                                          const Profile& arm, const NoiseModel& noise,
                                          const std::vector<FunctionChange>& listed) {
  FunctionTable functions;
  const FunctionSamples* const root = &functions[caller];
  AddSamples(baseline, 0, functions, root);
  AddSamples(arm, 1, functions, root);
  const auto share = [&](const auto& callee) {
    return noise.Change(callee.second) / noise.Change(root->inclusive);
  };
  std::optional<FunctionChange> deepest;
  std::set<const FunctionSamples*> passed;
  for (const FunctionSamples* at = root; passed.insert(at).second && !at->callees.empty();) {
    const auto callee = std::ranges::max_element(at->callees, {}, share);
    if (share(*callee) < kFollowedShare || !noise.Changed(callee->first->inclusive)) break;
    at = callee->first;
    const std::string& name =
        std::ranges::find(functions, at, [](const auto& entry) { return &entry.second; })->first;
    if (std::ranges::contains(listed, name, &FunctionChange::function)) return {};
    if (!name.starts_with('['))
      deepest = ChangeOf(std::string(name).append(" under ").append(caller), *at, noise);
  }
  return deepest;
}

double SelfChange(const FunctionChange& change) {
  return change.self_changed ? std::abs(change.self_ns - change.baseline_self_ns) : 0;
}

double LargestChange(const FunctionChange& change) {
  const double inclusive = std::abs(change.inclusive_ns - change.baseline_inclusive_ns);
  return std::max(SelfChange(change), change.inclusive_changed ? inclusive : 0);
}

}  // namespace

std::vector<FunctionChange> ChangedFunctions(const Profile& baseline, const Profile& arm) {
  if (!HasSamples(baseline) || !HasSamples(arm)) return {};
  FunctionTable functions;
  AddSamples(baseline, 0, functions);
  AddSamples(arm, 1, functions);
  if (functions.empty()) return {};
  const NoiseModel noise(baseline, arm, functions);

  std::vector<FunctionChange> changes;
  for (const auto& [name, function] : functions) {
    const FunctionChange change = ChangeOf(name, function, noise);
    const auto explains = [&, total = noise.Change(function.inclusive)](const auto& callee) {
      return noise.Change(callee.second) / total >= kPassedOn &&
             noise.Changed(callee.first->inclusive);
    };
    if (change.self_changed ||
        (change.inclusive_changed && std::ranges::none_of(function.callees, explains))) {
      changes.push_back(change);
    }
  }
  // Callers always change most, so some places are kept for where the time itself went.
  std::ranges::stable_sort(changes, std::greater(), SelfChange);
  const size_t by_self = std::ranges::count(changes, true, &FunctionChange::self_changed);
  std::ranges::stable_sort(changes.begin() + std::min(by_self, kMostBySelf), changes.end(),
                           std::greater(), LargestChange);
  changes.resize(std::min(changes.size(), kMostFunctions));
  std::ranges::stable_sort(changes, std::greater(), LargestChange);
  for (size_t i = 0, end = std::min(changes.size(), kMostFollowed); i < end; ++i) {
    if (!changes[i].inclusive_changed) continue;
    if (auto hidden = ChangeUnder(changes[i].function, baseline, arm, noise, changes))
      changes.push_back(std::move(*hidden));
  }
  std::ranges::stable_sort(changes, std::greater(), LargestChange);
  return changes;
}

std::map<std::string, double> CostByRole(const Profile& profile) {
  std::map<std::string, double> costs;
  if (profile.ops <= 0) return costs;
  for (const auto& [stack, samples] : profile.stacks) {
    costs[stack.substr(0, stack.find(';'))] += samples * profile.sample_ns / profile.ops;
  }
  return costs;
}

std::string ShortFunctionName(std::string_view symbol) {
  if (symbol.starts_with('[')) return std::string(symbol);
  std::string full(symbol.substr(0, symbol.find("@@")));  // The rest is the symbol's version.
  for (const char* noise : {"(anonymous namespace)::", "rocksdb::", "rocksbench::", "__cxx11::",
                            "[abi:cxx11]", "non-virtual thunk to "}) {
    boost::erase_all(full, noise);
  }
  std::string name;
  int depth = 0;
  bool past_arguments = false;
  for (size_t i = 0; i < full.size(); ++i) {
    const char c = full[i];
    if (depth == 0 && name.ends_with("operator")) {
      // The brackets and spaces of operator(), operator<< and operator new are part of the name.
      const size_t end = c == '(' || c == ' ' ? i + 2 : full.find_first_not_of("<>=-", i);
      if (end > i) {
        name += full.substr(i, end - i);
        i = std::min(end, full.size()) - 1;
        continue;
      }
    }
    if (c == '<' || c == '(') {
      past_arguments |= depth++ == 0 && c == '(';
    } else if ((c == '>' || c == ')') && depth > 0) {
      --depth;
    } else if (depth == 0 && c == ' ' && past_arguments) {
      i = std::min(full.find("::", i), full.size()) - 1;  // " const", " [clone .cold]"
    } else if (depth == 0 && c == ' ') {
      if (!name.contains("operator")) name.clear();  // A return type.
    } else if (depth == 0) {
      name += c;
    }
  }
  return name.empty() ? std::string(symbol) : name;
}

}  // namespace rocksbench
