#include "base/json.h"
#include "base/text.h"
#include "commands.h"
#include "experiment.h"
#include "policy/rate_search.h"
#include "records/conclusion.h"
#include "run_planning.h"

namespace rocksbench {
namespace {

struct CapacityRequest {
  RunOptions run;
  std::vector<std::string> limits;
};

std::vector<Limit> RateLimits(const std::vector<std::string>& texts) {
  std::vector<Limit> limits;
  for (const std::string& text : texts) {
    const Limit& limit = limits.emplace_back(ParseLimit(text));
    if (limit.relative)
      throw InputError("--limit {}: give the bound itself, such as p99=1ms", text);
    const Figure figure = limit.metric->figure;
    if (figure == Figure::kCpuNsPerOp ||
        (limit.unit() != Unit::kNanoseconds && figure != Figure::kUnstalledRatio)) {
      throw InputError("--limit {}: a rate's limits may name p50, p99, p999 and stall", text);
    }
  }
  return limits;
}

// Without steps or a study, the question is about writes, and has one arm.
Study CapacityStudy(StudyRequest request) {
  const bool names_study = !request.study.empty();
  if (!names_study && request.steps.empty()) request.steps = {"overwrite"};
  Study study = RequestedStudy(request);
  if (!names_study && request.vary.empty()) study.vary.clear();
  if (!request.numbers.contains("precision")) study.effort.precision = 0.05;
  if (!names_study && !study.effort.budget_is_strict) study.effort.budget_seconds = 300;
  study.title.clear();
  study.metric = "ops_per_sec";
  return study;
}

Capacity FoundEarlier(const RunData& earlier) {
  return earlier.conclusion ? std::get<Capacity>(earlier.conclusion->found) : Capacity();
}

void FindCapacity(CapacityRequest& request) {
  const std::vector<Limit> limits = RateLimits(request.limits);
  const Study study = CapacityStudy(request.run.study);
  DriverCatalog catalog;
  Plan plan = PlanRun(study, request.run, catalog);
  const std::vector<FlagInfo>& flags = catalog.Describe(plan.manifest.arms[0].release).flags;
  const std::string rate_flag = std::ranges::find(flags, FlagRole::kRate, &FlagInfo::role)->name;
  for (const Case& subject : plan.cases) {
    if (std::ranges::any_of(subject.tasks,
                            [](const Task& task) { return task.assessment.fixed_rate; }))
      throw InputError("capacity chooses the rate itself; leave {} unset", rate_flag);
  }
  const auto cases_at = [&](double rate) {
    Study paced = study;
    paced.across.push_back({rate_flag, {fmt::format("{:.0f}", rate)}});
    return PlanRun(paced, request.run, catalog).cases;
  };
  cases_at(1000);  // A step that takes no rate is refused before anything runs.
  plan.manifest.plan_id =
      HashText(Dump(Json{Capacity::kType, plan.manifest.plan_id, request.limits}));
  plan.notes.emplace_back("Each arm runs once at full speed, and then at the rates of the search.");

  RunExperiment("capacity", plan, request.run, catalog, [&](Experiment& experiment) {
    RateSearch search(plan, limits, FoundEarlier(experiment.folder.earlier()), cases_at,
                      [&](const Capacity& found) { experiment.folder.Store({found}); });
    experiment.lab.Run(plan, search, experiment.folder);
    int64_t failures = 0;
    for (const ArmCapacity& arm : search.found().searches) failures += arm.failures;
    return failures;
  });
}

}  // namespace

void AddCapacityCommand(CLI::App& app) {
  const auto request = std::make_shared<CapacityRequest>();
  CLI::App& command =
      *app.add_subcommand("capacity", "Find the highest rate that holds limits on latency");
  command.add_option("STUDY", request->run.study.study, "A built-in study or a TOML file");
  command.add_option("--limit", request->limits, "A bound on p50, p99, p999 or stall")
      ->type_name("p99=1ms")
      ->allow_extra_args(false)
      ->required();
  AddRunOptions(command, request->run);
  for (const char* name :
       {"--keep-perf-data", "--profile", "--metric", "--schedule", "--shard", "--fail-on"})
    command.remove_option(command.get_option(name));
  command.footer("Without --steps it measures overwrite, until the rate is known to 5%.");
  command.callback([request] { FindCapacity(*request); });
}

}  // namespace rocksbench
