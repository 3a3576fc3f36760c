#include "run_options.h"

#include <fmt/format.h>

#include "analysis/compare.h"
#include "commands.h"
#include "records/defaults.h"
#include "report/report.h"

namespace rocksbench {

void AddRunOptions(CLI::App& command, RunOptions& options) {
  StudyRequest& study = options.study;

  const char* group = "What to compare";
  const auto add = [&](const char* name, auto& value, const char* type, const char* help) {
    // One value for each use, so that a study's name may follow.
    return command.add_option(name, value, help)
        ->type_name(type)
        ->group(group)
        ->allow_extra_args(false);
  };
  const auto add_number = [&](const std::string& name, const char* type, const char* help) {
    const auto store = [&study, name](const std::string& text) { study.numbers[name] = text; };
    return command.add_option_function<std::string>("--" + name, store, help)
        ->type_name(type)
        ->group(group);
  };
  add("--steps", study.steps, "A,B",
      "Benchmarks, in order; rocksbench-driver --help lists them and the flags");
  add("--set", study.set, "FLAG=VALUE", "A driver flag for every arm");
  add("--vary", study.vary, "FLAG=A,B", "One arm for each value; several multiply");
  add("--across", study.across, "FLAG=A,B", "Repeat the comparison for each value");
  add("--preset", study.presets, "GROUP=NAME", "One of the study's named sets of flags");
  add("--release", study.releases, "A,B", "One arm for each release");
  add("--from-db", options.from_db, "DIR",
      "Measure clones of this database, which is left as it is");
  add("--from-log", options.from_log, "LOG", "Imitate the workload that this LOG describes");
  add("--defaults", study.defaults, OneOf(Words<Defaults>()).c_str(),
      "For options that nothing sets: db_bench 8.9's on every release, or each release's own");

  group = "How surely";
  CLI::Option* trials = add_number("trials", "N", "Run exactly this many trials");
  add_number("precision", "1%", "Stop once intervals are this narrow")->excludes(trials);
  add_number("budget", "5m", "Stop after this long");
  add_number("threshold", "2%", "The least change that matters");
  add("--metric", study.metric, OneOf(MetricNames()).c_str(),
      "What the verdict judges; get.p99 and the like judge one kind of operation");
  add("--regime", study.regime, OneOf(Words<Regime>()).c_str(),
      "steady ages the tree first, and is the default; settled runs short trials on a tidy one");
  add("--schedule", options.schedule, "auto|whole", "whole never lets arms take turns");
  add("--fail-on", options.fail_on, "slower", "Exit 3 when an arm has this verdict");

  group = "Where and how";
  add("--out", options.out, "DIR", "The result folder; by default a new one under ./results");
  add("--format", options.format, OneOf(ReportFormats()).c_str(),
      "Of the report on standard output");
  add("--label", options.label, "TEXT", "A name for this run, such as a commit, for its history");
  add("--db-dir", options.db_dir, "DIR",
      "Where databases go; by default the result folder, or . with --keep-db");
  add("--shard", options.shard, "I/N", "Run the Ith of N shares of the trials");
  add("--hang-timeout", options.hang_timeout, "2m",
      "Kill a driver that does nothing for this long");
  command.add_flag("--keep-db", options.keep_db, "Keep loaded and aged databases for later runs")
      ->group(group);
  CLI::Option* profile =
      command
          .add_flag("--profile", options.profile, "Record flame graphs with perf, after the trials")
          ->group(group);
  command
      .add_flag("--keep-perf-data", options.keep_perf_data,
                "Keep perf's raw files, which are large")
      ->group(group)
      ->needs(profile);
  command.add_flag("--resume", options.resume, "Go on with a run that was cut short")->group(group);
  command.add_flag("--dry-run", options.dry_run, "Print the plan with its time, disk and memory")
      ->group(group);
}

}  // namespace rocksbench
