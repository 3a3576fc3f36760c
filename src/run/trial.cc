#include "run/trial.h"

#include <algorithm>
#include <list>

#include "base/error.h"
#include "base/text.h"
#include "os/cpus.h"
#include "run/failure.h"

namespace rocksbench {
namespace {

// Shorter turns cancel more of the machine's drift. But each begins with cold CPU caches, and IO
// completes between them: at 20 ms, writes lose 3% and compactions gain as much.
constexpr double kTurnSeconds = 0.05;

// One arm on its way through a trial.
struct Entrant {
  size_t arm;
  Measurement measurement;
  std::optional<Launched> launched;
  Context context;
  std::vector<TimelinePoint> intervals;
  bool done = false;

  // Does nothing once the arm has failed.
  void Try(const std::function<void()>& work) {
    if (measurement.error) return;
    measurement.error = FailureOf(work);
    if (!measurement.error) return;
    launched.reset();
    done = true;
  }
};

void Launch(const Trial& trial, Launcher& launcher, Entrant& entrant) {
  const Task& task = trial.subject.tasks[entrant.arm];

  entrant.launched.emplace(
      launcher.Launch(task, trial.plan.manifest.arms[entrant.arm], trial.Seed(), trial.more_flags));
}

void AwaitReady(const Trial& trial, Entrant& entrant) {
  const Task& task = trial.subject.tasks[entrant.arm];
  SteeredDriver& driver = *entrant.launched->driver;
  entrant.context = driver.AwaitWarm();
  // A thread tends to keep its CPU for a whole trial, and a virtual machine's differ in speed.
  if (!task.assessment.readers.empty() && task.assessment.why_no_turns.empty()) {
    PinToCpus(driver.pid(), task.assessment.readers, task.assessment.threads);
  }
  driver.Freeze();
  if (trial.watcher != nullptr) trial.watcher->BeforeTiming(entrant.arm, driver.pid());
}

void TakeTurns(std::list<Entrant>& entrants, double slice_seconds, std::mt19937_64& random) {
  std::vector<Entrant*> running;
  std::vector<pid_t> pids;
  for (Entrant& entrant : entrants) {
    if (entrant.done) continue;
    running.push_back(&entrant);
    pids.push_back(entrant.launched->driver->pid());
  }
  const ForeignCpuMeter foreign(pids);
  while (!running.empty()) {
    std::ranges::shuffle(running, random);
    for (Entrant* entrant : running) {
      entrant->Try([&] {
        SteeredDriver& driver = *entrant->launched->driver;
        driver.Thaw();
        entrant->done = driver.Run(slice_seconds);
        driver.Freeze();
      });
    }
    std::erase_if(running, [](const Entrant* entrant) { return entrant->done; });
  }
  // The CPU time of a driver that died would count as foreign.
  if (std::ranges::any_of(
          entrants, [](const Entrant& entrant) { return entrant.measurement.error.has_value(); }))
    return;
  const Real cores = foreign.Cores();
  for (Entrant& entrant : entrants) entrant.measurement.other_cpu_cores = cores;
}

void Collect(const Trial& trial, Launcher& launcher, Entrant& entrant) {
  if (trial.watcher != nullptr) trial.watcher->AfterTiming(entrant.arm);
  const std::optional<size_t> state = trial.subject.tasks[entrant.arm].leaves;
  const bool adopt = state && launcher.Wants(*state);
  SteeredDriver& driver = *entrant.launched->driver;
  driver.Thaw();
  Result result = driver.Finish(adopt);
  if (adopt) launcher.Adopt(*state, *entrant.launched);
  entrant.measurement.result = std::move(result);
  entrant.intervals = driver.intervals();
  entrant.launched.reset();
}

// Runs arms side by side: all of a trial's when they take turns, and otherwise one.
void RunTogether(const Trial& trial, std::span<const size_t> arms, Launcher& launcher,
                 std::mt19937_64& random, const MeasurementSink& sink) {
  const Stopwatch watch;
  std::list<Entrant> entrants;
  for (const size_t arm : arms) {
    Entrant& entrant = entrants.emplace_back(arm, BlankMeasurement(trial, arm));
    entrant.Try([&] { Launch(trial, launcher, entrant); });
  }
  // All warm at once. One after another, the first would get differently placed memory.
  for (Entrant& entrant : entrants) entrant.Try([&] { entrant.launched->driver->OpenAndWarm(); });
  for (Entrant& entrant : entrants) entrant.Try([&] { AwaitReady(trial, entrant); });
  launcher.workspace().Sync();
  TakeTurns(entrants, trial.subject.takes_turns ? kTurnSeconds : 0, random);
  for (Entrant& entrant : entrants) entrant.Try([&] { Collect(trial, launcher, entrant); });
  const double seconds_each = watch.Seconds() / static_cast<double>(arms.size());
  for (Entrant& entrant : entrants) {
    Measurement& measurement = entrant.measurement;
    measurement.wall_seconds = seconds_each;
    std::optional<CellDetail> detail;
    if (measurement.result) {
      detail = {measurement.step, measurement.condition,
                measurement.arm,  trial.subject.tasks[entrant.arm].invocation.flags,
                entrant.context,  entrant.intervals};
    }
    sink(measurement, detail);
  }
}

}  // namespace

uint64_t Trial::Seed() const { return StableHash(fmt::format("{} {}", subject.Name(), number)); }

Measurement BlankMeasurement(const Trial& trial, size_t arm) {
  return {.step = trial.subject.step,
          .condition = trial.subject.condition,
          .arm = trial.plan.manifest.arms[arm].name,
          .trial = trial.number,
          .host = trial.plan.manifest.machine.host,
          .schedule = trial.subject.takes_turns ? Schedule::kTurns : Schedule::kWhole,
          .schedule_reason = trial.subject.why_no_turns};
}

void RunTrial(const Trial& trial, Launcher& launcher, std::mt19937_64& random,
              const MeasurementSink& sink) {
  if (trial.arms.empty()) return;
  const size_t together = trial.subject.takes_turns ? trial.arms.size() : 1;
  for (size_t first = 0; first < trial.arms.size(); first += together) {
    RunTogether(trial, std::span(trial.arms).subspan(first, together), launcher, random, sink);
  }
}

}  // namespace rocksbench
