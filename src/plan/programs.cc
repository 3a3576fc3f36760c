#include "plan/programs.h"

#include <regex>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "study/sweep.h"

namespace rocksbench {
namespace {

// As gflags reads it: the last one counts, and its value may be the next word.
std::optional<std::string> PastedValue(const std::vector<std::string>& arguments,
                                       const std::string& flag, bool is_switch = false) {
  std::optional<std::string> value;
  for (auto word = arguments.begin(); word != arguments.end(); ++word) {
    if (!word->starts_with('-')) continue;
    const std::string rest = word->substr(word->starts_with("--") ? 2 : 1);
    if (rest.starts_with(flag + '=')) value = rest.substr(flag.size() + 1);
    if (is_switch && rest == "no" + flag) value = std::string("0");
    if (rest == flag) value = is_switch ? "1" : word + 1 != arguments.end() ? *(word + 1) : "";
  }
  return value;
}

int RunsOf(const std::string& item, const std::string& letter, int otherwise) {
  std::smatch match;
  const bool found = std::regex_search(item, match, std::regex("[-[]" + letter + "([0-9]{1,6})"));
  return found ? std::stoi(match[1]) : otherwise;
}

std::vector<ProgramPart> PartsOf(const PastedCommand& command, const Description& driver) {
  std::vector<ProgramPart> parts;
  for (const std::string& item : Split(command.benchmarks, ',')) {
    const std::string name = item.substr(0, item.find('['));
    const auto known = std::ranges::find(driver.benchmarks, name, &BenchmarkInfo::name);
    if (name.empty() || (known != driver.benchmarks.end() &&
                         (!known->measured || (known->starts_empty && command.uses_existing_db))))
      continue;
    const auto earlier = std::ranges::count(parts, name, &ProgramPart::benchmark);
    parts.push_back({earlier == 0 ? name : fmt::format("{} #{}", name, earlier + 1), name,
                     RunsOf(item, "W", 0), RunsOf(item, "X", 1)});
  }
  if (parts.empty())
    throw InputError("the command has no benchmark that measures anything; add one");
  return parts;
}

}  // namespace

PastedCommand ReadForPrograms(const std::vector<std::string>& arguments) {
  const std::string existing = PastedValue(arguments, "use_existing_db", true).value_or("0");
  const std::optional<std::string> benchmarks = PastedValue(arguments, "benchmarks");
  if (!benchmarks) throw InputError("with --db-bench, the command must name its --benchmarks");
  return {.benchmarks = *benchmarks,
          .db = PastedValue(arguments, "db").value_or(""),
          .uses_existing_db = existing.find_first_of("1tTyY") == 0};
}

Plan MakeProgramPlan(const Study& study, const TextMap& builds, const Description& driver,
                     const PlanOptions& options) {
  const std::vector<std::string>& command = study.db_bench_command;
  const std::vector<ProgramPart> parts = PartsOf(ReadForPrograms(command), driver);
  const Formulas formulas(options.machine, driver.data_bytes, study.variables, driver);
  Plan plan{.manifest = {.machine = options.machine,
                         .conditions = SweepConditions(study, formulas),
                         .metric = study.metric.empty() ? "ops_per_sec" : study.metric,
                         .threshold = study.threshold,
                         .db_bench_command = command},
            .effort = study.effort,
            .source = options.source};
  for (const ProgramPart& part : parts) plan.manifest.steps.push_back(part.step);
  if (options.source) {
    const Work cloning{.assessment = {.disk_bytes = options.source->bytes}};
    plan.recipes = {std::make_shared<Recipe>(
        Recipe{.id = options.source->fingerprint, .maker = cloning, .source = options.source})};
  }
  for (Arm arm : SweepArms(study, study.releases, formulas)) {
    arm.build = builds.at(arm.release);
    arm.id = HashText(Dump(Json{arm.build, command, study.overrides, arm.flags}));
    plan.manifest.arms.push_back(std::move(arm));
  }
  for (const Condition& condition : plan.manifest.conditions) {
    Case& subject = plan.cases.emplace_back(Case{.steps = plan.manifest.steps,
                                                 .condition = condition.name,
                                                 .why_no_turns = "it is db_bench itself"});
    for (const Arm& arm : plan.manifest.arms) {
      TextMap flags =
          formulas.Resolve(Overlay(Overlay(study.overrides, condition.flags), arm.flags));
      if (const auto logs = PastedValue(command, "wal_dir")) flags.try_emplace("wal_dir", *logs);
      subject.tasks.push_back({{.release = arm.release,
                                .invocation = {.flags = flags, .arguments = command},
                                .start = options.source ? plan.recipes[0] : nullptr},
                               arm});
      subject.tasks.back().program_parts = parts;
    }
  }
  plan.manifest.plan_id = HashText(Dump(Json{plan.manifest.arms, plan.manifest.conditions,
                                             options.source ? options.source->fingerprint : ""}));
  return plan;
}

}  // namespace rocksbench
