#include "run_planning.h"

#include <fmt/chrono.h>

#include "analysis/verdict.h"
#include "base/text.h"
#include "base/units.h"
#include "databases/source_database.h"
#include "logs/clone_gaps.h"
#include "os/machine.h"
#include "os/proc.h"
#include "os/process.h"
#include "parse/parse.h"
#include "plan/planner.h"
#include "plan/programs.h"
#include "releases/build_id.h"
#include "releases/releases.h"
#include "report/report.h"

namespace rocksbench {
namespace {

// Less --resume, so that it repeats the run.
std::vector<std::string> OwnCommand() {
  std::vector<std::string> command = CommandLineOf("self");
  command.at(0) = "rocksbench";
  std::erase(command, "--resume");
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

PastedCommand PastedFor(const Study& study, const RunOptions& options, Catalog& catalog) {
  if (!options.db_bench.empty()) return ReadForPrograms(study.db_bench_command);
  const std::vector<std::string> releases = catalog.Releases();
  const bool names_one =
      !study.releases.empty() && std::ranges::contains(releases, study.releases[0]);
  return ReadPasted(catalog, names_one ? study.releases[0] : releases[0], study.db_bench_command);
}

Plan PlanPrograms(Study study, const std::string& programs, Catalog& catalog,
                  const PlanOptions& planning) {
  if (study.db_bench_command.empty())
    throw InputError("--db-bench needs a db_bench command after --");
  study.releases = Split(programs, ',');
  TextMap builds;
  for (const std::string& name : study.releases) {
    const auto path = FindProgram(name);
    if (!path)
      throw InputError("--db-bench names '{}', which is not a program that can be run", name);
    builds[name] = BuildIdOf(*path);
  }
  return MakeProgramPlan(study, builds, catalog.Describe(BuiltInRelease().name), planning);
}

void FollowPasted(Study& study, RunOptions& options, Catalog& catalog) {
  if (!options.from_db.empty())
    throw InputError("a db_bench command names its database itself: --use_existing_db --db=DIR");
  const PastedCommand command = PastedFor(study, options, catalog);
  study.steps = {{.benchmark = command.benchmarks}};
  if (command.uses_existing_db && command.db.empty())
    throw InputError("the command reads an existing database, so it must name one with --db");
  if (command.uses_existing_db) {
    options.from_db = command.db;
  } else if (options.db_dir.empty()) {
    options.db_dir = command.db;
  }
}

// A LOG that is missing, or that cannot be read, has nothing to say of it.
std::vector<Warning> WhatClonesLack(const Plan& plan) try {
  std::set<std::string> flags;
  for (const Task& task : plan.cases[0].tasks) {
    for (const auto& [name, value] : task.invocation.flags) flags.insert(name);
  }
  const std::vector<ParsedDocument> logs = ParseDocuments({plan.source->folder + "/LOG"});
  return WhatAClonedDatabaseLacks(logs.at(0), flags);
} catch (const InputError&) {
  return {};
}

}  // namespace

Plan PlanRun(Study study, RunOptions& options, Catalog& catalog) {
  RequireKnown("schedule", options.schedule, {"auto", "whole"});
  RequireKnown("format", options.format, ReportFormats());
  if (!study.metric.empty()) FindMetric(study.metric);
  for (const std::string& table : study.tables)
    RequireKnown("table", table, {kExtraTables.begin(), kExtraTables.end()});
  if (!options.fail_on.empty()) RequireKnown("--fail-on verdict", options.fail_on, {"slower"});
  if (!options.from_log.empty()) {
    throw InputError(
        "only a plain `rocksbench run` takes --from-log. With --dry-run it lists the flags that "
        "give any other command the same workload.");
  }
  if (!study.db_bench_command.empty()) FollowPasted(study, options, catalog);
  PlanOptions planning{.machine = ThisMachine(), .force_whole = options.schedule == "whole"};
  if (!options.from_db.empty()) planning.source = InspectSource(options.from_db);
  Plan plan = options.db_bench.empty() ? MakePlan(study, catalog, planning)
                                       : PlanPrograms(study, options.db_bench, catalog, planning);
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
  if (plan.source && study.db_bench_command.empty()) plan.manifest.warnings = WhatClonesLack(plan);
  SetShard(options.shard, plan);
  return plan;
}

}  // namespace rocksbench
