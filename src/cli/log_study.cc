#include "log_study.h"

#include <unistd.h>

#include <fstream>

#include "base/text.h"
#include "experiment.h"
#include "logs/logged_options.h"
#include "logs/logged_workload.h"
#include "logs/stall_remedy.h"
#include "parse/parse.h"
#include "records/conclusion.h"
#include "records/family_flag.h"
#include "run_planning.h"
#include "study/study_file.h"
#include "study/sweep.h"

namespace rocksbench {
namespace {

ParsedDocument ReadLogToImitate(const RunOptions& options) {
  if (!options.study.study.empty() || !options.study.db_bench_command.empty() ||
      !options.from_db.empty()) {
    throw InputError(
        "--from-log makes its own study and its own data. Leave out the study, --from-db or the "
        "db_bench command; --set and --steps change what it runs.");
  }
  ParsedDocument log = ParseDocument(options.from_log);
  if (log.kind != "log")
    throw InputError(
        "{} is no LOG. Give --from-log the file LOG in a database's folder, or the folder.",
        options.from_log);
  if (log.options.empty() && log.jobs.empty() && log.db_stats.empty() && log.stalls.empty())
    throw InputError("{} has no options, jobs or statistics to imitate. Give the whole LOG.",
                     options.from_log);
  return log;
}

// Those of the study that exist. Planning refuses the others.
std::vector<std::string> ReleasesThatRun(const Study& study, Catalog& catalog) {
  std::vector<std::string> releases = catalog.Releases();
  if (study.releases == std::vector<std::string>{"all"}) return releases;
  const std::string usual = releases[0];
  std::erase_if(releases, [&](const std::string& release) {
    return std::ranges::count(study.releases, release) +
               std::ranges::count(study.arms, release, &Arm::release) ==
           0;
  });
  return releases.empty() ? std::vector{usual} : releases;
}

// It is named after its content, so that --resume and other runs find the same file.
std::string KeepOptionsFile(LoggedOptions& logged, const std::vector<std::string>& releases,
                            Catalog& catalog) {
  const std::filesystem::path folder = ReleasesFolder().parent_path() / "logged-options";
  if (std::error_code error; !std::filesystem::create_directories(folder, error) && error) {
    throw InputError("cannot make {}: {}. Set ROCKSBENCH_HOME to a folder that can be written.",
                     folder.string(), error.message());
  }
  const std::filesystem::path draft = folder / fmt::format("draft-{}", getpid());
  logged.KeepAccepted([&](const std::string& text) {
    std::ofstream(draft) << text;
    const bool accepted = std::ranges::none_of(releases, [&](const std::string& release) {
      return catalog.Assess(release, {{"fillseq", {{"options_file", draft}}}})
          .at(0)
          .error.has_value();
    });
    std::filesystem::remove(draft);
    return accepted;
  });
  const std::filesystem::path path = folder / HashText(logged.FileText());
  if (!std::filesystem::exists(path)) ReplaceFile(path, logged.FileText());
  return path;
}

void DropDefaultStudy(Study& study, const StudyRequest& request) {
  for (const std::string& flag : std::exchange(study.built_in, {})) study.set.erase(flag);
  if (!request.vary.empty()) return;
  for (const Axis& own : LoadStudy("quick").vary) {
    std::erase_if(study.vary, [&](const Axis& axis) {
      return axis.flag == own.flag && axis.values == own.values;
    });
  }
}

std::vector<TextMap> RemediesFor(const ParsedDocument& log, const LogSummary& summary,
                                 const LoggedWorkload& workload) {
  if (summary.stall_causes.empty()) return {};
  const StallCause& stall = summary.stall_causes[0];
  const std::string family = stall.column_family.value_or("");
  const bool one_of_several =
      workload.families.size() > 1 && std::ranges::contains(workload.families, family);
  std::vector<TextMap> remedies =
      RemedyFlags(stall, log, one_of_several ? FamilyFlagName(family, "") : "");
  if (workload.rate_limited) {
    const std::string flag = "rate_limiter_bytes_per_sec";
    remedies.push_back({{flag, std::to_string(2 * std::stoll(workload.data.at(flag)))}});
  }
  return remedies;
}

// A flag that the user set is the user's to choose.
void AddRemedyArms(Study& study, const std::vector<TextMap>& remedies) {
  study.arms = {{{.name = "as logged"}}};
  for (const TextMap& flags : remedies) {
    if (std::ranges::any_of(flags,
                            [&](const auto& flag) { return study.overrides.contains(flag.first); }))
      continue;
    std::vector<std::string> words;
    for (const auto& [name, value] : flags) words.push_back(fmt::format("{}={}", name, value));
    study.arms.push_back(
        {{.name = fmt::format("{}", fmt::join(words, " ")), .flags = flags}, /*optional=*/true});
  }
}

struct ImitatedLog {
  Reproduction reproduction;
  std::vector<TextMap> remedies;  // For its commonest stall.
};

// What the command line says still wins.
ImitatedLog ImitateLog(Study& study, const RunOptions& options, Catalog& catalog) {
  const ParsedDocument log = ReadLogToImitate(options);
  const LogSummary summary = *SummariseLog(log);
  const LoggedWorkload workload = WorkloadOfLog(log, summary);
  const std::vector<std::string> releases = ReleasesThatRun(study, catalog);
  LoggedOptions logged(log, workload.session, workload.families, [&](const std::string& name) {
    const std::vector<FlagInfo>& flags = catalog.Describe(releases[0]).flags;
    const auto flag = std::ranges::find(flags, name, &FlagInfo::name);
    return flag != flags.end() && flag->supported && flag->sets_option ? Text(flag->type) : Text();
  });

  DropDefaultStudy(study, options.study);
  study.name = "log";
  study.title = "The writes of " + options.from_log;
  study.set.insert(workload.data.begin(), workload.data.end());
  study.set.try_emplace("options_file", KeepOptionsFile(logged, releases, catalog));
  if (const Count cache = logged.cache_bytes())
    study.set.try_emplace("cache_size", fmt::format("= min({}, 0.25 * memory)", *cache));
  if (options.study.steps.empty())
    study.steps = {{.name = "writes", .benchmark = "mixed", .flags = workload.writing}};

  Reproduction reproduction{.log = options.from_log,
                            .stall_share = workload.stall_share,
                            .readings = logged.Readings(),
                            .overrides = study.overrides};
  std::ranges::copy(workload.readings, std::back_inserter(reproduction.readings));
  for (const StallCause& cause : summary.stall_causes)
    reproduction.stall_causes[cause.cause] += cause.stalls;
  return {reproduction, RemediesFor(log, summary, workload)};
}

std::vector<std::string> DryRunNotes(const Study& study, const Reproduction& reproduction) {
  std::vector<std::string> notes, words = {"--steps", study.steps[0].benchmark};
  notes.reserve(reproduction.readings.size() + 1);
  for (const LogReading& reading : reproduction.readings) {
    notes.push_back(fmt::format("{} {}: {}. {}", reading.guessed ? "Guessed" : "Read",
                                reading.subject, reading.value, reading.basis));
  }
  for (const auto& [name, value] :
       Overlay(Overlay(study.set, study.steps[0].flags), study.overrides))
    words.insert(words.end(), {"--set", fmt::format("{}={}", name, value)});
  notes.push_back("For other commands, the same workload is: " + ShellCommand(words));
  return notes;
}

}  // namespace

void RunFromLog(Study study, RunOptions options) {
  if (!options.shard.empty())
    throw InputError(
        "--from-log judges whether one machine stalls as the LOG did; leave out --shard");
  DriverCatalog catalog;
  const ImitatedLog imitated = ImitateLog(study, options, catalog);
  const bool has_arms = !study.arms.empty() || !study.vary.empty() || study.releases.size() > 1 ||
                        study.releases == std::vector<std::string>{"all"};
  if (!has_arms) AddRemedyArms(study, imitated.remedies);
  if (study.metric.empty() && options.study.steps.empty() &&
      !imitated.reproduction.stall_causes.empty())
    study.metric = "stall";
  options.from_log.clear();
  Plan plan = PlanRun(study, options, catalog);
  if (options.dry_run)
    std::ranges::move(DryRunNotes(study, imitated.reproduction), std::back_inserter(plan.notes));
  RunExperiment(study.name, plan, options, catalog, [&](Experiment& experiment) {
    experiment.folder.Store({imitated.reproduction});
    const int64_t failures = experiment.RunRounds(plan);
    return failures + experiment.Profile(plan);
  });
}

}  // namespace rocksbench
