#include "profile/profiler.h"

#include <algorithm>
#include <boost/math/statistics/univariate_statistics.hpp>
#include <future>

#include "os/failure.h"
#include "report/flame_graph.h"
#include "results/folder_reader.h"
#include "results/profile_files.h"

namespace rocksbench {
namespace {

namespace fs = std::filesystem;

// A task, and one of the steps that its process runs.
using Place = std::pair<size_t, std::string>;

// What the trials say of one case.
struct ProfileOrder {
  const Case& subject;
  std::map<Place, std::vector<double>> cpu_ns_per_op;  // Wherever there are results.
  double cpu_seconds = 0;                              // The most that one measurement took.
  bool missing = false;
};

void AddPlace(ProfileOrder& order, const Place& place, const RunData& run) {
  const auto in_cell = [&](const auto& record) {
    return record.step == place.second && record.condition == order.subject.condition &&
           record.arm == order.subject.tasks[place.first].arm.name;
  };
  for (const Measurement& measurement : run.measurements) {
    if (!in_cell(measurement) || !measurement.result || !(measurement.result->ops > 0)) continue;
    const Result& result = *measurement.result;
    const ProcessStats process = result.process.value_or(ProcessStats());
    // Time that was skipped took no CPU.
    const double run_share =
        result.steady ? 1 - result.steady->skipped_seconds / *result.seconds : 1;
    order.cpu_seconds =
        std::max(order.cpu_seconds, run_share * (process.user_seconds + process.system_seconds));
    order.cpu_ns_per_op[place].push_back(result.cpu_ns_per_op.value_or(0));
  }
  order.missing |=
      order.cpu_ns_per_op.contains(place) && std::ranges::none_of(run.profiles, in_cell);
}

ProfileOrder OrderFor(const Case& subject, const RunData& run) {
  ProfileOrder order{subject};
  for (size_t task = 0; task < subject.tasks.size(); ++task) {
    for (const std::string& step : subject.MeasuredSteps()) AddPlace(order, {task, step}, run);
  }
  return order;
}

bool OnlyReads(const Task& task) { return task.assessment.only_reads; }

// A short step that only reads runs longer under perf, since sampling faster would disturb it.
double StretchOf(const Case& subject) {
  constexpr double kAddedSeconds = 3;  // For all arms together.
  if (!std::ranges::all_of(subject.tasks,
                           [](const Task& task) { return task.assessment.stretches; }))
    return 1;
  return 1 +
         std::min(2.0, kAddedSeconds / subject.tasks.size() / subject.tasks[0].assessment.seconds);
}

// One more trial of one case, watched by perf. Its arms take turns as in any other, so that a
// drift in the machine's speed reaches all alike.
class ProfilePass : public TrialWatcher {
 public:
  ProfilePass(const ProfileOrder& order, const fs::path& folder, const ProfileOptions& options)
      : order_(order),
        folder_(folder),
        options_(options),
        scratch_(folder / kProfilesFolder / "recording") {
    for (const auto& [place, costs] : order.cpu_ns_per_op) {
      const Task& task = order.subject.tasks[place.first];
      Part& part = parts_[place];
      if (OnlyReads(task)) part.trials_cpu_ns_per_op = boost::math::statistics::mean(costs);
      part.data = fs::absolute(scratch_.path()) / std::to_string(parts_.size());
      part.profile = {place.second, order.subject.condition, task.arm.name};
    }
  }

  // Returns a message for each arm that failed.
  std::vector<std::string> Run(Lab& lab) {
    Record(lab);
    ForEachAtOnce([&](Part& part) { Fold(part); });
    std::map<std::string, const Profile*> baselines;  // By step.
    for (const auto& [place, part] : parts_) {
      if (place.first == 0 && !part.error) baselines[place.second] = &part.profile;
    }
    ForEachAtOnce([&](Part& part) {
      const auto baseline = baselines.find(part.profile.step);
      Store(part, baseline != baselines.end() ? baseline->second : nullptr);
    });
    std::vector<std::string> failures;
    for (const auto& [arm, part] : parts_) {
      if (!part.error) continue;
      failures.push_back(fmt::format("The profile of {} in {} failed: {}", part.profile.arm,
                                     order_.subject.Name(), *part.error));
    }
    return failures;
  }

  double Stretch() const override { return StretchOf(order_.subject); }

  void BeforeTiming(size_t task, const std::string& step, pid_t driver) override {
    if (!parts_.contains({task, step})) return;
    Part& part = parts_.at({task, step});
    const size_t arms = order_.subject.tasks.size();
    const int64_t stack_bytes =
        std::ranges::all_of(order_.subject.tasks, OnlyReads) ? kReadStackBytes : kWriteStackBytes;
    const Sampling sampling{
        SamplePeriodNs(order_.cpu_seconds * Stretch(), parts_.size(), stack_bytes),
        order_.subject.schedule == Schedule::kTurns ? arms : 1, stack_bytes};
    part.recording.emplace(options_.access, driver, sampling, part.data);
  }

