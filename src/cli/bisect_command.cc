#include "analysis/wording.h"
#include "base/text.h"
#include "bisect/lab_bench.h"
#include "commands.h"
#include "experiment.h"
#include "run_planning.h"

namespace rocksbench {
namespace {

struct BisectOptions {
  std::string repo, good, bad, build, judge;
  RunOptions run;
};

// The options of `run` that a search has no use for, and what to do instead.
constexpr std::pair<const char*, const char*> kNotForBisect[] = {
    {"--vary", "Its arms are commits; give each flag one value with --set."},
    {"--across", "It follows one setting; give each flag one value with --set."},
    {"--release", "Its arms are the commits from --good to --bad."},
    {"--shard", "Each of its builds depends on the trials of the last."},
    {"--fail-on", "Read `culprits` from --format json."}};

void SayOnStandardError(const std::string& line) { fmt::print(stderr, "{}\n", line); }

// Plans the step that is judged, and no other.
class StepPlanner {
 public:
  StepPlanner(const BisectOptions& options, Catalog& catalog)
      : options_(options), catalog_(catalog) {}

  Plan operator()(const std::vector<std::string>& releases) {
    run = options_.run;
    run.study.releases = releases;
    Plan plan = PlanRun(RequestedStudy(run.study), run, catalog_);
    Manifest& manifest = plan.manifest;
    if (manifest.arms.size() != releases.size() || manifest.conditions.size() > 1) {
      throw InputError(
          "bisect follows one setting, but this study compares several. Give each flag that it "
          "sweeps one value with --set, or use a study that has no arms of its own.");
    }
    // A study's only arm may have a name, which would be added to the commit's.
    for (size_t arm = 0; arm < releases.size(); ++arm) {
      manifest.arms[arm].name = releases[arm];
      for (Case& subject : plan.cases) subject.tasks[arm].arm.name = releases[arm];
    }
    steps = manifest.steps;
    step = options_.judge.empty() ? steps.back() : options_.judge;
    RequireKnown("--judge step", step, steps);
    std::erase_if(plan.cases,
                  [&](const Case& subject) { return !std::ranges::contains(subject.steps, step); });
    manifest.steps = plan.cases.at(0).MeasuredSteps();
    manifest.conditions = {{kEndsStage, manifest.conditions[0].flags}};
    manifest.plan_id =
        HashText(fmt::format("bisect {} {} {}", manifest.plan_id, step, manifest.metric));
    return plan;
  }

  // As the last plan left them.
  RunOptions run;
  std::vector<std::string> steps;
  std::string step;

