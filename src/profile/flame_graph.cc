#include "profile/flame_graph.h"

#include <boost/property_tree/detail/xml_parser_utils.hpp>
#include <unordered_map>

#include "analysis/profiles.h"
#include "base/text.h"
#include "os/process.h"
#include "records/run.h"

namespace rocksbench {
namespace {

// Nanoseconds for each operation: the baseline's, then the arm's.
using StackCosts = std::map<std::string, std::array<double, 2>>;

void AddStackCosts(const Profile& profile, size_t side, StackCosts& costs) {
  std::unordered_map<std::string, std::string> short_names;
  for (const auto& [stack, samples] : profile.stacks) {
    std::string shortened;
    for (const std::string& frame : Split(stack, ';')) {
      std::string& name = short_names[frame];
      if (name.empty()) name = ShortFunctionName(frame);
      shortened += shortened.empty() ? name : ';' + name;
    }
    costs[shortened][side] += samples * profile.sample_ns / profile.ops;
  }
}

std::string GraphTitle(const Profile& profile, const Profile* baseline) {
  std::string title = CaseName(profile.step, profile.condition) + ", " + profile.arm;
  if (baseline != nullptr) title += ": red costs more than in " + baseline->arm + ", blue less";
  // flamegraph.pl escapes frames, but not the title.
  return boost::property_tree::xml_parser::encode_char_entities(title);
}

}  // namespace

void RequireFlameGraph() {
  if (std::filesystem::exists(FLAMEGRAPH_SCRIPT) && FindProgram("perl")) return;
  throw InputError(
      "--profile needs perl and {}. On Debian: sudo apt-get install libdevel-nytprof-perl",
      FLAMEGRAPH_SCRIPT);
}

std::string DrawFlameGraph(const Profile& profile, const Profile* baseline) {
  StackCosts costs;
  if (baseline != nullptr) AddStackCosts(*baseline, 0, costs);
  AddStackCosts(profile, 1, costs);
  std::string input;
  for (const auto& [stack, cost] : costs) {
    input += baseline != nullptr ? fmt::format("{} {:.4f} {:.4f}\n", stack, cost[0], cost[1])
                                 : fmt::format("{} {:.4f}\n", stack, cost[1]);
  }
  Finished drawn = RunToEnd({{"perl", FLAMEGRAPH_SCRIPT, "--hash", "--minwidth=1",
                              "--countname=ns/op", "--title=" + GraphTitle(profile, baseline)}},
                            input);
  if (drawn.status != 0) throw RunError("flamegraph.pl failed: {}", drawn.errors);
  return std::move(drawn.output);
}

}  // namespace rocksbench
