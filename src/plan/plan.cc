#include "plan/plan.h"

#include <algorithm>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "plan/chain.h"
#include "plan/estimates.h"
#include "plan/own_data.h"
#include "study/sweep.h"

namespace rocksbench {
namespace {

std::string HashText(const Json& json) { return fmt::format("{:016x}", StableHash(Dump(json))); }

class Planner {
 public:
  Planner(const Study& study, Catalog& catalog, const PlanOptions& options)
      : catalog_(catalog),
        options_(options),
        releases_(catalog.Releases()),
        study_(YieldToOwnData(study, catalog.Describe(releases_.front()),
                              options.source.has_value(), notes_)),
        formulas_(options.machine, DataBytes(), study.variables,
                  catalog.Describe(releases_.front())) {}

  Plan Make() {
    arms_ = SweepArms(study_, releases_, formulas_);
    plan_ = {.manifest = {.title = study_.title,
                          .machine = options_.machine,
                          .conditions = SweepConditions(study_, formulas_),
                          .metric = study_.metric,
                          .threshold = study_.threshold,
                          .tables = study_.tables},
             .effort = study_.effort,
             .source = options_.source,
             .notes = notes_};
    PickSteps();
    CheckFlagNames();
    const auto runs_other_code = [&](const Arm& arm) {
      return arm.release != arms_[0].release || arm.env != arms_[0].env;
    };
    if (std::ranges::any_of(arms_, runs_other_code)) study_.set.try_emplace("private_code", "1");
    for (const StudyArm& arm : arms_) chains_.push_back(ChainsOf(arm));
    AssessLinks();
    plan_.cases.resize(plan_.manifest.steps.size() * plan_.manifest.conditions.size());
    for (size_t arm = 0; arm < arms_.size(); ++arm) {
      if (!Runnable(arm)) continue;
      plan_.manifest.arms.push_back(arms_[arm]);
      for (size_t condition = 0; condition < chains_[arm].size(); ++condition)
        AddTasks(arm, condition);
    }
    if (plan_.manifest.arms.empty()) throw InputError("no arm can run. {}", plan_.notes.back());
    for (Case& trial_case : plan_.cases) {
      Schedule(trial_case);
      FindRenewedStates(trial_case);
    }
    Identify();
    return plan_;
  }

 private:
  // A number, or a formula.
  std::string DataBytes() const {
    if (!options_.source) return "= num * (key_size + value_size)";
    const std::string& named = !study_.releases.empty() ? study_.releases[0]
                               : !study_.arms.empty()   ? study_.arms[0].release
                                                        : releases_[0];
    const std::string& release = std::ranges::count(releases_, named) > 0 ? named : releases_[0];
    return std::to_string(catalog_.SizeOf(release, options_.source->folder).bytes);
  }

  void PickSteps() {
    for (const Step& step : NamedSteps(study_)) {
      if (FindBenchmarkInfo(catalog_.Describe(arms_[0].release), step.benchmark).measured) {
        steps_.push_back(step);
        if (step.measured) plan_.manifest.steps.push_back(step.name);
      } else {
        plan_.notes.push_back(
            fmt::format("{} is left out: every step starts from a settled tree, and the report has "
                        "the statistics.",
                        step.name));
      }
    }
    if (plan_.manifest.steps.empty())
      throw InputError(
          "there is nothing to measure; name steps, such as --steps fillseq,readrandom");
    if (steps_.size() * plan_.manifest.conditions.size() * arms_.size() > kMostCells) {
      throw InputError(
          "steps times conditions times arms come to more than {}, the limit. Split the study into "
          "several runs.",
          kMostCells);
    }
  }

  // Also learns whether an imported database must be rewritten, which all arms then do alike.
  void CheckFlagNames() {
    const auto check = [&](const TextMap& flags, const std::string& release) {
      for (const auto& [name, value] : flags) {
        const FlagInfo& flag = FindFlagInfo(catalog_.Describe(release), name);
        if (flag.managed)
          throw InputError(
              "rocksbench sets {} itself. Use --steps, --db-dir, --from-db, --out or --profile "
              "instead.",
              name);
        rewrite_ |= flag.sets_format;
      }
    };
    for (const StudyArm& arm : arms_) check(arm.flags, arm.release);
    check(Overlay(study_.set, study_.overrides), arms_[0].release);
    for (const Step& step : steps_) check(step.flags, arms_[0].release);
    for (const Condition& condition : plan_.manifest.conditions)
      check(condition.flags, arms_[0].release);
  }

  std::vector<std::vector<Link>> ChainsOf(const StudyArm& arm) {
    std::vector<std::vector<Link>> chains;
    for (const Condition& condition : plan_.manifest.conditions) {
      const TextMap later = Overlay(Overlay(study_.overrides, condition.flags), arm.flags);
      Chain chain(catalog_.Describe(arm.release), options_.source, rewrite_);
      for (const Step& step : steps_) {
        chain.AddStep(step.benchmark,
                      formulas_.Resolve(Overlay(Overlay(study_.set, step.flags), later)),
                      step.measured);
      }
      chains.push_back(chain.links());
      for (const Link& link : chain.links()) assessments_[arm.release][link.invocation];
    }
    return chains;
  }

  void AssessLinks() {
    for (auto& [release, assessments] : assessments_) {
      std::vector<Invocation> invocations;
      for (const auto& [invocation, unset] : assessments) invocations.push_back(invocation);
      const std::vector<Assessment> answers = catalog_.Assess(release, invocations);
      for (size_t i = 0; i < invocations.size(); ++i) assessments[invocations[i]] = answers.at(i);
    }
  }

