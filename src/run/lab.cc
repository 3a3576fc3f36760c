#include "run/lab.h"

#include <fmt/chrono.h>

#include "base/text.h"
#include "os/cpus.h"
#include "os/machine.h"
#include "run/program_trial.h"

namespace rocksbench {
namespace {

// Ctrl-Z stops the drivers but not their clocks, so the attempt under way is void.
struct Suspended : std::exception {};

bool ComesFrom(const Work& work, const Recipe& recipe) {
  return work.start && (work.start.get() == &recipe || ComesFrom(work.start->maker, recipe));
}

int Depth(const Recipe& recipe) { return recipe.maker.start ? Depth(*recipe.maker.start) + 1 : 0; }

std::string Making(const Recipe& recipe) {
  if (recipe.source) return "cloning the database and sampling its keys";
  return fmt::format("{} with {} on {}", recipe.aged() ? "ageing" : "loading",
                     recipe.maker.invocation.benchmark, recipe.maker.release);
}

}  // namespace

// Takes what happens in a run to the result folder and the observer. It has neither a folder nor a
// policy while a profiler watches.
class Lab::Recorder {
 public:
  explicit Recorder(LabObserver& observer, const Policy* policy = nullptr,
                    ResultFolder* store = nullptr, double spent = 0)
      : observer_(observer), policy_(policy), store_(store), spent_(spent + SuspendedSeconds()) {
    if (store == nullptr) return;
    for (const CellDetail& detail : store->earlier().details)
      detailed_.emplace(detail.step, detail.condition, detail.arm);
  }

  double Spent() const { return spent_ + watch_.Seconds() - SuspendedSeconds(); }
  Outlook Look() const { return policy_ != nullptr ? policy_->Look(Spent()) : Outlook(); }
  void Working(const std::string& activity) {
    if (policy_ != nullptr) observer_.Working(activity, Look());
  }

  void Add(const TimelineEntry& entry, const std::string& detail) {
    if (store_ == nullptr) return;
    store_->Append(entry);
    if (since_shown_.Seconds() < 1) return;
    since_shown_ = {};
    observer_.Advanced(detail, Look());
  }

  void Add(const Overhead& overhead) {
    if (store_ != nullptr) store_->Append(overhead);
  }

  void Add(const Measurement& measurement, const std::optional<CellDetail>& detail) {
    measurements.push_back(measurement);
    if (store_ == nullptr) return;
    if (measurement.error) {
      ++failures;
      observer_.Say(fmt::format("{} failed in {}: {}", measurement.arm, measurement.step,
                                *measurement.error));
    } else if (detailed_.emplace(detail->step, detail->condition, detail->arm).second) {
      store_->Append(*detail);
    }
    store_->Append(measurement);
  }

  std::vector<Measurement> measurements;  // Of the attempt under way.
  int64_t failures = 0;

