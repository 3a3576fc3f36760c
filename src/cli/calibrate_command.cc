#include "base/error.h"
#include "commands.h"
#include "experiment.h"

namespace rocksbench {
namespace {

// The report finds the twin by its name, so a release goes into the arms and not their names.
Study Calibration(const StudyRequest& request) {
  Study study = RequestedStudy(request);
  if (study.releases.size() > 1) throw InputError("calibrate runs on one release; name only one");
  for (StudyArm& arm : study.arms) arm.release = study.releases.empty() ? "" : study.releases[0];
  study.releases.clear();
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
    request.study = "calibrate";
    RunStudy(Calibration(request), *options);
  });
}

}  // namespace rocksbench
