#include "plan/planner.h"

#include <algorithm>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "plan/estimates.h"
#include "plan/own_data.h"
#include "plan/recipes.h"
#include "records/defaults.h"
#include "study/sweep.h"

namespace rocksbench {
namespace {

class Planner {
 public:
  Planner(const Study& study, Catalog& catalog, const PlanOptions& options)
      : catalog_(catalog),
        options_(options),
        releases_(catalog.Releases()),
        first_release_(FirstRelease(study)),
        driver_(catalog.Describe(first_release_)),
        study_(YieldToOwnData(study, driver_, options.source.has_value(), notes_)),
        formulas_(options.machine, DataBytes(), study.variables, driver_) {}

  Plan Make() {
    arms_ = SweepArms(study_, releases_, formulas_);
    plan_ = {.manifest = {.title = study_.title,
                          .machine = options_.machine,
                          .conditions = SweepConditions(study_, formulas_),
                          .threshold = study_.threshold,
                          .tables = study_.tables,
                          .regime = study_.regime,
                          .db_bench_command = study_.db_bench_command},
             .effort = study_.effort,
             .source = options_.source,
             .notes = notes_};
    PickSteps();
    CheckFlags();
    for (const StudyArm& arm : arms_) chains_.push_back(ChainsOf(arm));
    AssessLinks();
    RecipeBook book(catalog_, plan_.source);
    for (size_t arm = 0; arm < arms_.size(); ++arm) {
      if (Runnable(arm)) AddArm(arm, book);
    }
    if (plan_.manifest.arms.empty()) throw InputError("no arm can run. {}", plan_.notes.back());
    plan_.recipes = book.recipes();
    NameCases();
    for (Case& subject : plan_.cases) ChooseSchedule(subject);
    plan_.manifest.metric = !study_.metric.empty() ? study_.metric
                            : RunsAtFixedRates()   ? "p99"
                                                   : "ops_per_sec";
    Identify();
    return std::move(plan_);
  }

 private:
  bool pasted() const { return !study_.db_bench_command.empty(); }

  // The baseline's, where it exists. An unknown one is refused with the arms.
  std::string FirstRelease(const Study& study) const {
    const std::string& named = !study.releases.empty() ? study.releases[0]
                               : !study.arms.empty()   ? study.arms[0].release
                                                       : releases_[0];
    return std::ranges::contains(releases_, named) ? named : releases_[0];
  }

  // A number, or a formula.
  std::string DataBytes() const {
    if (!options_.source) return driver_.data_bytes;
    return std::to_string(catalog_.SizeOf(first_release_, options_.source->folder).bytes);
  }

