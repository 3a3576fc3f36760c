#include "report/answer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/wording.h"
#include "base/units.h"
#include "report/arm_labels.h"
#include "report/format.h"

namespace rocksbench {
namespace {

constexpr size_t kMostPlaces = 6;
constexpr Verdict kVerdictOrder[] = {Verdict::kSlower,         Verdict::kFaster,
                                     Verdict::kSlightlySlower, Verdict::kSlightlyFaster,
                                     Verdict::kSame,           Verdict::kUnresolved};

std::string VerdictInWords(Verdict verdict, const Metric& metric) {
  return std::string(verdict == Verdict::kSame ? "the same" : VerdictText(verdict, metric));
}

// Throughput goes without saying.
std::string Judged(const Metric& metric, const std::string& sentence) {
  return metric.IsThroughput() ? sentence : fmt::format("By {}: {}", metric.label, sentence);
}

// Only a sentence's first interval is named.
std::string ChangeOf(const Cell& cell, bool first) {
  if (!cell.ratio_low) return PercentChange(*cell.ratio);
  return fmt::format("{}; {}{} to {}", PercentChange(*cell.ratio), first ? "95% interval " : "",
                     PercentChange(*cell.ratio_low), PercentChange(*cell.ratio_high));
}

// With the letter that stands for it in tables, where it has one.
std::string ArmInWords(const Manifest& plan, size_t arm) {
  const ArmLabels arms = LabelArms(plan.arms);
  const std::string& name = plan.arms[arm].name;
  return arms.lettered ? fmt::format("{} ({})", arms.labels[arm], name) : name;
}

std::string AnswerForArm(const Analysis& analysis, size_t arm) {
  const Metric& metric = FindMetric(analysis.plan.metric);
  const std::string name = ArmInWords(analysis.plan, arm), baseline = ArmInWords(analysis.plan, 0);
  std::vector<const Comparison*> by_size;
  for (const Comparison& comparison : analysis.comparisons) {
    if (comparison.cells[arm].ratio) by_size.push_back(&comparison);
  }
  std::ranges::stable_sort(by_size, std::greater(), [&](const Comparison* comparison) {
    return std::abs(*comparison->cells[arm].log_ratio.mean);
  });
  std::vector<std::string> clauses;
  bool first = true;
  for (const Verdict verdict : kVerdictOrder) {
    std::vector<std::string> places;
    for (const Comparison* comparison : by_size) {
      const Cell& cell = comparison->cells[arm];
      if (cell.verdict != verdict) continue;
      places.push_back(comparison->Name());
      // An unresolved ratio is worth a mention only where there is nothing better.
      const bool sized =
          verdict == Verdict::kUnresolved ? analysis.intervals == 0 : verdict != Verdict::kSame;
      const bool alone = by_size.size() == 1;
      if (cell.withheld) {
        places.back() += " (" + *cell.withheld + ")";
      } else if (sized || alone) {
        places.back() += " (" + ChangeOf(cell, std::exchange(first, false)) + ")";
      }
    }
    if (places.empty()) continue;
    std::string clause = VerdictInWords(verdict, metric);
    if (clauses.empty()) {
      clause += (verdict == Verdict::kSame         ? " as "
                 : verdict == Verdict::kUnresolved ? " against "
                                                   : " than ") +
                baseline;
    }
    clauses.push_back(clause + " in " + ListOf(places, kMostPlaces));
  }
  if (clauses.empty()) {
    return fmt::format("{} could not be compared: no trial has valid {} for it and for {}.", name,
                       metric.label, baseline);
  }
  return Judged(metric, fmt::format("{} is {}.", name, fmt::join(clauses, "; ")));
}

std::string AnswerForManyArms(const Analysis& analysis) {
  const Metric& metric = FindMetric(analysis.plan.metric);
  int64_t total = 0;
  std::map<Verdict, int64_t> counts;
  std::map<Verdict, std::pair<double, std::string>> largest;
  for (const Comparison& comparison : analysis.comparisons) {
    for (const Cell& cell : std::span(comparison.cells).subspan(1)) {
      if (!cell.verdict) continue;
      ++total;
      ++counts[*cell.verdict];
      auto& [size, place] = largest[*cell.verdict];
      if (std::abs(*cell.log_ratio.mean) <= size) continue;
      size = std::abs(*cell.log_ratio.mean);
      place =
          fmt::format("{} in {} ({})", ArmInWords(analysis.plan, &cell - comparison.cells.data()),
                      comparison.Name(), ChangeOf(cell, true));
    }
  }
  if (counts.empty()) return fmt::format("No arm has valid {} to compare.", metric.label);
  std::vector<std::string> tally;
  for (const Verdict verdict : kVerdictOrder) {
    if (!counts.contains(verdict)) continue;
    tally.push_back(fmt::format("{} {} {}", counts[verdict], counts[verdict] == 1 ? "is" : "are",
                                VerdictInWords(verdict, metric)));
  }
  std::string text =
      Judged(metric, fmt::format("Of {} with {}, {}.", CountOf(total, "comparison"),
                                 ArmInWords(analysis.plan, 0), ListOf(tally, kMostPlaces)));
  if (largest.contains(Verdict::kSlower))
    text += " The largest loss: " + largest[Verdict::kSlower].second + ".";
  if (largest.contains(Verdict::kFaster))
    text += " The largest gain: " + largest[Verdict::kFaster].second + ".";
  return text;
}

std::string AnswerForOneArm(const Analysis& analysis) {
  const Metric& metric = FindMetric(analysis.plan.metric);
  std::vector<std::string> values, times;
  for (const Comparison& comparison : analysis.comparisons) {
    const Cell& cell = comparison.cells.front();
    if (cell.value) {
      values.push_back(fmt::format("{}{} in {}",
                                   FormatFigure(InfoOf(metric.figure).unit, cell.value),
                                   metric.IsThroughput() ? " ops/s" : "", comparison.Name()));
    } else if (const Real time = MeanOf(cell, Figure::kThreadNsPerOp); time && cell.verdict) {
      times.push_back(FormatFigure(Unit::kNanoseconds, time) + " in " + comparison.Name());
    }
  }
  // Early releases of db_bench print nothing else.
  if (values.empty() && !times.empty() && metric.IsThroughput())
    return "An operation took " + ListOf(times, kMostPlaces) + ".";
  if (values.empty()) return fmt::format("No step has valid {}.", metric.label);
  return fmt::format("The {} was {}.", metric.label, ListOf(values, kMostPlaces));
}

std::string HowToResolve(const Analysis& analysis) {
  double seconds = 0;
  int64_t unresolved = 0, estimated = 0, withheld = 0;
  std::vector<std::string> places;
  for (const Comparison& comparison : analysis.comparisons) {
    Real longest;  // A trial serves every arm.
    for (const Cell& cell : comparison.cells) {
      unresolved += cell.verdict == Verdict::kUnresolved && !cell.withheld ? 1 : 0;
      withheld += cell.withheld ? 1 : 0;
      estimated += cell.more_seconds ? 1 : 0;
      longest = std::max(longest, cell.more_seconds);
    }
    seconds += longest.value_or(0);
    if (longest) places.push_back(comparison.Name());
  }
  if (unresolved == 0) return "";
  if (analysis.intervals == 0) {
    return "One trial cannot tell a change from noise; `rocksbench run --trials N` can.";
  }
  if (estimated == 0) return "What has no interval needs more trials.";
  return fmt::format(
      "About {} more of trials should give a verdict for {}. Raise --budget or --trials.",
      FormatSeconds(std::ceil(seconds)),
      estimated == unresolved && withheld == 0 ? "what is unresolved" : ListOf(places));
}

// The functions whose cost moved most in the direction of the cell's verdict.
std::vector<std::string> FunctionsBehind(const Analysis& analysis, const Cell& cell) {
  constexpr size_t kMostNamed = 2;
  std::vector<std::string> named;
  for (const ProfileSummary& profile : analysis.profiles) {
    if (std::tie(profile.step, profile.condition, profile.arm) !=
        std::tie(cell.step, cell.condition, cell.arm))
      continue;
    for (const FunctionChange& change : profile.changes) {
      const double ns = change.inclusive_changed
                            ? change.inclusive_ns - change.baseline_inclusive_ns
                            : change.self_ns - change.baseline_self_ns;
      if ((ns > 0) == (cell.verdict == Verdict::kSlower) && named.size() < kMostNamed)
        named.push_back(fmt::format("{} ({:+.0f} ns)", change.function, ns));
    }
  }
  return named;
}

// For the largest change that a profile has something to say of.
std::string ProfiledCause(const Analysis& analysis) {
  const Metric& metric = FindMetric(analysis.plan.metric);
  if (!metric.IsThroughput() && InfoOf(metric.figure).unit != Unit::kNanoseconds) return "";
  double largest = 0;
  std::string text;
  for (const Comparison& comparison : analysis.comparisons) {
    for (size_t arm = 1; arm < comparison.cells.size(); ++arm) {
      const Cell& cell = comparison.cells[arm];
      if (cell.verdict != Verdict::kSlower && cell.verdict != Verdict::kFaster) continue;
      if (cell.profile == nullptr || std::abs(*cell.log_ratio.mean) <= largest) continue;
      const std::vector<std::string> functions = FunctionsBehind(analysis, cell);
      if (functions.empty()) continue;
      largest = std::abs(*cell.log_ratio.mean);
      text = fmt::format(
          "The likely cause in {}: by the profile, each operation of {} spends {} time in {}.",
          comparison.Name(), ArmInWords(analysis.plan, arm),
          cell.verdict == Verdict::kSlower ? "more" : "less", ListOf(functions));
    }
  }
  return text;
}

std::string OtherCauses(const Analysis& analysis) {
  std::vector<std::string> names;
  for (const Difference& difference : analysis.differences) {
    if (difference.kind != "build" || difference.name == "release") continue;
    if (names.empty() || names.back() != difference.name) names.push_back(difference.name);
  }
  if (names.empty()) return "";
  return fmt::format("The builds also differ in {}, which may be the cause.", ListOf(names));
}

// Empty unless caches of different sizes were compared, and a larger one had nothing to gain.
std::string SufficientCache(const Analysis& analysis) {
  constexpr double kAllHit = 0.999;
  std::map<double, bool> holds_all;  // By capacity.
  for (const Comparison& comparison : analysis.comparisons) {
    if (!CacheSizesDiffer(comparison)) continue;
    for (const Cell& cell : comparison.cells) {
      const Real capacity = MeanOf(cell, Figure::kCacheCapacityBytes),
                 hits = MeanOf(cell, Figure::kCacheHitRatio);
      // Blobs may share the cache, and their misses are not counted.
      const Real blob_bytes = MeanOver(cell, kLsm<&LsmStats::blob_size_bytes>);
      // What a writer adds starts cold in a cache of any size.
      if (!hits || blob_bytes > 0 || MeanOf(cell, Figure::kKeysWritten) > 0) continue;
      holds_all.try_emplace(*capacity, true).first->second &= hits >= kAllHit;
    }
  }
  const auto least =
      std::ranges::find_if(holds_all, [](const auto& entry) { return entry.second; });
  if (least == holds_all.end()) return "";
  return fmt::format(
      "A block cache of {} already holds all that was read, so a larger one has no miss to save.",
      FormatBytes(least->first));
}

std::string AnswerForResolution(const Resolution& row) {
  return fmt::format(
      "In {} of {}, this machine measures a ratio to ±{:.1f}%, and detects a change "
      "of {:.1f}% nine times in ten (projected from {}).",
      FormatSeconds(row.seconds), row.step, *row.half_width * 100, *row.detectable * 100,
      CountOf(row.measured_trials, "trial"));
}

}  // namespace

std::vector<std::string> AnswerFor(const Analysis& analysis) {
  constexpr size_t kMostArmsInWords = 4;
  constexpr double kMinute = 60;
  if (analysis.comparisons.empty()) return {"There are no results yet."};
  const size_t arms = analysis.plan.arms.size();
  if (arms == 1) return {AnswerForOneArm(analysis)};
  std::vector<std::string> answer;
  std::string_view step;
  for (const Resolution& row : analysis.resolution) {
    if (!row.half_width || row.seconds < kMinute || row.step == step) continue;
    answer.push_back(AnswerForResolution(row));
    step = row.step;
  }
  if (arms > kMostArmsInWords) {
    answer.push_back(AnswerForManyArms(analysis));
  } else {
    for (size_t arm = 1; arm < arms; ++arm) answer.push_back(AnswerForArm(analysis, arm));
  }
  answer.push_back(ProfiledCause(analysis));
  answer.push_back(SufficientCache(analysis));
  answer.push_back(OtherCauses(analysis));
  answer.push_back(HowToResolve(analysis));
  std::erase(answer, "");
  return answer;
}

}  // namespace rocksbench