  bool Runnable(size_t arm) {
    for (const std::vector<Link>& chain : chains_[arm]) {
      for (const Link& link : chain) {
        const Assessment& assessment = assessments_[arms_[arm].release][link.invocation];
        if (!assessment.error) continue;
        if (!assessment.unsupported || !arms_[arm].optional) {
          throw InputError("{}, arm {}: {}", link.invocation.benchmark, arms_[arm].name,
                           *assessment.error);
        }
        plan_.notes.push_back(
            fmt::format("The arm {} is left out: {}", arms_[arm].name, *assessment.error));
        return false;
      }
    }
    return true;
  }

  size_t StateOf(const Work& maker, bool imported) {
    const Description& driver = catalog_.Describe(maker.release);
    const std::string start = imported      ? options_.source->fingerprint
                              : maker.start ? plan_.states[*maker.start].id
                                            : "";
    const std::string id =
        HashText({maker.release, driver.release, driver.build, start, maker.assessment.state_key});
    const auto [known, added] = state_by_id_.try_emplace(id, plan_.states.size());
    const bool varies =
        !maker.assessment.repeatable || (maker.start && plan_.states[*maker.start].varies);
    if (added) plan_.states.push_back({id, maker, imported, varies});
    return known->second;
  }

  void AddTasks(size_t arm, size_t condition) {
    const std::vector<Link>& chain = chains_[arm][condition];
    std::vector<std::optional<size_t>> states(chain.size());
    size_t step = 0;
    for (size_t i = 0; i < chain.size(); ++i) {
      const Link& link = chain[i];
      const std::string& release = arms_[arm].release;
      Work work{release, link.invocation, assessments_[release][link.invocation],
                link.start ? states[*link.start] : std::nullopt, link.measured};
      if (options_.source) work.assessment.disk_bytes = options_.source->bytes;
      if (std::ranges::count(chain, i, &Link::start) > 0) states[i] = StateOf(work, link.imported);
      if (!link.measured) continue;
      Case& trial_case = plan_.cases[condition * plan_.manifest.steps.size() + step];
      trial_case.step = plan_.manifest.steps[step++];
      trial_case.condition = plan_.manifest.conditions[condition].name;
      trial_case.tasks.push_back({work, states[i]});
    }
  }

  void Schedule(Case& trial_case) const {
    const auto waits = std::ranges::find_if(
        trial_case.tasks, [](const Task& task) { return !task.assessment.why_no_turns.empty(); });
    if (options_.force_whole) {
      trial_case.why_no_turns = "--schedule whole was given";
    } else if (trial_case.tasks.size() == 1) {
      trial_case.why_no_turns = "it has one arm";
    } else if (waits != trial_case.tasks.end()) {
      trial_case.why_no_turns = waits->assessment.why_no_turns;
    } else if (!FitsInMemoryTogether(trial_case, options_.machine)) {
      trial_case.why_no_turns = "its arms and their data do not fit in memory together";
    }
    trial_case.takes_turns = trial_case.why_no_turns.empty();
  }

  void FindRenewedStates(Case& trial_case) const {
    std::map<size_t, size_t> arms_from;
    for (const Task& task : trial_case.tasks) {
      for (auto state = task.start; state; state = plan_.states[*state].maker.start)
        ++arms_from[*state];
    }
    for (const auto& [state, arms] : arms_from) {
      if (plan_.states[state].varies && arms < trial_case.tasks.size())
        trial_case.renewed.insert(state);
    }
  }

  // Leaves out the effort and the way of judging, which change no measurement.
  void Identify() {
    Json identity = {plan_.manifest.arms, options_.force_whole,
                     options_.source ? options_.source->fingerprint : ""};
    for (const Arm& arm : plan_.manifest.arms)
      identity.push_back(catalog_.Describe(arm.release).release);
    for (const Case& trial_case : plan_.cases) {
      identity.push_back(trial_case.Name());
      for (const Task& task : trial_case.tasks) {
        identity.push_back({task.invocation, task.assessment.state_key});
      }
    }
    plan_.manifest.plan_id = HashText(identity);
  }

  Catalog& catalog_;
  const PlanOptions& options_;
  std::vector<std::string> releases_;
  std::vector<std::string> notes_;
  Study study_;
  Formulas formulas_;
  std::vector<StudyArm> arms_;
  std::vector<Step> steps_;
  bool rewrite_ = false;
  std::vector<std::vector<std::vector<Link>>> chains_;                   // By arm, then condition.
  std::map<std::string, std::map<Invocation, Assessment>> assessments_;  // By release.
  std::map<std::string, size_t> state_by_id_;
  Plan plan_;
};

}  // namespace

double Case::Seconds() const {
  constexpr double kStartSeconds = 0.1;
  constexpr double kWarmedBytesPerSecond = 1e9;
  double seconds = 0;
  for (const Task& task : tasks) {
    seconds += kStartSeconds + task.assessment.seconds;
    if (task.invocation.flags.contains("warm_cache"))
      seconds += task.assessment.memory_bytes / kWarmedBytesPerSecond;
  }
  return seconds;
}

int64_t Plan::OwnTrials() const {
  return (effort.trials.value_or(kMostTrials) + manifest.shards - manifest.shard) / manifest.shards;
}

Plan MakePlan(const Study& study, Catalog& catalog, const PlanOptions& options) {
  return Planner(study, catalog, options).Make();
}

}  // namespace rocksbench