 private:
  const BisectOptions& options_;
  Catalog& catalog_;
};

// Builds take minutes, so a mistake in the options is sought first, with the default release.
void CheckBeforeBuilding(const BisectOptions& options, StepPlanner& planner,
                         DriverCatalog& catalog) {
  const StudyRequest& request = options.run.study;
  if (request.steps.empty() && request.study.empty() && request.db_bench_command.empty() &&
      options.judge.empty() && options.run.from_log.empty())
    throw InputError(
        "name the step that changed, such as --steps readrandom, or paste a db_bench command after "
        "--");
  RequireKnown("format", options.run.format, ReportFormats());
  if (const Effort effort = RequestedStudy(request).effort; effort.trials == 1)
    throw InputError("one trial gives no interval, so bisect needs --trials 2 or more");
  const std::string release = catalog.DefaultRelease();
  try {
    planner({release});
  } catch (const InputError& refusal) {
    // Only a flag can be right for the commits and wrong for that release.
    if (request.set.empty() && request.db_bench_command.empty() &&
        !request.study.ends_with(".toml"))
      throw;
    SayOnStandardError(
        fmt::format("Note: release {} refuses these options, though the commits may take them: {}",
                    release, refusal.what()));
    return;
  }
  if (planner.steps.size() > 1 && options.judge.empty()) {
    SayOnStandardError(fmt::format(
        "Note: the search judges {}, the last step. --judge names another.", planner.step));
  }
}

void DescribeSearch(const BisectOptions& options, const CommitLine& line, const BuildStore& store,
                    const Bisection& start) {
  const int64_t ends = (store.Has(line.commits.front().hash) ? 0 : 1) +
                       (store.Has(line.commits.back().hash) ? 0 : 1);
  const int64_t halvings = Halvings(line.last());
  fmt::print("From {} to {}: {}, of which {} can change the library.\n", options.good, options.bad,
             CountOf(start.commits, "commit"), start.candidates);
  if (line.fork > 0) {
    fmt::print("The search goes by their merge base, {}.\n",
               ShortHash(line.commits[line.fork].hash));
  }
  fmt::print(
      "One culprit takes about {}: {} for the ends and {} between them. Each further culprit takes "
      "up to {} more, and each commit that does not build adds one.\n",
      CountOf(ends + halvings, "build"), ends, halvings, std::max<int64_t>(0, halvings - 1));
  fmt::print("Builds are kept in {}, which has {} of this range.\n", store.folder().string(),
             start.kept.size());
}

// A culprit is profiled wherever perf works. Only --profile makes it an error that it does not.
std::optional<ProfileOptions> ProfilesFor(const Experiment& experiment) try {
  return experiment.profiles ? *experiment.profiles : ProfileOptions{RequirePerf()};
} catch (const InputError&) {
  return {};
}

int64_t ProfileCulprits(Bisection& found, LabBench& bench, const Experiment& experiment) {
  const std::optional<ProfileOptions> profiles =
      found.culprits.empty() ? std::nullopt : ProfilesFor(experiment);
  if (!profiles) return 0;
  int64_t failures = 0;
  for (Culprit& culprit : found.culprits) {
    failures += bench.Profile(culprit, *profiles);
    bench.Record(found);
  }
  return experiment.profiles ? failures : 0;
}

void Bisect(const BisectOptions& options) {
  const Repository repository(options.repo);
  const CommitLine line = repository.LineBetween(options.good, options.bad);
  BuildStore store(repository, line, options.build);
  DriverCatalog catalog;
  StepPlanner planner(options, catalog);
  CheckBeforeBuilding(options, planner, catalog);
  Bisection start{.good = options.good,
                  .bad = options.bad,
                  .commits = static_cast<int64_t>(line.last()) + line.passed_over,
                  .candidates = static_cast<int64_t>(line.last())};
  for (const Commit& commit : line.commits) {
    if (store.Has(commit.hash)) start.kept.push_back(commit.hash);
  }
  if (options.run.dry_run) return DescribeSearch(options, line, store, start);

  CatchInterrupts();
  std::vector<std::string> ends;
  for (const auto& [name, commit] :
       {std::pair(options.good, line.commits.front()), {options.bad, line.commits.back()}}) {
    try {
      catalog.Offer(store.Get(commit, SayOnStandardError));
    } catch (const BuildStore::Unbuildable& error) {
      throw RunError("both ends must build, but {} does not: {}", name, error.what());
    }
    ends.push_back(ShortHash(commit.hash));
    planner({ends.back()});
  }
  const Plan plan = planner(ends);
  start.step = planner.step;
  const RunOptions run = planner.run;
  RunExperiment("bisect", plan, run, catalog, [&](Experiment& experiment) {
    LabBench bench({line, store, catalog, std::ref(planner), experiment.lab, experiment.folder,
                    experiment.progress},
                   start.step);
    if (!bench.earlier().probes.empty()) start.kept = bench.earlier().kept;
    Bisection found = SearchCommits(line, plan.effort, plan.manifest.threshold, start, bench);
    return ProfileCulprits(found, bench, experiment);
  });
}

}  // namespace

void AddBisectCommand(CLI::App& app, const std::vector<std::string>& pasted) {
  const auto options = std::make_shared<BisectOptions>();
  options->run.study.db_bench_command = pasted;
  CLI::App& command =
      *app.add_subcommand("bisect", "Find the commits that made RocksDB slower or faster");
  command.add_option("STUDY", options->run.study.study,
                     "A built-in study or a TOML file; quick by default");
  const auto add = [&](const char* name, std::string& value, const char* type, const char* help) {
    return command.add_option(name, value, help)->type_name(type)->group("What to search");
  };
  add("--repo", options->repo, "DIR", "RocksDB's git repository, which is left as it is")
      ->required();
  add("--good", options->good, "REV", "A commit from before the change")->required();
  add("--bad", options->bad, "REV", "A commit from after it, whether slower or faster")->required();
  add("--build", options->build, "COMMAND", "Builds librocksdb at the top of a checkout")
      ->required();
  add("--judge", options->judge, "STEP", "The step whose change is sought; by default the last");
  AddRunOptions(command, options->run);
  for (const auto& [name, instead] : kNotForBisect) command.get_option(name)->group("");
  command.get_option("--trials")->description("Run exactly this many trials for each build");
  command.get_option("--precision")
      ->description("Confirm a culprit until its interval is this narrow");
  command.get_option("--budget")
      ->description("The time for all trials together, without the builds");
  command.get_option("--profile")->description("Fail unless perf can name the changed functions");
  command.get_option("--dry-run")->description("Print the number of commits and builds");
  command.footer("After --, a db_bench command is run as it is.");
  command.callback([options, &command] {
    for (const auto& [name, instead] : kNotForBisect) {
      if (command.count(name) > 0) throw InputError("bisect takes no {}. {}", name, instead);
    }
    Bisect(*options);
  });
}

}  // namespace rocksbench