  void AfterTiming(size_t task, const std::string& step) override {
    if (!parts_.contains({task, step})) return;
    Part& part = parts_.at({task, step});
    part.totals = part.recording->Stop();
  }

 private:
  struct Part {
    Profile profile;
    Real trials_cpu_ns_per_op;
    fs::path data;
    std::optional<PerfRecording> recording;
    CounterTotals totals;
    std::optional<Result> result;
    std::optional<std::string> error;

    void Try(const std::function<void()>& work) {
      if (!error) error = FailureOf(work);
    }
  };

  template <class Action>
  void ForEachAtOnce(Action action) {
    std::vector<std::future<void>> jobs;
    for (auto& entry : parts_) {
      Part& part = entry.second;
      jobs.push_back(std::async(std::launch::async, [&] { part.Try([&] { action(part); }); }));
    }
    for (std::future<void>& job : jobs) job.get();
  }

  void Record(Lab& lab) {
    TrialRequest trial{&order_.subject};
    for (const auto& [place, part] : parts_) {
      if (!std::ranges::contains(trial.tasks, place.first)) trial.tasks.push_back(place.first);
    }
    for (const Measurement& measurement : lab.Watch(trial, *this)) {
      for (auto& [place, part] : parts_) {
        if (part.profile.arm != measurement.arm || part.profile.step != measurement.step) continue;
        part.result = measurement.result;
        part.error = measurement.error;
        part.recording.reset();
      }
    }
  }

  void Fold(Part& part) const {
    FoldedSamples folded = ReadPerfData(part.data);
    Profile& profile = part.profile;
    profile.ops = part.result->ops.value_or(0);
    profile.event = options_.access.event();
    // A step of a few microseconds has an empty profile.
    if (folded.samples == 0 || profile.ops == 0) return;
    // The kernel's account holds whatever the event, and also where perf has lost samples.
    const ProcessStats process = part.result->process.value_or(ProcessStats());
    const double seconds =
        process.user_seconds + (options_.access.kernel ? process.system_seconds : 0);
    profile.sample_ns = seconds * 1e9 / folded.samples;
    // Reads do the same work in every pass, so their total is taken from the trials, which bear
    // neither perf's own cost nor the luck of a single pass.
    if (part.trials_cpu_ns_per_op > 0 && part.result->cpu_ns_per_op > 0)
      profile.sample_ns *= *part.trials_cpu_ns_per_op / *part.result->cpu_ns_per_op;
    profile.rooted_share = static_cast<double>(folded.rooted) / folded.samples;
    if (part.totals.cycles) profile.cycles_per_op = *part.totals.cycles / profile.ops;
    if (part.totals.instructions)
      profile.instructions_per_op = *part.totals.instructions / profile.ops;
    profile.stripped_libraries = std::move(folded.stripped_libraries);
    profile.stacks = std::move(folded.stacks);
  }

  void Store(Part& part, const Profile* baseline) const {
    Profile& profile = part.profile;
    if (profile.sample_ns > 0) {
      profile.flame_svg = FlameGraphFile(profile);
      if (baseline != nullptr && baseline != &profile)
        profile.differential_svg = FlameGraphFile(profile, baseline);
    }
    const fs::path kept = ProfileStem(folder_, profile).concat(".perf.data");
    fs::remove(kept);
    if (options_.keep_data) fs::rename(part.data, kept);
    WriteProfile(folder_, profile);
  }

  const ProfileOrder& order_;
  const fs::path& folder_;
  const ProfileOptions& options_;
  ScratchFolder scratch_;
  std::map<Place, Part> parts_;
};

}  // namespace

double SamplePeriodNs(double cpu_seconds, size_t arms, int64_t stack_bytes) {
  constexpr double kBytesForStep = 750 << 20, kMostForArm = 10'000, kShortestPeriodNs = 250'000;
  const double samples = std::min(kMostForArm, kBytesForStep / stack_bytes / arms);
  return std::max(kShortestPeriodNs, cpu_seconds * 1e9 / samples);
}

int64_t RunProfiles(const Plan& plan, Lab& lab, const ResultFolder& folder, LabObserver& observer,
                    const ProfileOptions& options) {
  const RunData run = ReadResultFolder(folder.path());
  std::vector<ProfileOrder> orders;
  double seconds_left = 0;
  for (const Case& subject : plan.cases) {
    const ProfileOrder order = OrderFor(subject, run);
    if (!order.missing) continue;
    orders.push_back(order);
    seconds_left += subject.Seconds();
  }
  int64_t failures = 0;
  for (const ProfileOrder& order : orders) {
    observer.Working("profiling " + order.subject.Name(), {seconds_left});
    const Stopwatch watch;
    for (const std::string& failure : ProfilePass(order, folder.path(), options).Run(lab)) {
      observer.Say(failure);
      ++failures;
    }
    folder.Append(Overhead{"profile", watch.Seconds()});
    seconds_left -= order.subject.Seconds();
  }
  return failures;
}

}  // namespace rocksbench
