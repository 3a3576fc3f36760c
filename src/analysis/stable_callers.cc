#include "analysis/stable_callers.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>
#include <unordered_map>

#include "analysis/profile_samples.h"
#include "base/text.h"

namespace rocksbench {
namespace {

// A function that costs less than this share in one profile was mostly inlined there.
constexpr double kLeastStableShare = 0.1;
constexpr size_t kMostStableRows = 14;

class StableStacks {
 public:
  StableStacks(const Profile& baseline, const Profile& arm) {
    Read(baseline, 0);
    Read(arm, 1);
    while (DropOneSidedCalls()) continue;
  }

  FunctionTable Functions() const {
    FunctionTable functions;
    for (const Stack& stack : stacks_) {
      const std::vector<Name> frames = StableFrames(stack);
      functions[*frames.back()].self[stack.side] += stack.samples;
      for (const Name frame : std::set(frames.begin(), frames.end()))
        functions[*frame].inclusive[stack.side] += stack.samples;
    }
    return functions;
  }

 private:
  using Name = const std::string*;
  using Call = std::pair<Name, Name>;
  struct Stack {
    std::vector<Name> frames;
    size_t side;
    double samples;
    double ns;
  };

  static bool IsInBoth(const SamplePair& ns) {
    return std::min(ns[0], ns[1]) >= kLeastStableShare * std::max(ns[0], ns[1]);
  }

  // Those that are stable under the last one that was kept.
  std::vector<Name> StableFrames(const Stack& stack) const {
    std::vector<Name> kept = {stack.frames.front()};
    for (const Name frame : std::span(stack.frames).subspan(1)) {
      const Call call(kept.back(), frame);
      if (IsInBoth(ns_under_.at(call)) && !one_sided_.contains(call)) kept.push_back(frame);
    }
    return kept;
  }

  // A function that was inlined in one place may seem stable there, by its other callers' samples.
  bool DropOneSidedCalls() {
    std::map<Call, SamplePair> costs;
    for (const Stack& stack : stacks_) {
      const std::vector<Name> frames = StableFrames(stack);
      for (size_t below = 1; below < frames.size(); ++below)
        costs[{frames[below - 1], frames[below]}][stack.side] += stack.ns;
    }
    const size_t before = one_sided_.size();
    for (const auto& [call, ns] : costs) {
      if (!IsInBoth(ns)) one_sided_.insert(call);
    }
    return one_sided_.size() > before;
  }

  void Read(const Profile& profile, size_t side) {
    constexpr size_t kDeepestStable = 256;
    std::unordered_map<std::string, Name> by_symbol;
    for (const auto& [text, samples] : profile.stacks) {
      Stack stack{
          {}, side, static_cast<double>(samples), samples * profile.sample_ns / profile.ops};
      for (const std::string& symbol : Split(text, ';')) {
        // A name in brackets stands for any function that has none.
        if (symbol.starts_with('[') && !stack.frames.empty()) continue;
        Name& name = by_symbol[symbol];
        if (name == nullptr) name = &*names_.insert(ShortFunctionName(symbol)).first;
        if (stack.frames.size() < kDeepestStable) stack.frames.push_back(name);
      }
      if (stack.frames.empty()) continue;
      std::set<Call> pairs;  // So that recursion counts once.
      for (size_t below = 1; below < stack.frames.size(); ++below) {
        for (size_t above = 0; above < below; ++above)
          pairs.emplace(stack.frames[above], stack.frames[below]);
      }
      for (const Call& pair : pairs) ns_under_[pair][side] += stack.ns;
      stacks_.push_back(std::move(stack));
    }
  }

  std::set<std::string> names_;
  std::vector<Stack> stacks_;
  // The cost of the second anywhere below the first.
  std::map<Call, SamplePair> ns_under_;
  std::set<Call> one_sided_;
};

double SelfShift(const FunctionChange& change) {
  return std::abs(change.self_ns - change.baseline_self_ns);
}

}  // namespace

std::vector<FunctionChange> ChangedStableCallers(const Profile& baseline, const Profile& arm) {
  if (!HasSamples(baseline) || !HasSamples(arm)) return {};
  const FunctionTable functions = StableStacks(baseline, arm).Functions();
  // Another compiler shifts most functions alike, which is then no noise but the answer.
  const NoiseModel noise = NoiseModel(baseline, arm, functions).AtEqualSpeeds();
  std::vector<FunctionChange> changes;
  SamplePair all{};
  for (const auto& [name, function] : functions) {
    for (const size_t side : {0, 1}) all[side] += function.self[side];
    if (!noise.Changed(function.self)) continue;
    changes.push_back({name, noise.Cost(function.self, 0), noise.Cost(function.self, 1),
                       noise.Cost(function.inclusive, 0), noise.Cost(function.inclusive, 1), true});
  }
  if (changes.empty() && !noise.Changed(all)) return {};
  std::ranges::stable_sort(changes, std::greater(), SelfShift);
  changes.resize(std::min(changes.size(), kMostStableRows));
  double before = noise.Cost(all, 0), after = noise.Cost(all, 1);
  for (const FunctionChange& change : changes) {
    before -= change.baseline_self_ns;
    after -= change.self_ns;
  }
  changes.push_back({std::string(kOtherFunctions), before, after, before, after, true});
  return changes;
}

}  // namespace rocksbench
