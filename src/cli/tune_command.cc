#include "base/text.h"
#include "commands.h"
#include "experiment.h"
#include "os/signals.h"
#include "run_planning.h"
#include "tuning/tuner.h"

namespace rocksbench {
namespace {

struct TuneOptions {
  RunOptions run;
  std::vector<std::string> searches, limits;
  std::string space;
  bool print_space = false;
};

// The options of `run` that tune refuses, each with what to do instead.
constexpr std::pair<const char*, const char*> kNotForTune[] = {
    {"--vary", "name the values to try with --search, as in --search bloom_bits=0,10"},
    {"--shard", "each trial of a search depends on those before it"},
    {"--fail-on", "it never recommends what is slower"},
    {"--profile", "profile the recommended flags with 'rocksbench run --vary'"},
    {"--keep-perf-data", "it records no profiles"},
    {"--explain", "it says what each change gives"}};

Study StudyToTune(const StudyRequest& request) {
  constexpr double kUsualTuningSeconds = 900;
  Study study = RequestedStudy(request);
  if (!request.study.empty() && (!study.vary.empty() || study.arms.size() > 1)) {
    fmt::print(
        stderr, "Note: The study's own comparison is left out. {}\n",
        study.arms.empty() ? "Its [set] is the baseline." : "Its first arm is the baseline.");
  }
  if (!study.effort.budget_is_strict) study.effort.budget_seconds = kUsualTuningSeconds;
  if (!request.numbers.contains("trials")) study.effort.trials.reset();
  if (study.effort.trials == 1)
    throw InputError("one trial confirms nothing; give --trials 2 or more, or leave it out");
  return BaselineStudy(study);
}

void Tune(TuneOptions options) {
  if (options.print_space) return fmt::print("{}", BuiltInSpaceText());
  const Stopwatch planning;
  const SearchSpace space = RequestedSpace(options.space, options.searches);
  std::vector<Limit> limits;
  limits.reserve(options.limits.size());
  for (const std::string& text : options.limits) limits.push_back(ParseLimit(text));
  const Study study = StudyToTune(options.run.study);
  DriverCatalog catalog;
  Plan baseline = PlanRun(study, options.run, catalog);
  const Scoring scoring(baseline, limits);
  CatchInterrupts();
  Field field(study, baseline, options.run.schedule == "whole", catalog, space, limits);
  baseline.manifest.plan_id = HashText(Dump(Json{baseline.manifest.plan_id, space, field.Searched(),
                                                 options.limits, baseline.manifest.metric}));

  std::FILE* const out = options.run.dry_run ? stdout : stderr;
  fmt::print(out, "Searching\n  {}\n", fmt::join(field.Searched(), "\n  "));
  if (!field.left_out().empty())
    fmt::print(out, "Left out\n  {}\n", fmt::join(field.left_out(), "\n  "));
  if (options.run.dry_run) fmt::print("\nOne heat of the search is like this.\n\n");

  Plan sizing = field.TypicalHeat();
  if (!options.run.dry_run) sizing.manifest = baseline.manifest;
  bool interrupted = false;
  const double seconds_planning = planning.Seconds();
  RunExperiment("tune", sizing, options.run, catalog, [&](Experiment& experiment) -> int64_t {
    try {
      return Tuner(baseline, field, scoring, experiment.lab, experiment.folder, experiment.progress,
                   seconds_planning)
          .Run();
    } catch (const Interrupted&) {
      interrupted = true;
      return 0;
    }
  });
  if (interrupted) throw Interrupted();
}

}  // namespace

void AddTuneCommand(CLI::App& app) {
  const auto options = std::make_shared<TuneOptions>();
  CLI::App& command =
      *app.add_subcommand("tune", "Find better options for a workload, and prove the gain");
  command.add_option("STUDY", options->run.study.study,
                     "The workload and its baseline: a built-in study or a TOML file");
  const char* group = "What to search";
  const auto add = [&](const char* name, auto& value, const char* type, const char* help) {
    command.add_option(name, value, help)->type_name(type)->group(group)->allow_extra_args(false);
  };
  add("--search", options->searches, "FLAG=A,B", "Try these values, in place of the built-in ones");
  add("--space", options->space, "FILE", "Try those of this TOML file instead");
  add("--limit", options->limits, "METRIC=BOUND",
      "Such as p99=2ms, memory=4GiB or space=1.1x; by default the same memory and space=1.25x");
  command.add_flag("--print-space", options->print_space, "Print the built-in search space")
      ->group(group);
  AddRunOptions(command, options->run);
  command.get_option("--budget")->type_name("15m");
  command.get_option("--trials")->description("Confirm the winner in exactly this many trials");
  command.get_option("--release")->type_name("NAME")->description("The release to tune");
  command.get_option("--metric")->description("What to improve");
  for (const auto& [name, instead] : kNotForTune) {
    if (CLI::Option* option = command.get_option_no_throw(name)) option->group("");
  }
  command.callback([options, &command] {
    for (const auto& [name, instead] : kNotForTune) {
      const CLI::Option* option = command.get_option_no_throw(name);
      if (option != nullptr && option->count() > 0)
        throw InputError("tune takes no {}: {}", name, instead);
    }
    Tune(*options);
  });
}

}  // namespace rocksbench
