#include <fmt/chrono.h>
#include <fmt/format.h>

#include <fstream>

#include "analysis/analysis.h"
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "commands.h"
#include "databases/source_database.h"
#include "os/cpus.h"
#include "os/machine.h"
#include "plan/estimates.h"
#include "profile/profiler.h"
#include "report/report.h"
#include "results/folder_reader.h"
#include "run/runner.h"
#include "run_options.h"

namespace rocksbench {
namespace {

// Less --resume, so that it repeats the run.
std::vector<std::string> OwnCommand() {
  std::vector<std::string> command;
  std::ifstream arguments("/proc/self/cmdline");
  for (std::string argument; std::getline(arguments, argument, '\0');) {
    if (argument != "--resume") command.push_back(command.empty() ? "rocksbench" : argument);
  }
  return command;
}

void SetShard(const std::string& text, Plan& plan) {
  if (text.empty()) return;
  const std::vector<std::string> parts = Split(text, '/');
  Manifest& manifest = plan.manifest;
  manifest.shard = parts.size() == 2 ? ParseAmount(parts[0]) : 0;
  manifest.shards = parts.size() == 2 ? ParseAmount(parts[1]) : 0;
  if (manifest.shard < 1 || manifest.shard > manifest.shards) {
    throw InputError("--shard takes I/N with I from 1 to N, such as 2/4, not '{}'", text);
  }
  if (manifest.shards > plan.effort.trials.value_or(kMostTrials)) {
    throw InputError("{} shards would leave some without a trial; raise --trials", manifest.shards);
  }
}

Plan PlanRun(const Study& study, const RunOptions& options, DriverCatalog& catalog) {
  RequireKnown("schedule", options.schedule, {"auto", "whole"});
  RequireKnown("format", options.format, ReportFormats());
  RequireKnown("metric", study.metric, MetricNames());
  for (const std::string& table : study.tables)
    RequireKnown("table", table, {kExtraTables.begin(), kExtraTables.end()});
  if (!options.fail_on.empty()) RequireKnown("--fail-on verdict", options.fail_on, {"slower"});
  PlanOptions planning{.machine = ThisMachine(), .force_whole = options.schedule == "whole"};
  if (!options.from_db.empty()) planning.source = InspectSource(options.from_db);
  Plan plan = MakePlan(study, catalog, planning);
  for (const Arm& arm : plan.manifest.arms) {
    if (arm.wrapper.empty() || FindProgram(arm.wrapper[0])) continue;
    throw InputError("the arm {} is wrapped in '{}', which is not installed", arm.name,
                     arm.wrapper[0]);
  }
  if (!options.fail_on.empty() && (plan.manifest.arms.size() < 2 || plan.effort.trials == 1)) {
    throw InputError("--fail-on could never be met: a verdict takes two arms and two trials");
  }
  plan.manifest.command = OwnCommand();
  plan.manifest.label = options.label;
  plan.manifest.started = fmt::format("{:%FT%T}", fmt::localtime(std::time(nullptr)));
  SetShard(options.shard, plan);
  return plan;
}

void RequireOutsideSource(const Plan& plan, const std::filesystem::path& folder,
                          std::string_view option) {
  if (!plan.source) return;
  const std::string path =
      std::filesystem::weakly_canonical(std::filesystem::absolute(folder)) / "";
  if (!path.starts_with(plan.source->folder + '/')) return;
  throw InputError(
      "{} lies in the database of --from-db, which must stay as it is. Name another folder with "
      "{}.",
      folder.string(), option);
}

// Only what the user asked for: a study sets flags for steps that may have been left out.
void WarnOfIgnoredFlags(const Study& study, const Plan& plan,
                        const std::set<std::string>& ignored) {
  for (const std::string& flag : ignored) {
    const auto loads_with_it = [&](const State& state) {
      return !state.maker.measured && state.maker.invocation.flags.contains(flag);
    };
    if (std::ranges::any_of(plan.states, loads_with_it)) continue;
    const auto swept = [&](const std::vector<Axis>& axes) {
      return std::ranges::count(axes, flag, &Axis::flag) > 0;
    };
    if (!study.overrides.contains(flag) && !swept(study.vary) && !swept(study.across)) continue;
    fmt::print(stderr,
               "Warning: {} had no effect on any of these steps. rocksbench-driver --help says "
               "where it applies.\n",
               flag);
  }
}

std::optional<ProfileOptions> PlanProfiles(const RunOptions& options) {
  if (!options.profile) return {};
  const PerfAccess access = RequirePerf();
  if (!access.kernel) {
    fmt::print(stderr,
               "Note: profiles will leave out time in the kernel. To include it: sudo sysctl "
               "kernel.perf_event_paranoid=1\n");
  }
  return ProfileOptions{access, options.keep_perf_data};
}

Disk DiskFor(const Plan& plan, const std::filesystem::path& db_dir) {
  return {FreeBytes(db_dir), !plan.source || CanLink(plan.source->folder, db_dir)};
}

RunOutcome Measure(const Plan& plan, const RunOptions& options, const DriverCatalog& catalog,
                   const std::filesystem::path& db_dir, ResultFolder& folder,
                   const std::optional<ProfileOptions>& profiles) {
  const double patience = ParseSeconds(options.hang_timeout);
  if (patience <= 0) throw InputError("--hang-timeout must be above 0");
  CatchInterrupts();
  Workspace workspace(db_dir, options.keep_db);
  Launcher launcher(plan, catalog, workspace, patience);
  Disk disk = DiskFor(plan, db_dir);
  for (size_t state = 0; state < plan.states.size(); ++state) {
    if (launcher.Has(state)) disk.kept.insert(state);
  }
  if (const std::string shortage = Shortage(plan, disk); !shortage.empty())
    throw InputError("{}", shortage);
  folder.Begin();
  Progress progress;
  try {
    const auto reservation = ReserveCpus([&](int cpu) {
      progress.Say(
          fmt::format("Waiting for another run that is timing on CPU {}. To run side by side, give "
                      "each its own CPUs with taskset.",
                      cpu));
    });
    RunOutcome outcome = RunTrials(plan, launcher, folder, progress);
    if (profiles) outcome.failures += RunProfiles(plan, launcher, folder, progress, *profiles);
    return outcome;
  } catch (const std::exception&) {
    progress.Say(fmt::format(
        "Stopped. The finished trials are in {}; repeat the command with --resume to go on.",
        folder.path().string()));
    throw;
  }
}

}  // namespace

void RunStudy(const Study& study, const RunOptions& options) {
  DriverCatalog catalog;
  const Plan plan = PlanRun(study, options, catalog);
  for (const std::string& note : plan.notes) fmt::print(stderr, "Note: {}\n", note);
  const std::optional<ProfileOptions> profiles = PlanProfiles(options);
  const std::filesystem::path out =
      !options.out.empty() ? std::filesystem::path(options.out)
                           : DefaultResultFolder(study.name, plan.manifest, options.resume);
  const std::filesystem::path db_dir = !options.db_dir.empty() ? options.db_dir
                                       : options.keep_db       ? "."
                                                               : out.string();
  if (options.dry_run) return fmt::print("{}", DescribePlan(plan, DiskFor(plan, db_dir)));
  RequireOutsideSource(plan, out, "--out");
  RequireOutsideSource(plan, db_dir, "--db-dir");

  ResultFolder folder(out, plan.manifest, options.resume);
  const RunOutcome outcome = Measure(plan, options, catalog, db_dir, folder, profiles);
  const RunData run = ReadResultFolder(out);
  PrintRendered(Render(run, options.format));
  WarnOfIgnoredFlags(study, plan, outcome.ignored_flags);
  ReplaceFile(out / "report.html", Render(run, "html").output);
  fmt::print(stderr, "Results are in {}; open report.html there for charts.\n", out.string());
  if (outcome.failures > 0) {
    throw RunError(
        "{} of the measurements failed. The rest are kept; mend the cause and repeat the command "
        "with --resume.",
        outcome.failures);
  }
  if (!options.fail_on.empty()) FailOnSlower(run);
}

void AddRunCommand(CLI::App& app) {
  const auto options = std::make_shared<RunOptions>();
  CLI::App& command = *app.add_subcommand("run", "Run a study and report what changed");
  command.add_option("STUDY", options->study.study,
                     "A built-in study or a TOML file; quick by default");
  AddRunOptions(command, *options);
  command.callback([options] { RunStudy(RequestedStudy(options->study), *options); });
}

}  // namespace rocksbench
