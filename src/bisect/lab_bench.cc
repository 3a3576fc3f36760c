#include "bisect/lab_bench.h"

#include "analysis/profiles.h"
#include "records/conclusion.h"
#include "results/folder_reader.h"

namespace rocksbench {
namespace {

class SingleTrial : public Policy {
 public:
  explicit SingleTrial(TrialRequest request) : request_(std::move(request)) {}

  std::optional<TrialRequest> Next(double /*seconds_spent*/) override {
    return measurements.empty() ? std::optional(request_) : std::nullopt;
  }
  void Add(const TrialRequest& /*trial*/, std::span<const Measurement> given) override {
    measurements.assign(given.begin(), given.end());
  }
  Outlook Look(double /*seconds_spent*/) const override {
    return {.standing = fmt::format("trial {}", request_.number + 1)};
  }

  std::vector<Measurement> measurements;

 private:
  TrialRequest request_;
};

Bisection StoredSearch(const RunData& run) {
  const Bisection* found =
      run.conclusion ? std::get_if<Bisection>(&run.conclusion->found) : nullptr;
  return found != nullptr ? *found : Bisection();
}

}  // namespace

LabBench::LabBench(Parts parts, std::string step)
    : parts_(std::move(parts)),
      step_(std::move(step)),
      earlier_(StoredSearch(parts_.folder.earlier())),
      replaying_(!earlier_.probes.empty()) {}

CommitBuild LabBench::Build(size_t position) {
  const Commit& commit = parts_.line.commits[position];
  const auto known = std::ranges::find(earlier_.probes, commit.hash, &ProbedCommit::commit);
  if (known != earlier_.probes.end() && known->failure) return {.failure = known->failure};
  const auto say = [&](const std::string& line) { parts_.observer.Say(line); };
  if (!parts_.store.Has(commit.hash)) {
    replaying_ = false;
    parts_.observer.Working("building " + ShortHash(commit.hash), {});
  }
  const auto pass_over = [&](const Error& error) {
    say(fmt::format("Passing over {}: {}", ShortHash(commit.hash), error.what()));
    return CommitBuild{.failure = error.what()};
  };
  Release release;
  try {
    release = parts_.store.Get(commit, say);
  } catch (const BuildStore::Unbuildable& error) {
    return pass_over(error);
  }
  parts_.catalog.Offer(release);
  try {
    parts_.planner({release.name});
  } catch (const InputError& refusal) {
    return pass_over(refusal);  // As when it lacks an option that the step sets.
  }
  return {parts_.catalog.BuildId(release.name)};
}

Plan LabBench::PlanStage(const std::string& stage, const std::vector<std::string>& releases) const {
  Plan plan = parts_.planner(releases);
  plan.cases.at(0).condition = stage;
  return plan;
}

LabBench::StageRun& LabBench::Open(const std::string& stage, std::span<const size_t> positions) {
  const auto [entry, is_new] = stages_.try_emplace(stage);
  StageRun& run = entry->second;
  if (!is_new) return run;
  std::vector<std::string> releases;
  for (const size_t position : positions)
    releases.push_back(ShortHash(parts_.line.commits[position].hash));
  run.plan = PlanStage(stage, releases);
  run.history.emplace(run.plan.cases[0], FindMetric(run.plan.manifest.metric));

  std::map<std::pair<int64_t, std::string>, std::vector<Measurement>> attempts;
  for (const Measurement& measurement : parts_.folder.earlier().measurements) {
    if (measurement.condition != stage) continue;
    attempts[{measurement.trial, measurement.attempt}].push_back(measurement);
    run.next_number = std::max(run.next_number, measurement.trial + 1);
  }
  for (auto& [attempt, measurements] : attempts) {
    if (!std::ranges::contains(Read(run.plan, measurements).values, Real()))
      run.stored.push_back(std::move(measurements));
  }
  return run;
}

CommitTrial LabBench::Read(const Plan& plan, std::span<const Measurement> measurements) const {
  const Metric& metric = FindMetric(plan.manifest.metric);
  CommitTrial trial;
  for (const Task& task : plan.cases[0].tasks) {
    Real& value = trial.values.emplace_back();
    for (const Measurement& measurement : measurements) {
      if (measurement.arm != task.arm.name) continue;
      trial.seconds += measurement.wall_seconds;
      if (measurement.step != step_) continue;
      value = JudgedValue(measurement, metric);
      if (value || !trial.error.empty()) continue;
      trial.error =
          measurement.error.value_or(fmt::format("{} gave no valid {}", step_, metric.label));
    }
  }
  return trial;
}

CommitTrial LabBench::Try(const std::string& stage, std::span<const size_t> positions) {
  StageRun& run = Open(stage, positions);
  if (!run.stored.empty()) {
    CommitTrial trial = Read(run.plan, run.stored.front());
    run.stored.pop_front();
    return trial;
  }
  replaying_ = false;
  SingleTrial policy({&run.plan.cases[0], run.next_number++, run.history->NextOrder(random_)});
  parts_.lab.Run(run.plan, policy, parts_.folder);
  return Read(run.plan, policy.measurements);
}

void LabBench::Record(const Bisection& found) {
  if (replaying_ && !found.finished) return;
  Bisection counted = found;
  counted.builds = earlier_.builds + parts_.store.commands_run();
  parts_.folder.Store({std::move(counted)});
}

int64_t LabBench::Profile(Culprit& culprit, const ProfileOptions& options) {
  const std::string stage = ConfirmingStage(culprit.commit);
  const std::string parent = ShortHash(culprit.against), own = ShortHash(culprit.commit);
  const int64_t failures = RunProfiles(profiled_.emplace_back(PlanStage(stage, {parent, own})),
                                       parts_.lab, parts_.folder, parts_.observer, options);
  const RunData run = ReadResultFolder(parts_.folder.path());
  const auto profile_of = [&](const std::string& arm) {
    return std::ranges::find_if(run.profiles, [&](const auto& profile) {
      return profile.step == step_ && profile.condition == stage && profile.arm == arm &&
             !profile.stacks.empty();
    });
  };
  const auto before = profile_of(parent), after = profile_of(own);
  if (before == run.profiles.end() || after == run.profiles.end()) return failures;
  culprit.functions.emplace();
  for (const FunctionChange& change : ChangedFunctions(*before, *after)) {
    culprit.functions->push_back(
        {change.function, change.self_changed ? change.self_ns - change.baseline_self_ns : Real(),
         change.inclusive_changed ? change.inclusive_ns - change.baseline_inclusive_ns : Real()});
  }
  return failures;
}

}  // namespace rocksbench
