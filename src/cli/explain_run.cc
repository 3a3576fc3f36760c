#include "explain_run.h"

#include <algorithm>

#include "analysis/wording.h"
#include "base/units.h"
#include "experiment.h"
#include "explain/apportioning.h"
#include "explain/changes.h"
#include "explain/narrowing.h"
#include "records/conclusion.h"
#include "results/folder_reader.h"
#include "run_planning.h"
#include "study/sweep.h"

namespace rocksbench {
namespace {

// The search's trials are kept apart, so that the result folder's own are all fresh.
constexpr const char* kExplainSearchFolder = "search";
constexpr double kExplainSearchShare = 0.6;  // Of the budget.

void RequireTwoReleases(const Manifest& manifest) {
  const std::vector<Arm>& arms = manifest.arms;
  if (arms.size() != 2 || arms[0].release == arms[1].release) {
    throw InputError(
        "--explain compares two releases, but this run has {}{}. Give --release OLD,NEW, and "
        "--set or --across in place of --vary.",
        CountOf(std::ssize(arms), "arm"), arms.size() == 2 ? " on one release" : "");
  }
  if (std::tie(arms[0].flags, arms[0].env, arms[0].wrapper) !=
      std::tie(arms[1].flags, arms[1].env, arms[1].wrapper)) {
    throw InputError(
        "--explain needs arms that differ only in their release; give both the same "
        "flags, env and wrapper");
  }
}

// Unless a budget was asked for, each case gets the study's.
double ExplainBudget(const Plan& plan) {
  return plan.effort.budget_seconds * (plan.effort.budget_is_strict ? 1 : plan.cases.size());
}

const CellDetail* FindDetail(const RunData& run, const ExplainedCase& subject,
                             const std::string& arm) {
  const auto found = std::ranges::find_if(run.details, [&](const CellDetail& detail) {
    return detail.step == subject.steps.front() && detail.condition == subject.condition &&
           detail.arm == arm;
  });
  return found == run.details.end() ? nullptr : &*found;
}

class ExplainRun {
 public:
  ExplainRun(const Study& study, const RunOptions& options, const Plan& plan,
             DriverCatalog& catalog, Experiment& experiment)
      : study_(study),
        options_(options),
        plan_(plan),
        catalog_(catalog),
        experiment_(experiment),
        search_(experiment.folder.path() / kExplainSearchFolder, plan.manifest, options.resume) {
    if (const auto& earlier = experiment.folder.earlier().conclusion) {
      if (const auto* found = std::get_if<Explanation>(&earlier->found)) explanation_ = *found;
    }
    explanation_.finished = false;
    explanation_.baseline = Baseline().name;
    explanation_.arm = Second().name;
    if (!explanation_.metric.empty() && explanation_.metric != plan.manifest.metric) {
      throw InputError(
          "{} explains {}; leave --metric as it was, or name another folder with --out",
          experiment.folder.path().string(), explanation_.metric);
    }
    explanation_.metric = plan.manifest.metric;
  }

  int64_t Conduct() {
    search_.Begin();
    Store();
    const double before = experiment_.lab.Spent(search_);
    if (explanation_.cases.empty()) ReadOptions();
    for (size_t index = 0; index < explanation_.cases.size(); ++index) Narrow(index);
    experiment_.folder.Append(Overhead{"search", experiment_.lab.Spent(search_) - before});
    return Apportion();
  }

 private:
  const Arm& Baseline() const { return plan_.manifest.arms[0]; }
  const Arm& Second() const { return plan_.manifest.arms[1]; }
  void Store() const { experiment_.folder.Store({explanation_}); }

  StudyArm RungArm(const ExplainedCase& subject, const OptionNames& options) const {
    StudyArm arm{Second()};
    if (options.empty()) return arm;
    arm.name += fmt::format(
        " with {}'s {}", Baseline().name,
        options.size() == subject.changes.size() ? "options" : ListOf(options, options.size()));
    arm.flags = Overlay(arm.flags, FlagsThatUndo(subject, options));
    return arm;
  }

  // Throws InputError for flags that the release refuses.
  Case PlanCase(const ExplainedCase& subject, std::vector<StudyArm> arms) const {
    Study study = study_;
    study.releases.clear();
    study.vary.clear();
    study.across.clear();
    study.arms = std::move(arms);
    study.conditions = {
        *std::ranges::find(plan_.manifest.conditions, subject.condition, &Condition::name)};
    RunOptions options = options_;
    const Plan plan = PlanRun(study, options, catalog_);
    return *std::ranges::find(plan.cases, subject.steps, &Case::MeasuredSteps);
  }

  Case PlanLadder(const ExplainedCase& subject, const Ladder& ladder,
                  std::vector<StudyArm> arms = {}) const {
    for (const OptionNames& options : ladder) arms.push_back(RungArm(subject, options));
    return PlanCase(subject, std::move(arms));
  }

  bool Accepts(const ExplainedCase& subject, const OptionNames& options) const try {
    PlanLadder(subject, {options});
    return true;
  } catch (const InputError&) {
    return false;
  }

  // Keeps the changes that the second release can undo together.
  void SetAsideRefused(ExplainedCase& subject) const {
    if (Accepts(subject, OptionsBesides(subject, {}))) return;
    OptionNames accepted;
    for (const ReleaseChange& change : subject.changes) {
      if (Accepts(subject, Joined(accepted, {change.name}))) {
        accepted.push_back(change.name);
      } else {
        subject.unmatched.push_back(change);
      }
    }
    std::erase_if(subject.changes, [&](const ReleaseChange& change) {
      return !std::ranges::contains(accepted, change.name);
    });
  }