 private:
  LabObserver& observer_;
  const Policy* policy_;
  ResultFolder* store_;
  double spent_;
  Stopwatch watch_, since_shown_;
  std::set<std::tuple<std::string, std::string, std::string>> detailed_;
};

Lab::Lab(DriverCatalog& catalog, const LabOptions& options, LabObserver& observer)
    : options_(options),
      observer_(observer),
      workspace_(options.db_dir),
      databases_(workspace_, options.keep_databases),
      launcher_(catalog, workspace_, options.patience_seconds) {}

std::set<std::string> Lab::Kept(const Plan& plan) {
  std::set<std::string> kept;
  for (const RecipePtr& recipe : plan.recipes) {
    if (databases_.Has(*recipe)) kept.insert(recipe->id);
  }
  return kept;
}

int64_t Lab::Run(const Plan& plan, Policy& policy, ResultFolder& store) {
  const auto explain_wait = [&](int cpu, const std::string& holder) {
    observer_.Say(fmt::format(
        "Waiting for another run that is timing on CPU {} ({}). To run side by side, give each its "
        "own CPUs with taskset.",
        cpu, holder));
  };
  if (!cpus_) cpus_ = ReserveCpus(explain_wait, options_.patience_seconds);
  if (!store.earlier().measurements.empty()) {
    for (const Case& subject : plan.cases) databases_.AssumeServed(subject);
  }
  Recorder recorder(observer_, &policy, &store, Spent(store));
  while (const std::optional<TrialRequest> request = policy.Next(recorder.Spent())) {
    for (const size_t task : request->tasks) store.Admit(request->subject->tasks[task].arm);
    store.Admit(Condition{request->subject->condition});
    try {
      Attempt(*request, recorder, nullptr);
      policy.Add(*request, recorder.measurements);
    } catch (const Suspended&) {
      observer_.Say("The run was suspended, so the trial that was under way starts again.");
    }
  }
  spent_ = recorder.Spent();
  return recorder.failures;
}

double Lab::Spent(const ResultFolder& store) const {
  if (spent_) return *spent_;
  double seconds = 0;
  for (const Measurement& earlier : store.earlier().measurements) seconds += earlier.wall_seconds;
  for (const Overhead& earlier : store.earlier().overheads) seconds += earlier.wall_seconds;
  return seconds;
}

std::vector<Measurement> Lab::Watch(const TrialRequest& request, TrialWatcher& watcher) {
  Recorder recorder(observer_);
  Attempt(request, recorder, &watcher);
  return recorder.measurements;
}

void Lab::Attempt(const TrialRequest& request, Recorder& recorder, TrialWatcher* watcher) {
  const Case& subject = *request.subject;
  Trial trial{request,
              {.host = ThisMachine().host,
               .attempt = fmt::format("{:016x}", random_()),
               .time = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)))},
              watcher};
  recorder.measurements.clear();

  // Loads that every trial needs are part of what one more would cost.
  const bool loads_each_time = !subject.Renewed().empty();
  const double before = recorder.Spent();
  const auto failed =
      databases_.Prepare(subject, request.tasks, [&](const Recipe& recipe, const Clone& clone) {
        const double start = recorder.Spent();
        std::optional<SteadyEvidence> evidence = Make(recipe, clone, trial, recorder);
        if (!loads_each_time)
          recorder.Add(Overhead{recipe.aged() ? "ageing" : "load", recorder.Spent() - start});
        return evidence;
      });
  const double load_seconds_each =
      loads_each_time ? (recorder.Spent() - before) / request.tasks.size() : 0;
  for (const auto& [task, error] : failed) {
    std::erase(trial.request.tasks, task);
    for (const std::string& step : subject.MeasuredSteps()) {
      Measurement measurement = trial.Blank(task, step);
      measurement.error = error;
      recorder.Add(measurement, {});
    }
  }

  const auto require_unbroken = [watcher, suspended = SuspendedSeconds()] {
    if (watcher == nullptr && SuspendedSeconds() > suspended) throw Suspended();
  };
  trial.progressed = [&](const TimelineEntry& entry) {
    require_unbroken();
    recorder.Add(entry, "");
  };
  trial.measured = [&](Measurement measurement, const std::optional<CellDetail>& detail) {
    require_unbroken();
    measurement.wall_seconds += load_seconds_each;
    recorder.Add(measurement, detail);
  };
  recorder.Working(fmt::format("{}, {}", subject.Name(), recorder.Look().standing));
  if (!subject.tasks[0].program_parts.empty())
    return RunProgramTrial(trial, databases_, workspace_);
  RunTrial(trial, launcher_, databases_, workspace_, random_);
}

std::optional<SteadyEvidence> Lab::Make(const Recipe& recipe, const Clone& clone,
                                        const Trial& trial, Recorder& recorder) {
  recorder.Working(Making(recipe));
  const Case& subject = *trial.request.subject;
  const auto user = std::ranges::find_if(subject.tasks,
                                         [&](const Task& task) { return ComesFrom(task, recipe); });
  const Measurement labels = trial.Blank(user - subject.tasks.begin(), subject.MeasuredSteps()[0]);
  int64_t ops = 0;
  const auto note_ageing = [&](const TimelinePoint& point) {
    if (!recipe.aged()) return;
    ops += point.ops;
    const double turnover = recipe.maker.assessment.steady->turnover_ops;
    recorder.Add({labels.step, labels.condition, labels.arm, labels.trial, labels.attempt, point},
                 turnover > 0 ? fmt::format("data turned over {:.1f} times", ops / turnover) : "");
  };
  // It draws other keys than the step after it, and than any load of an earlier run.
  const Order order{.folder = clone.folder.path(),
                    .seed = StableHash(fmt::format("{} {} {}", trial.Seed(), salt_, Depth(recipe))),
                    .seconds_allowed = trial.request.ageing_seconds};
  const Launched launched = launcher_.Launch(recipe.maker, {}, order, note_ageing);
  launched.driver->OpenAndWarm();
  launched.driver->AwaitWarm();
  while (launched.driver->Run(0) != TurnEnd::kDone) continue;
  std::optional<SteadyEvidence> evidence = launched.driver->Finish(recipe.ending).steady;
  launched.driver->AwaitExit();
  if (evidence && clone.ageing) evidence->turnovers += clone.ageing->turnovers;
  return evidence;
}

}  // namespace rocksbench
