#include "analysis/call_tree.h"

#include <unordered_map>

#include "analysis/profile_samples.h"
#include "analysis/profiles.h"
#include "base/text.h"

namespace rocksbench {
namespace {

struct PathSamples {
  SamplePair self{}, inclusive{};
  std::map<std::string, PathSamples> callees;
};

void AddPaths(const Profile& profile, size_t side, PathSamples& root) {
  constexpr size_t kDeepest = 256;  // The tree is walked by recursion.
  std::unordered_map<std::string, std::string> short_names;
  for (const auto& [stack, samples] : profile.stacks) {
    std::vector<std::string> frames = Split(stack, ';');
    if (frames.size() > kDeepest) frames.resize(kDeepest);
    PathSamples* path = &root;
    path->inclusive[side] += samples;
    for (const std::string& frame : frames) {
      std::string& name = short_names[frame];
      if (name.empty()) name = ShortFunctionName(frame);
      path = &path->callees[name];
      path->inclusive[side] += samples;
    }
    path->self[side] += samples;
  }
}

// A function that changed as a whole may be spread over paths that are each too small to tell.
double ChangeOnPath(const PathSamples& path, const FunctionSamples& function,
                    const NoiseModel& noise) {
  const auto change = [&](const SamplePair& here, const SamplePair& everywhere) {
    const bool follows =
        noise.Changed(everywhere) && noise.Change(here) * noise.Change(everywhere) > 0;
    return follows || noise.Changed(here) ? noise.Change(here) : 0;
  };
  const double inclusive = change(path.inclusive, function.inclusive);
  return inclusive != 0 ? inclusive : change(path.self, function.self);
}

CallNode NodeOf(const std::string& name, const PathSamples& path, FunctionTable& functions,
                const NoiseModel& noise) {
  CallNode node{name, noise.Cost(path.inclusive, 1), noise.Cost(path.inclusive, 0),
                ChangeOnPath(path, functions[name], noise)};
  for (const auto& [callee, samples] : path.callees) {
    if (samples.inclusive[1] > 0) node.callees.push_back(NodeOf(callee, samples, functions, noise));
  }
  // The allowance for the machine's speed can swallow a caller's change, but not its callees'.
  constexpr double kPassedUp = 0.25;
  double below = 0;
  for (const CallNode& callee : node.callees) below += callee.change_ns;
  const double change = node.ns - node.baseline_ns;
  if (node.change_ns == 0 && change != 0 && below / change >= kPassedUp) node.change_ns = change;
  return node;
}

}  // namespace

CallNode CallTree(const Profile& profile, const Profile* baseline) {
  const Profile* const sides[] = {baseline != nullptr ? baseline : &profile, &profile};
  FunctionTable functions;
  PathSamples root;
  for (const size_t side : {0, 1}) {
    AddSamples(*sides[side], side, functions);
    AddPaths(*sides[side], side, root);
  }
  return NodeOf("all", root, functions, NoiseModel(*sides[0], profile, functions));
}

}  // namespace rocksbench