  // Only an open database tells which options are in effect, so each case runs once.
  void ReadOptions() {
    Plan once = plan_;
    once.effort.budget_is_strict |= !once.effort.trials;
    once.effort.budget_seconds = ExplainBudget(plan_);
    once.effort.trials = 1;
    Rounds policy(once, search_.earlier().measurements, std::random_device()());
    experiment_.lab.Run(once, policy, search_);
    // The Lab knows cases by their address.
    retired_ = std::move(once.cases);

    const RunData run = ReadResultFolder(search_.path());
    std::vector<ExplainedCase> cases;
    for (const Case& planned : plan_.cases) {
      ExplainedCase& subject =
          cases.emplace_back(ExplainedCase{planned.MeasuredSteps(), planned.condition});
      const CellDetail *before = FindDetail(run, subject, Baseline().name),
                       *after = FindDetail(run, subject, Second().name);
      if (before == nullptr || after == nullptr) {
        throw RunError("{} failed in {}, so there is nothing to explain",
                       before == nullptr ? Baseline().name : Second().name, planned.Name());
      }
      ReleaseChanges found = FindReleaseChanges(*before, *after);
      subject.changes = std::move(found.options);
      subject.one_sided = std::move(found.one_sided);
      SetAsideRefused(subject);
      explanation_.build_changes = std::move(found.build);
    }
    explanation_.cases = std::move(cases);
    Store();
  }

  void Narrow(size_t index) {
    ExplainedCase& subject = explanation_.cases[index];
    const double budget = ExplainBudget(plan_), spent = experiment_.lab.Spent(search_);
    const double allowed =
        std::max(0.0, kExplainSearchShare * budget - spent) / (plan_.cases.size() - index);
    NarrowingRules rules{plan_.manifest.metric, plan_.manifest.threshold, spent + allowed,
                         plan_.effort.budget_is_strict, std::max(0.0, budget - spent - allowed)};
    // The fresh trials get these trees, so they are worth more than a probe's share.
    if (plan_.effort.budget_is_strict || !plan_.effort.trials)
      rules.ageing_seconds = budget / plan_.cases.size() / 4;
    Narrowing& policy = narrowings_.emplace_back(
        subject, rules,
        [this, &subject](const Ladder& rungs) { return PlanLadder(subject, rungs); },
        [this, &subject] {
          subject.shares.clear();
          Store();
        },
        search_.earlier().measurements, std::random_device()());
    experiment_.lab.Run({}, policy, search_);
  }

  // A flag may be taken and yet not hold, where RocksDB corrects it.
  void NoteWhatStillDiffers(const Plan& fresh) {
    const RunData run = ReadResultFolder(experiment_.folder.path());
    for (size_t index = 0; index < fresh.cases.size(); ++index) {
      ExplainedCase& subject = explanation_.cases[index];
      const CellDetail *before = FindDetail(run, subject, Baseline().name),
                       *after = FindDetail(run, subject, fresh.cases[index].tasks.back().arm.name);
      if (before != nullptr && after != nullptr)
        subject.unmatched = FindReleaseChanges(*before, *after).options;
    }
  }

  int64_t Apportion() {
    ResultFolder& folder = experiment_.folder;
    Plan fresh{.manifest = plan_.manifest, .effort = plan_.effort};
    fresh.effort.budget_seconds = ExplainBudget(plan_);
    // The Lab's clock began with the search's own folder.
    for (const Measurement& earlier : folder.earlier().measurements)
      fresh.effort.budget_seconds -= earlier.wall_seconds;
    for (const ExplainedCase& subject : explanation_.cases) {
      fresh.cases.push_back(PlanLadder(subject, LadderOfCauses(subject), {StudyArm{Baseline()}}));
      for (const Task& task : fresh.cases.back().tasks) folder.Admit(task.arm);
    }
    Apportioning policy(
        explanation_, fresh, [this] { Store(); }, folder.earlier().measurements,
        std::random_device()());
    const int64_t failures = experiment_.lab.Run(fresh, policy, folder);
    NoteWhatStillDiffers(fresh);
    explanation_.finished = true;
    Store();
    return failures + experiment_.Profile(fresh);
  }

  const Study& study_;
  const RunOptions& options_;
  const Plan& plan_;
  DriverCatalog& catalog_;
  Experiment& experiment_;
  ResultFolder search_;
  Explanation explanation_;
  std::vector<Case> retired_;
  std::deque<Narrowing> narrowings_;
};

}  // namespace

void ExplainStudy(const Study& study, const RunOptions& options) {
  DriverCatalog catalog;
  RunOptions followed = options;
  Plan plan = PlanRun(study, followed, catalog);
  RequireTwoReleases(plan.manifest);
  // A plain run of the same plan is not resumed as this one, nor pooled with it.
  plan.manifest.plan_id = HashText(plan.manifest.plan_id + " explained");
  RunExperiment(study.name, plan, followed, catalog, [&](Experiment& experiment) {
    return ExplainRun(study, options, plan, catalog, experiment).Conduct();
  });
  if (!options.dry_run) return;
  fmt::print(
      "\nThat is the plain comparison. --explain has {} in all, of which its search takes up to "
      "{:.0f}%.\nIt runs each step once to read the options in effect, halves those that differ, "
      "and then\nmeasures each share anew. Each set of options that it tries may need a database "
      "of "
      "its own.\n",
      FormatSeconds(ExplainBudget(plan)), kExplainSearchShare * 100);
}

}  // namespace rocksbench
