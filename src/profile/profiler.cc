#include "profile/profiler.h"

#include <algorithm>
#include <boost/math/statistics/univariate_statistics.hpp>
#include <future>

#include "base/units.h"
#include "report/flame_graph.h"
#include "results/folder_reader.h"
#include "results/profile_files.h"
#include "run/failure.h"
#include "run/trial.h"

namespace rocksbench {
namespace {

namespace fs = std::filesystem;

// What the trials say of one case.
struct ProfileOrder {
  const Case& subject;
  std::map<size_t, std::vector<double>> cpu_ns_per_op;  // For each arm that has results.
  double cpu_seconds = 0;                               // The most that one measurement took.
  bool missing = false;
};

ProfileOrder OrderFor(const Case& subject, const RunData& run) {
  ProfileOrder order{subject};
  for (size_t arm = 0; arm < run.manifest.arms.size(); ++arm) {
    const auto in_cell = [&](const auto& record) {
      return record.step == subject.step && record.condition == subject.condition &&
             record.arm == run.manifest.arms[arm].name;
    };
    for (const Measurement& measurement : run.measurements) {
      if (!in_cell(measurement) || !measurement.result || !(measurement.result->ops > 0)) continue;
      const ProcessStats process = measurement.result->process.value_or(ProcessStats());
      order.cpu_seconds =
          std::max(order.cpu_seconds, process.user_seconds + process.system_seconds);
      order.cpu_ns_per_op[arm].push_back(measurement.result->cpu_ns_per_op.value_or(0));
    }
    order.missing |=
        order.cpu_ns_per_op.contains(arm) && std::ranges::none_of(run.profiles, in_cell);
  }
  return order;
}

bool OnlyReads(const Task& task) { return task.assessment.only_reads; }

// A short step that only reads runs longer under perf, since sampling faster would disturb it.
Real LongerDuration(const Case& subject) {
  constexpr double kAddedSeconds = 3;  // For all arms together.
  const double seconds = subject.tasks[0].assessment.seconds;
  const auto may_run_longer = [&](const Task& task) {
    const TextMap& flags = task.invocation.flags;
    return OnlyReads(task) && task.assessment.seconds == seconds && flags.contains("duration") &&
           ParseSeconds(flags.at("duration")) == seconds;
  };
  if (!std::ranges::all_of(subject.tasks, may_run_longer)) return {};
  return seconds + std::min(2 * seconds, kAddedSeconds / subject.tasks.size());
}

// One more trial of one case, watched by perf. Its arms take turns as in any other, so that a
// drift in the machine's speed reaches all alike.
class ProfilePass : public TrialWatcher {
 public:
  ProfilePass(const Plan& plan, const ProfileOrder& order, const fs::path& folder,
              const ProfileOptions& options)
      : plan_(plan),
        order_(order),
        folder_(folder),
        options_(options),
        duration_(LongerDuration(order.subject)),
        scratch_(folder / kProfilesFolder / "recording") {
    for (const auto& [arm, costs] : order.cpu_ns_per_op) {
      Part& part = parts_[arm];
      if (OnlyReads(order.subject.tasks[arm]))
        part.trials_cpu_ns_per_op = boost::math::statistics::mean(costs);
      part.data = fs::absolute(scratch_.path()) / std::to_string(arm);
      part.profile = {order.subject.step, order.subject.condition, plan.manifest.arms[arm].name};
    }
  }

  // Returns a message for each arm that failed.
  std::vector<std::string> Run(Launcher& launcher) {
    Record(launcher);
    ForEachAtOnce([&](Part& part) { Fold(part); });
    const auto first = parts_.find(0);
    const Profile* baseline =
        first != parts_.end() && !first->second.error ? &first->second.profile : nullptr;
    ForEachAtOnce([&](Part& part) { Store(part, baseline); });
    std::vector<std::string> failures;
    for (const auto& [arm, part] : parts_) {
      if (!part.error) continue;
      failures.push_back(fmt::format("The profile of {} in {} failed: {}", part.profile.arm,
                                     order_.subject.Name(), *part.error));
    }
    return failures;
  }

  void BeforeTiming(size_t arm, pid_t driver) override {
    Part& part = parts_.at(arm);
    const size_t arms = parts_.size();
    const double stretch = duration_ ? *duration_ / order_.subject.tasks[0].assessment.seconds : 1;
    const int64_t stack_bytes =
        std::ranges::all_of(order_.subject.tasks, OnlyReads) ? kReadStackBytes : kWriteStackBytes;
    const Sampling sampling{SamplePeriodNs(order_.cpu_seconds * stretch, arms, stack_bytes),
                            order_.subject.takes_turns ? arms : 1, stack_bytes};
    part.recording.emplace(options_.access, driver, sampling, part.data);
  }

  void AfterTiming(size_t arm) override {
    Part& part = parts_.at(arm);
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

  void Record(Launcher& launcher) {
    // Settling comes after perf has stopped, but would count in the CPU time that scales samples.
    Trial trial{plan_, order_.subject, 0, {}, {{"settle_after", "0"}}, this};
    if (duration_) trial.more_flags["duration"] = fmt::format("{:f}", *duration_);
    for (auto& entry : parts_) {
      entry.second.Try([&] {
        if (const auto start = order_.subject.tasks[entry.first].start)
          launcher.Load(*start, trial.Seed());
        trial.arms.push_back(entry.first);
      });
    }
    std::mt19937_64 random(std::random_device{}());
    RunTrial(trial, launcher, random, [&](const Measurement& measurement, const auto& /*detail*/) {
      for (auto& [arm, part] : parts_) {
        if (part.profile.arm != measurement.arm) continue;
        part.result = measurement.result;
        part.error = measurement.error;
        part.recording.reset();
      }
    });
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

  const Plan& plan_;
  const ProfileOrder& order_;
  const fs::path& folder_;
  const ProfileOptions& options_;
  Real duration_;
  ScratchFolder scratch_;
  std::map<size_t, Part> parts_;  // By arm.
};

}  // namespace

double SamplePeriodNs(double cpu_seconds, size_t arms, int64_t stack_bytes) {
  constexpr double kBytesForStep = 750 << 20, kMostForArm = 10'000, kShortestPeriodNs = 250'000;
  const double samples = std::min(kMostForArm, kBytesForStep / stack_bytes / arms);
  return std::max(kShortestPeriodNs, cpu_seconds * 1e9 / samples);
}

int64_t RunProfiles(const Plan& plan, Launcher& launcher, const ResultFolder& folder,
                    Progress& progress, const ProfileOptions& options) {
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
    progress.Show("profiling " + order.subject.Name(), seconds_left);
    const Stopwatch watch;
    for (const std::string& failure :
         ProfilePass(plan, order, folder.path(), options).Run(launcher)) {
      progress.Say(failure);
      ++failures;
    }
    folder.Append(Overhead{"profile", watch.Seconds()});
    seconds_left -= order.subject.Seconds();
  }
  return failures;
}

}  // namespace rocksbench
