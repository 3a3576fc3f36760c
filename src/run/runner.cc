#include "run/runner.h"

#include "base/error.h"
#include "base/text.h"
#include "policy/tally.h"
#include "run/failure.h"
#include "run/trial.h"

namespace rocksbench {
namespace {

class Runner {
 public:
  Runner(const Plan& plan, Launcher& launcher, const ResultFolder& folder, Progress& progress)
      : plan_(plan), launcher_(launcher), folder_(folder), progress_(progress) {
    std::map<std::pair<std::string, std::string>, std::vector<Measurement>> earlier;
    for (const Measurement& measurement : folder.earlier().measurements) {
      earlier[{measurement.step, measurement.condition}].push_back(measurement);
      earlier_seconds_ += measurement.wall_seconds;
    }
    for (const Overhead& overhead : folder.earlier().overheads)
      earlier_seconds_ += overhead.wall_seconds;
    for (const CellDetail& detail : folder.earlier().details)
      detailed_.emplace(detail.step, detail.condition, detail.arm);
    for (const Case& subject : plan.cases) {
      tallies_.emplace_back(plan.manifest, subject.Seconds())
          .Resume(earlier[{subject.step, subject.condition}]);
      if (tallies_.back().trials() > 0) launcher.NoteUse(subject);
    }
  }

  RunOutcome Run() {
    while (const std::optional<size_t> next = NextCase(tallies_, plan_, Spent())) {
      RunNextTrial(plan_.cases[*next], tallies_[*next]);
    }
    RunOutcome outcome{.failures = failures_};
    for (const auto& [flag, used] : flag_was_used_) {
      if (!used) outcome.ignored_flags.insert(flag);
    }
    return outcome;
  }

 private:
  double Spent() const { return earlier_seconds_ + watch_.Seconds(); }
  void Show(const std::string& activity) {
    progress_.Show(activity, SecondsLeft(tallies_, plan_, Spent()));
  }

  void RunNextTrial(const Case& subject, Tally& tally) {
    Trial trial{plan_, subject, tally.NextNumber(), tally.NextOrder(random_)};
    std::vector<Measurement> measurements;
    double load_seconds_each = 0;
    const MeasurementSink sink = [&](const Measurement& measurement,
                                     const std::optional<CellDetail>& detail) {
      measurements.push_back(measurement);
      measurements.back().wall_seconds += load_seconds_each;
      Store(measurements.back(), detail);
    };
    launcher_.DropUsed(subject);
    const Stopwatch loading;
    const int64_t loads_before = loads_;
    std::erase_if(trial.arms, [&](size_t arm) {
      Measurement failed = BlankMeasurement(trial, arm);
      failed.error = LoadFor(subject.tasks[arm], trial.Seed());
      if (failed.error) sink(failed, {});
      return failed.error.has_value();
    });
    launcher_.NoteUse(subject);
    // Loads that every trial needs are part of what one more would cost.
    if (!subject.renewed.empty() && !trial.arms.empty()) {
      load_seconds_each = loading.Seconds() / trial.arms.size();
    } else if (loads_ > loads_before) {
      folder_.Append(Overhead{"load", loading.Seconds()});
    }
    const Real width = tally.half_width();
    Show(fmt::format("{}, trial {}{}", subject.Name(), tally.trials() + 1,
                     width ? fmt::format(" (±{:.1f}% so far)", *width * 100) : ""));
    RunTrial(trial, launcher_, random_, sink);
    tally.AddTrial(trial.number, measurements);
  }

  // Returns why the state that the task starts from cannot be had, if so.
  std::optional<std::string> LoadFor(const Task& task, uint64_t seed) {
    if (!task.start || launcher_.Has(*task.start)) return {};
    const State& state = plan_.states[*task.start];
    if (!load_errors_.contains(state.id)) {
      Show(state.imported ? "cloning the database and sampling its keys"
                          : fmt::format("loading with {} on {}", state.maker.invocation.benchmark,
                                        task.release));
      ++loads_;
      if (const auto error = FailureOf([&] { launcher_.Load(*task.start, seed); }))
        load_errors_[state.id] = "its load failed: " + *error;
    }
    return load_errors_.contains(state.id) ? std::optional(load_errors_[state.id]) : std::nullopt;
  }

  void Store(Measurement& measurement, const std::optional<CellDetail>& detail) {
    if (measurement.error) {
      ++failures_;
      progress_.Say(fmt::format("{} failed in {}: {}", measurement.arm, measurement.step,
                                *measurement.error));
    } else {
      NoteUsedFlags(*measurement.result, detail->flags);
      if (detailed_.emplace(detail->step, detail->condition, detail->arm).second)
        folder_.Append(*detail);
    }
    folder_.Append(measurement);
  }

  void NoteUsedFlags(Result& result, const TextMap& given) {
    const auto listed = result.details.extract(std::string(kIgnoredFlags));
    const std::vector<std::string> ignored = Split(listed ? listed.mapped() : "", ',');
    for (const auto& [flag, value] : given)
      flag_was_used_[flag] |= std::ranges::count(ignored, flag) == 0;
  }

  const Plan& plan_;
  Launcher& launcher_;
  const ResultFolder& folder_;
  Progress& progress_;
  std::mt19937_64 random_{std::random_device()()};
  Stopwatch watch_;
  double earlier_seconds_ = 0;
  std::vector<Tally> tallies_;  // One for each case.
  std::set<std::tuple<std::string, std::string, std::string>> detailed_;
  TextMap load_errors_;
  std::map<std::string, bool> flag_was_used_;
  int64_t loads_ = 0;
  int64_t failures_ = 0;
};

}  // namespace

RunOutcome RunTrials(const Plan& plan, Launcher& launcher, const ResultFolder& folder,
                     Progress& progress) {
  return Runner(plan, launcher, folder, progress).Run();
}

}  // namespace rocksbench
