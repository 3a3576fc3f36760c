#include "run/trial.h"

#include <algorithm>
#include <cmath>
#include <deque>

#include "base/text.h"
#include "os/cpus.h"
#include "os/failure.h"
#include "run/turns.h"

namespace rocksbench {
namespace {

// A trial's own evidence, with that of the ageing and the trials that came before it.
SteadyEvidence WithAgeing(SteadyEvidence own, const SteadyEvidence& ageing) {
  own.turnovers += ageing.turnovers;
  if (ageing.reached) return own;
  own.reached = false;
  std::tie(own.trending, own.reason, own.seconds_needed, own.remedy) =
      std::tie(ageing.trending, ageing.reason, ageing.seconds_needed, ageing.remedy);
  return own;
}

// One arm's process, on its way through a trial.
class ArmRun {
 public:
  ArmRun(const Trial& trial, size_t index)
      : trial_(trial), index_(index), task_(trial.request.subject->tasks[index]) {}

  // Does nothing once the arm has failed.
  void Try(const std::function<void()>& work) {
    if (error_) return;
    error_ = FailureOf(work);
    if (error_) launched_.reset();
  }
  bool failed() const { return error_.has_value(); }
  pid_t pid() const { return launched_->driver->pid(); }

  void Launch(Launcher& launcher, DatabaseCache& databases) {
    clone_.emplace(databases.CloneFor(task_));
    // Successive trials spread their windows evenly.
    constexpr double kGoldenRatio = 0.6180339887;
    Order order{.folder = clone_->folder.path(),
                .seed = trial_.Seed(),
                .seconds_allowed = trial_.request.cycle_seconds,
                .phase = std::fmod(0.5 + kGoldenRatio * trial_.request.number, 1)};
    if (trial_.watcher != nullptr) order.profile_stretch = trial_.watcher->Stretch();
    for (const Task& task : trial_.request.subject->tasks) {
      if (task.method != Method::kSteady) continue;
      order.span_bytes = std::max(order.span_bytes, task.assessment.steady->span_bytes);
    }
    order.continues =
        clone_->handed_on || (task_.method == Method::kSteady &&
                              task_.assessment.steady->writing == Writing::kFullSpeed);
    launched_.emplace(launcher.Launch(task_, task_.arm, order, [this](const TimelinePoint& point) {
      if (step_.empty()) return;
      const Measurement labels = trial_.Blank(index_, step_);
      trial_.progressed(
          {labels.step, labels.condition, labels.arm, labels.trial, labels.attempt, point});
      if (point.phase != Phase::kLeadIn) points_.push_back(point);
    }));
  }

  void Begin(const std::string& step) {
    step_ = step;
    points_.clear();
    watched_ = false;
  }

  void Warm() {
    driver().Thaw();
    driver().OpenAndWarm();
  }

  void AwaitReady() {
    context_ = driver().AwaitWarm();
    driver().Freeze();
    Pin();
    // A steady trial says when its lead-in is over.
    if (task_.method != Method::kSteady) Watch();
  }

  TurnEnd TakeTurn(double seconds) {
    driver().Thaw();
    const TurnEnd end = driver().Run(seconds);
    driver().Freeze();
    return end;
  }

  void Release() {
    Pin();
    Watch();
  }

  void Finish(DatabaseCache& databases, bool last) {
    if (watched_) trial_.watcher->AfterTiming(index_, step_);
    driver().Thaw();
    Result result = driver().Finish(last ? databases.EndingFor(task_) : Ending::kDiscarded);
    if (last) {
      driver().AwaitExit();
      databases.Return(task_, *clone_, result.steady);
    } else {
      driver().Freeze();
    }
    if (result.steady && clone_->ageing)
      result.steady = WithAgeing(*result.steady, *clone_->ageing);
    if (task_.assessment.never_steady) result.steady = task_.assessment.never_steady;
    result_ = std::move(result);
  }

  void Report(double wall_seconds, Real other_cpu_cores) {
    Measurement measurement = trial_.Blank(index_, step_);
    measurement.wall_seconds = wall_seconds;
    measurement.error = error_;
    if (error_) return trial_.measured(measurement, {});
    measurement.other_cpu_cores = other_cpu_cores;
    measurement.result = std::move(result_);
    const auto listed = measurement.result->details.extract(std::string(kIgnoredFlags));
    for (const std::string& flag : Split(listed ? listed.mapped() : "", ',')) {
      if (task_.watched_flags.contains(flag)) measurement.ignored_flags.push_back(flag);
    }
    trial_.measured(measurement, CellDetail{step_, measurement.condition, measurement.arm,
                                            task_.invocation.flags, context_, points_});
  }

