#include "base/error.h"
#include "commands.h"
#include "run_options.h"

namespace rocksbench {
namespace {

// The default study's data, with arms whose true ratios are known.
Study Calibration(const StudyRequest& request) {
  Study study = RequestedStudy(request);
  if (study.releases.size() > 1) throw InputError("calibrate runs on one release; name only one");
  const std::string release = study.releases.empty() ? "" : study.releases[0];
  study.releases.clear();
  study.vary.clear();
  study.name = "calibrate";
  study.title = "What can this machine resolve?";
  study.tables = {"resolution"};
  study.arms = {{{"baseline", release}},
                {{"twin", release}},
                {{"slowed", release, {{"extra_work", "0.03"}}}}};
  if (!request.numbers.contains("budget")) study.effort.budget_seconds = 60;
  if (!request.numbers.contains("precision")) study.effort.precision = 0;
  return study;
}

}  // namespace

void AddCalibrateCommand(CLI::App& app) {
  const auto options = std::make_shared<RunOptions>();
  CLI::App& command = *app.add_subcommand(
      "calibrate", "Find what this machine can resolve, with a planted 3% slowdown");
  AddRunOptions(command, *options);
  command.callback([options] {
    StudyRequest& request = options->study;
    if (!request.vary.empty())
      throw InputError("calibrate has its own three arms; use --across or --set instead of --vary");
    if (request.steps.empty()) request.steps = {"readrandom"};

    RunStudy(Calibration(request), *options);
  });
}

}  // namespace rocksbench
