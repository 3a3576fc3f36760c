#include "explain/ladder.h"

#include <algorithm>
#include <cmath>

#include "analysis/compare.h"

namespace rocksbench {

OptionNames Joined(OptionNames first, const OptionNames& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

OptionNames OptionsBesides(const ExplainedCase& subject, const OptionNames& taken) {
  OptionNames rest;
  for (const ReleaseChange& change : subject.changes) {
    if (!std::ranges::contains(taken, change.name)) rest.push_back(change.name);
  }
  return rest;
}

std::vector<Measurement> TrialsOf(const Case& subject, std::span<const Measurement> measurements) {
  std::set<std::string_view> wanted;
  for (const Task& task : subject.tasks) wanted.insert(task.arm.name);
  const std::vector<std::string> steps = subject.MeasuredSteps();
  const auto in_case = [&](const Measurement& measurement) {
    return measurement.condition == subject.condition &&
           std::ranges::contains(steps, measurement.step);
  };
  std::map<std::string_view, std::set<std::string_view>> arms;  // By attempt.
  for (const Measurement& measurement : measurements) {
    if (in_case(measurement)) arms[measurement.attempt].insert(measurement.arm);
  }
  std::vector<Measurement> own;
  std::ranges::copy_if(measurements, std::back_inserter(own), [&](const Measurement& measurement) {
    return in_case(measurement) && arms[measurement.attempt] == wanted;
  });
  return own;
}

Estimate LogRatio(const Case& subject, size_t over, size_t under, const std::string& step,
                  const std::string& metric, std::span<const Measurement> trials) {
  const Metric& judged = FindMetric(metric);
  std::map<std::string_view, std::map<std::string_view, double>> values;  // By attempt, then arm.
  for (const Measurement& measurement : trials) {
    if (const Real value = JudgedValue(measurement, judged); value && measurement.step == step)
      values[measurement.attempt][measurement.arm] = *value;
  }
  std::vector<double> logs;
  for (const auto& [attempt, arms] : values) {
    if (arms.size() < subject.tasks.size()) continue;
    logs.push_back(
        std::log(arms.at(subject.tasks[over].arm.name) / arms.at(subject.tasks[under].arm.name)));
  }
  return EstimateMean(logs);
}

Ladder LadderOfCauses(const ExplainedCase& subject) {
  Ladder ladder(1);
  const auto climb = [&](const OptionNames& options) {
    if (!options.empty()) ladder.push_back(Joined(ladder.back(), options));
  };
  for (const std::string& cause : subject.search.causes) climb({cause});
  climb(subject.search.suspects);
  climb(OptionsBesides(subject, ladder.back()));
  return ladder;
}

std::vector<GapShare> SharesOf(const ExplainedCase& subject, const Case& measured,
                               const Manifest& judging, std::span<const Measurement> measurements) {
  const std::vector<Measurement> trials = TrialsOf(measured, measurements);
  const Ladder ladder = LadderOfCauses(subject);
  const size_t named = subject.search.causes.size() + subject.search.suspects.size();
  std::vector<GapShare> shares;
  for (const std::string& step : subject.steps) {
    const auto add = [&](GapPart part, size_t over, size_t under, OptionNames options) {
      const Estimate logs = LogRatio(measured, over, under, step, judging.metric, trials);
      if (!logs.mean) return;
      GapShare share{step, part, std::move(options), logs.samples, std::exp(*logs.mean)};
      if (logs.half_width) {
        share.ratio_low = std::exp(*logs.mean - *logs.half_width);
        share.ratio_high = std::exp(*logs.mean + *logs.half_width);
      }
      share.steady = std::ranges::none_of(trials, [&](const Measurement& trial) {
        const bool counts = trial.arm == measured.tasks[over].arm.name ||
                            trial.arm == measured.tasks[under].arm.name;
        return counts && trial.result && trial.result->steady && !trial.result->steady->reached;
      });
      share.verdict =
          WordOf(share.steady ? Judge(logs, FindMetric(judging.metric), judging.threshold)
                              : Verdict::kUnresolved);
      shares.push_back(std::move(share));
    };
    add(GapPart::kWhole, 1, 0, {});
    for (size_t rung = 1; rung < ladder.size(); ++rung) {
      add(ladder[rung].size() <= named ? GapPart::kOptions : GapPart::kOtherOptions, rung, rung + 1,
          {ladder[rung].begin() + std::ssize(ladder[rung - 1]), ladder[rung].end()});
    }
    add(GapPart::kCodeOrBuild, ladder.size(), 0, {});
  }
  return shares;
}

}  // namespace rocksbench
