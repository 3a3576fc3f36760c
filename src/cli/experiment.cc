#include "experiment.h"

#include "analysis/gate.h"
#include "base/units.h"
#include "commands.h"
#include "log_study.h"
#include "plan/estimates.h"
#include "policy/rounds.h"
#include "progress.h"
#include "results/folder_reader.h"
#include "run_planning.h"

namespace rocksbench {
namespace {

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

int64_t Measure(const Plan& plan, DriverCatalog& catalog, const LabOptions& options,
                ResultFolder& folder, const std::optional<ProfileOptions>& profiles,
                const Conduct& conduct) {
  CatchInterrupts();
  Progress progress;
  Lab lab(catalog, options, progress);
  Disk disk = DiskFor(plan, options.db_dir);
  disk.kept = lab.Kept(plan);
  if (const std::string shortage = Shortage(plan, disk); !shortage.empty())
    throw InputError("{}", shortage);
  folder.Begin();
  try {
    Experiment experiment{lab, folder, progress, profiles};
    return conduct(experiment);
  } catch (const std::exception&) {
    progress.Say(fmt::format(
        "Stopped. The finished trials and the timeline so far are in {}; repeat the command with "
        "--resume to go on.",
        folder.path().string()));
    throw;
  }
}

}  // namespace

int64_t Experiment::RunRounds(const Plan& plan) {
  Rounds policy(plan, folder.earlier().measurements, std::random_device()());
  return lab.Run(plan, policy, folder);
}

int64_t Experiment::Profile(const Plan& plan) {
  return profiles ? RunProfiles(plan, lab, folder, progress, *profiles) : 0;
}

void RunExperiment(const std::string& name, const Plan& plan, const RunOptions& options,
                   DriverCatalog& catalog, const Conduct& conduct) {
  const double patience = ParseSeconds(options.hang_timeout);
  if (patience <= 0) throw InputError("--hang-timeout must be above 0");
  for (const std::string& note : plan.notes) fmt::print(stderr, "Note: {}\n", note);
  const std::optional<ProfileOptions> profiles = PlanProfiles(options);
  const std::filesystem::path out = !options.out.empty()
                                        ? std::filesystem::path(options.out)
                                        : DefaultResultFolder(name, plan.manifest, options.resume);
  const std::filesystem::path db_dir = !options.db_dir.empty() ? options.db_dir
                                       : options.keep_db       ? "."
                                                               : out.string();
  if (options.dry_run) return fmt::print("{}", DescribePlan(plan, DiskFor(plan, db_dir)));
  RequireOutsideSource(plan, out, "--out");
  RequireOutsideSource(plan, db_dir, "--db-dir");

  ResultFolder folder(out, plan.manifest, options.resume);
  const int64_t failures =
      Measure(plan, catalog, {db_dir, options.keep_db, patience}, folder, profiles, conduct);
  const RunData run = ReadResultFolder(out);
  ReplaceFile(out / "report.html", Render(run, "html").output);
  PrintRendered(Render(run, options.format));
  fmt::print(stderr, "Results are in {}; open report.html there for charts.\n", out.string());
  if (failures > 0) {
    throw RunError(
        "{} of the measurements failed. The rest are kept; mend the cause and repeat the command "
        "with --resume.",
        failures);
  }
  if (!options.fail_on.empty()) FailOnSlower(run);
}

void RunStudy(const Study& study, RunOptions options) {
  if (!options.from_log.empty()) return RunFromLog(study, options);
  DriverCatalog catalog;
  const Plan plan = PlanRun(study, options, catalog);
  RunExperiment(study.name, plan, options, catalog, [&](Experiment& experiment) {
    const int64_t failures = experiment.RunRounds(plan);
    return failures + experiment.Profile(plan);
  });
}

}  // namespace rocksbench