  void PickSteps() {
    for (const Step& step : NamedSteps(study_)) {
      if (pasted() || FindBenchmarkInfo(driver_, step.benchmark).measured) {
        steps_.push_back(step);
        if (step.measured) plan_.manifest.steps.push_back(step.name);
      } else {
        plan_.notes.push_back(fmt::format(
            "{} is left out: each step gets a tree that is ready for it, and the report has the "
            "statistics. To run a sequence just as db_bench would, put its command after --.",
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

  // Also learns what must be done to the user's database, which all arms then do alike.
  void CheckFlags() {
    const auto check = [&](const TextMap& flags, const std::string& release) {
      for (const auto& [name, value] : flags) {
        const FlagInfo& flag = FindFlagInfo(catalog_.Describe(release), name);
        if (flag.managed)
          throw InputError(
              "rocksbench sets {} itself. Use --steps, --db-dir, --from-db, --out or --profile "
              "instead.",
              name);
        // The user's database brings the options that shape its tree.
        if (name == kDefaultsFlag) continue;
        if (flag.sets_format) reshaping_ = Reshaping::kRewrite;
        if (flag.shapes_files && flag.sets_option)
          reshaping_ = std::max(reshaping_, Reshaping::kAge);
      }
    };
    for (const StudyArm& arm : arms_) check(arm.flags, arm.release);
    check(Overlay(study_.set, study_.overrides), first_release_);
    for (const Condition& condition : plan_.manifest.conditions)
      check(condition.flags, first_release_);
    for (const Step& step : steps_) check(step.flags, first_release_);
  }

  // A built-in step's count is for a short trial. In a steady state its cycles decide.
  TextMap OwnFlags(const Step& step) const {
    TextMap flags = step.flags;
    if (study_.regime == Regime::kSettled || !step.built_in || !step.measured) return flags;
    if (FindBenchmarkInfo(driver_, step.benchmark).aged_by.empty()) return flags;
    std::erase_if(flags, [&](const auto& flag) {
      return FindFlagInfo(driver_, flag.first).role == FlagRole::kLength;
    });
    return flags;
  }

  std::vector<std::vector<Link>> ChainsOf(const StudyArm& arm) {
    const Invocation common{
        .regime = study_.regime,
        .own_options = options_.source && !pasted() ? std::optional(options_.source->options_file)
                                                    : std::nullopt,
        .own_code = std::ranges::any_of(
            arms_,
            [&](const Arm& other) { return other.release != arm.release || other.env != arm.env; }),
        .arguments = study_.db_bench_command};
    std::vector<std::vector<Link>> chains;
    for (const Condition& condition : plan_.manifest.conditions) {
      const TextMap later = Overlay(Overlay(study_.overrides, condition.flags), arm.flags);
      Chain chain(catalog_.Describe(arm.release), common, reshaping_);
      for (const Step& step : steps_) {
        const TextMap own = OwnFlags(step);
        const TextMap flags = formulas_.Resolve(Overlay(Overlay(study_.set, own), later));
        if (pasted()) {
          chain.AddPasted(step.benchmark, flags, options_.source.has_value());
        } else {
          chain.AddStep(step.benchmark, flags, Overlay(Overlay(own, condition.flags), arm.flags),
                        step.measured);
        }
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
      for (size_t i = 0; i < invocations.size(); ++i) {
        assessments[invocations[i]] = answers.at(i);
        if (plan_.source) plan_.source->copied |= answers[i].evicts;
      }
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

  // Only what the user asked for: a study sets flags for steps that may have been left out.
  std::set<std::string> WatchedFlags(const Task& task) const {
    std::set<std::string> flags;
    for (const auto& [name, value] : study_.overrides) flags.insert(name);
    for (const std::vector<Axis>* axes : {&study_.vary, &study_.across}) {
      for (const Axis& axis : *axes) flags.insert(axis.flag);
    }
    for (const Recipe* recipe = task.start.get(); recipe; recipe = recipe->maker.start.get()) {
      if (recipe->maker.invocation.purpose == Purpose::kMeasure) continue;
      std::erase_if(flags, [&](const std::string& name) {
        return recipe->maker.invocation.flags.contains(name);
      });
    }
    return flags;
  }

  void AddArm(size_t index, RecipeBook& book) {
    Arm arm = arms_[index];
    arm.build = catalog_.BuildId(arm.release);
    std::vector<Task> tasks;
    for (const std::vector<Link>& chain : chains_[index])
      std::ranges::move(book.TasksOf(chain, arm, assessments_[arm.release]),
                        std::back_inserter(tasks));
    std::string content = Dump(Json{arm.build, arm.env, arm.wrapper});
    for (const Task& task : tasks) {
      content += fmt::format("{} {} {} {}", task.invocation.benchmark, task.assessment.work_key,
                             task.method, task.start ? task.start->id : "");
    }
    arm.id = HashText(content);
    plan_.manifest.arms.push_back(arm);
    plan_.cases.resize(tasks.size());
    for (size_t i = 0; i < tasks.size(); ++i) {
      tasks[i].arm = arm;
      tasks[i].watched_flags = WatchedFlags(tasks[i]);
      plan_.cases[i].tasks.push_back(std::move(tasks[i]));
    }
  }

  void NameCases() {
    Manifest& manifest = plan_.manifest;
    const size_t steps = manifest.steps.size();
    for (size_t i = 0; i < plan_.cases.size(); ++i) {
      Case& subject = plan_.cases[i];
      subject.condition = manifest.conditions[i / steps].name;
      subject.steps = pasted() ? subject.tasks[0].assessment.pasted->parts
                               : std::vector{manifest.steps[i % steps]};
    }
    if (pasted()) manifest.steps = plan_.cases[0].MeasuredSteps();
    if (manifest.steps.empty())
      throw InputError("the command has no benchmark that measures anything; add one");
  }

  void ChooseSchedule(Case& subject) const {
    const auto waits = std::ranges::find_if(
        subject.tasks, [](const Task& task) { return !task.assessment.why_no_turns.empty(); });
    if (options_.force_whole) {
      subject.why_no_turns = "--schedule whole was given";
    } else if (subject.tasks.size() == 1) {
      subject.why_no_turns = "it has one arm";
    } else if (waits != subject.tasks.end()) {
      subject.why_no_turns = waits->assessment.why_no_turns;
    } else if (!FitsInMemoryTogether(subject, options_.machine)) {
      subject.why_no_turns = "its arms and their data do not fit in memory together";
    }
    subject.schedule = subject.why_no_turns.empty() ? Schedule::kTurns : Schedule::kWhole;
  }

  bool RunsAtFixedRates() const {
    return std::ranges::all_of(plan_.cases, [](const Case& subject) {
      return std::ranges::all_of(subject.tasks,
                                 [](const Task& task) { return task.assessment.fixed_rate; });
    });
  }

  // Leaves out the effort and the way of judging, which change no measurement.
  void Identify() {
    Json identity = {plan_.manifest.arms, options_.force_whole, study_.regime};
    for (const Case& subject : plan_.cases) identity.push_back(subject.Name());
    plan_.manifest.plan_id = HashText(Dump(identity));
  }

  Catalog& catalog_;
  const PlanOptions& options_;
  std::vector<std::string> releases_;
  std::string first_release_;
  const Description& driver_;  // Of that release.
  std::vector<std::string> notes_;
  Study study_;
  Formulas formulas_;
  std::vector<StudyArm> arms_;
  std::vector<Step> steps_;
  Reshaping reshaping_ = Reshaping::kNone;
  std::vector<std::vector<std::vector<Link>>> chains_;                   // By arm, then condition.
  std::map<std::string, std::map<Invocation, Assessment>> assessments_;  // By release.
  Plan plan_;
};

}  // namespace

Plan MakePlan(const Study& study, Catalog& catalog, const PlanOptions& options) {
  return Planner(study, catalog, options).Make();
}

}  // namespace rocksbench