 private:
  SteeredDriver& driver() { return *launched_->driver; }

  // A thread tends to keep its CPU for a whole trial, and a virtual machine's differ in speed.
  void Pin() {
    const Assessment& assessment = task_.assessment;
    if (!assessment.readers.empty() && assessment.why_no_turns.empty())
      PinToCpus(pid(), assessment.readers, assessment.threads);
  }

  void Watch() {
    if (trial_.watcher == nullptr || step_.empty() || std::exchange(watched_, true)) return;
    trial_.watcher->BeforeTiming(index_, step_, pid());
  }

  const Trial& trial_;
  size_t index_;
  const Task& task_;
  std::optional<Clone> clone_;
  std::optional<Launched> launched_;  // Ends before the clone goes.
  std::optional<std::string> error_;
  std::string step_;
  bool watched_ = false;
  Context context_;
  std::vector<TimelinePoint> points_;
  Result result_;
};

double TurnSeconds(const Case& subject) {
  double seconds = 0;
  for (const Task& task : subject.tasks) seconds = std::max(seconds, task.assessment.turn_seconds);
  return subject.schedule == Schedule::kTurns ? seconds : 0;
}

// Returns the CPU that other processes took meanwhile.
Real Time(std::deque<ArmRun>& arms, double turn_seconds, std::mt19937_64& random) {
  std::vector<pid_t> pids;
  for (const ArmRun& arm : arms) {
    if (!arm.failed()) pids.push_back(arm.pid());
  }
  const ForeignCpuMeter foreign(pids);
  const auto take_turn = [&](size_t index) {
    TurnEnd end = TurnEnd::kDone;
    arms[index].Try([&] { end = arms[index].TakeTurn(turn_seconds); });
    return end;
  };
  TakeTurns(
      arms.size(), take_turn,
      [&](size_t index) { arms[index].Try([&] { arms[index].Release(); }); }, random);
  // The CPU time of a driver that died would count as foreign.
  return std::ranges::any_of(arms, &ArmRun::failed) ? Real() : foreign.Cores();
}

// Runs arms side by side: all of a trial's when they take turns, and otherwise one.
void RunTogether(const Trial& trial, std::span<const size_t> tasks, Launcher& launcher,
                 DatabaseCache& databases, const Workspace& workspace, std::mt19937_64& random) {
  const Case& subject = *trial.request.subject;
  Stopwatch watch;
  std::deque<ArmRun> arms;
  const auto for_each = [&](const std::function<void(ArmRun&)>& work) {
    for (ArmRun& arm : arms) arm.Try([&] { work(arm); });
  };
  for (const size_t task : tasks) arms.emplace_back(trial, task);
  for_each([&](ArmRun& arm) { arm.Launch(launcher, databases); });
  for (const std::string& step : subject.steps) {
    for (ArmRun& arm : arms) arm.Begin(step);
    // All warm at once. One after another, the first would get differently placed memory.
    for_each(&ArmRun::Warm);
    for_each(&ArmRun::AwaitReady);
    // Within one process, a benchmark meets the dirty pages that the one before it left.
    if (&step == &subject.steps.front()) workspace.Sync();
    const Real other_cpu_cores = Time(arms, TurnSeconds(subject), random);
    for_each([&](ArmRun& arm) { arm.Finish(databases, &step == &subject.steps.back()); });
    if (step.empty()) continue;
    const double seconds_each = std::exchange(watch, {}).Seconds() / arms.size();
    for (ArmRun& arm : arms) arm.Report(seconds_each, other_cpu_cores);
  }
}

}  // namespace

uint64_t Trial::Seed() const {
  return StableHash(fmt::format("{} {}", request.subject->Name(), request.number));
}

Measurement Trial::Blank(size_t task, const std::string& step) const {
  const Case& subject = *request.subject;
  Measurement blank = labels;
  blank.step = step;
  blank.condition = subject.condition;
  blank.arm = subject.tasks[task].arm.name;
  blank.trial = request.number;
  blank.schedule = subject.schedule;
  blank.schedule_reason = subject.why_no_turns;
  blank.regime = subject.tasks[task].invocation.regime;
  return blank;
}

void RunTrial(const Trial& trial, Launcher& launcher, DatabaseCache& databases,
              const Workspace& workspace, std::mt19937_64& random) {
  const std::span<const size_t> tasks = trial.request.tasks;
  const size_t together = trial.request.subject->schedule == Schedule::kTurns ? tasks.size() : 1;
  for (size_t first = 0; first < tasks.size(); first += together)
    RunTogether(trial, tasks.subspan(first, together), launcher, databases, workspace, random);
}

}  // namespace rocksbench
