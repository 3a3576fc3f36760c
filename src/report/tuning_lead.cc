#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/wording.h"
#include "base/units.h"
#include "report/format.h"
#include "report/lead.h"

namespace rocksbench {
namespace {

std::string TunedRatioText(const Recommendation& found) {
  return FormatRatio(found.ratio) + (found.ratio_low && found.ratio_high
                                         ? fmt::format(" ({} to {})", FormatRatio(*found.ratio_low),
                                                       FormatRatio(*found.ratio_high))
                                         : "");
}

std::string TunedGainText(const Tuning& tuning, const Analysis& analysis) {
  if (!tuning.confirmation) return "";
  const size_t steps = analysis.comparisons.size();
  return fmt::format("{} times the baseline's {}{} in {}", TunedRatioText(*tuning.confirmation),
                     FindMetric(analysis.plan.metric).label,
                     steps > 1 ? ", as the geometric mean of the steps," : "",
                     CountOf(tuning.confirming_trials, "fresh trial"));
}

const Cell* FinalistIn(const Comparison& comparison, const Tuning& tuning) {
  const auto cell = std::ranges::find(comparison.cells, tuning.arm, &Cell::arm);
  return cell != comparison.cells.end() && cell != comparison.cells.begin() ? &*cell : nullptr;
}

// Calls visit(comparison, finalist's cell, metric, log ratio) for each that the confirmation has.
void ForEachTunedFigure(const Tuning& tuning, const Analysis& analysis, const auto& visit) {
  for (const Comparison& comparison : analysis.comparisons) {
    const Cell* cell = FinalistIn(comparison, tuning);
    if (cell == nullptr) continue;
    for (const std::string& name : MetricNames()) {
      const Metric& metric = FindMetric(name);
      std::vector<double> logs;
      for (const auto& [host, some] : LogRatiosByHost(comparison.cells[0], *cell, metric))
        logs.insert(logs.end(), some.begin(), some.end());
      if (!logs.empty()) visit(comparison, *cell, metric, EstimateMean(logs));
    }
  }
}

std::string WhatGotWorse(const Tuning& tuning, const Analysis& analysis) {
  std::vector<std::string> worse;
  ForEachTunedFigure(
      tuning, analysis,
      [&](const Comparison& comparison, const Cell&, const Metric& metric, const Estimate& ratio) {
        if (Judge(ratio, metric, analysis.plan.threshold) != Verdict::kSlower) return;
        worse.push_back(
            fmt::format("{} ({}{})", metric.label, PercentChange(std::exp(*ratio.mean)),
                        analysis.comparisons.size() > 1 ? " in " + comparison.Name() : ""));
      });
  return worse.empty() ? "No figure got surely worse."
                       : "What got worse: " + ListOf(worse, 8) + ".";
}

std::vector<std::string> HowToDeploy(const Tuning& tuning) {
  std::vector<std::string> paragraphs = {fmt::format(
      "{} in the result folder has the new options.{}", kTunedOptionsFile,
      tuning.code.empty() ? "" : " It cannot hold all of them, so also paste the code below.")};
  std::vector<std::string> rewritten;
  for (const TunedOption& change : tuning.changes) {
    if (change.rewrites) rewritten.push_back(change.flag);
  }
  paragraphs[0] += rewritten.empty()
                       ? " No change needs the data rewritten."
                       : fmt::format(
                             " Existing files follow {} only once they are rewritten, as by a full "
                             "compaction.",
                             ListOf(rewritten, 8));
  return paragraphs;
}

std::string BrokenLimits(const Tuning& tuning) {
  std::vector<std::string> broken;
  for (const CheckedLimit& limit : tuning.limits) {
    if (!limit.holds)
      broken.push_back(fmt::format("'{}' ({} in {})", limit.limit, limit.value, limit.step));
  }
  return ListOf(broken);
}

std::vector<std::string> TuningAnswer(const Tuning& tuning, const Analysis& analysis) {
  const std::string gain = TunedGainText(tuning, analysis), broken = BrokenLimits(tuning);
  const std::string tried = CountOf(std::ssize(tuning.candidates), "candidate");
  std::vector<std::string> answer;
  switch (tuning.outcome) {
    case TuningOutcome::kRecommended:
      answer = HowToDeploy(tuning);
      answer.insert(answer.begin(),
                    {fmt::format("Change {}. That gave {}, on the machine and the data described "
                                 "above.",
                                 CountOf(std::ssize(tuning.changes), "option"), gain),
                     WhatGotWorse(tuning, analysis)});
      break;
    case TuningOutcome::kNothingBetter:
      answer = {fmt::format(
          "Keep what you have. Among {}, no change was better and within the limits.", tried)};
      if (!broken.empty())
        answer.push_back(fmt::format("The baseline itself does not meet {}.", broken));
      break;
    case TuningOutcome::kNotSurelyBetter:
      answer = {fmt::format(
          "Keep what you have. The best of {}, {}, gave {}, which is not surely better by {:g}%.",
          tried, tuning.arm, gain, analysis.plan.threshold * 100)};
      break;
    case TuningOutcome::kBreaksLimit:
      answer = {fmt::format("Keep what you have. The best of {}, {}, gave {}, but did not meet {}.",
                            tried, tuning.arm, gain, broken)};
      break;
    case TuningOutcome::kFailed:
      return {"There is no recommendation. " + tuning.reason};
    case TuningOutcome::kUnconfirmed:
      answer = {tuning.changes.empty()
                    ? fmt::format("Keep what you have for now: none of {} is better so far.", tried)
                    : fmt::format("Keep what you have for now. The best of {} so far is {}, but "
                                  "fresh trials have not confirmed it.",
                                  tried, tuning.arm)};
  }
  if (!tuning.finished)
    answer.emplace_back("The run has not finished. Repeat its command with --resume to go on.");
  return answer;
}

Table TunedChangesTable(const Tuning& tuning) {
  const bool recommended = tuning.outcome == TuningOutcome::kRecommended;
  Table table{recommended ? "Changes" : "Changes of the best candidate, which are not recommended",
              {{"option", false},
               {"old", false},
               {"new", false},
               {"share of the gain"},
               {"needs a rewrite", false}}};
  std::vector<TunedOption> changes = tuning.changes;
  std::ranges::stable_sort(changes, std::greater(), &TunedOption::share);
  for (const TunedOption& change : changes) {
    table.rows.push_back({"",
                          {{change.option},
                           {SettingText(change.option, change.old_value)},
                           {SettingText(change.option, change.new_value)},
                           FigureEntry(Unit::kShare, change.share),
                           {change.rewrites ? "yes" : ""}}});
  }
  table.footnotes = {fmt::format(
      "Shares are the search's estimates. Memtables, caches, indexes and filters may take {} "
      "together; the block cache takes up what the others leave.",
      FormatBytes(tuning.memory_bytes))};
  return table;
}

Table TunedCodeTable(const Tuning& tuning) {
  Table table{"Code to paste", {{"language", false}, {"line", false}}};
  if (tuning.outcome != TuningOutcome::kRecommended) return table;
  for (const std::string& line : tuning.code) table.rows.push_back({"", {{"C++"}, {line}}});
  return table;
}

Table TunedLimitsTable(const Tuning& tuning) {
  Table table{"Limits", {{"limit", false}, {"step", false}, {"measured"}, {"met", false}}};
  for (const CheckedLimit& limit : tuning.limits) {
    const Entry met = limit.value.empty() ? Entry{"does not apply"}
                      : limit.holds       ? Entry{"yes"}
                                          : Entry{"no", Tone::kBad};
    table.rows.push_back({"", {{limit.limit}, {limit.step}, {limit.value}, met}});
  }
  if (tuning.outcome == TuningOutcome::kNothingBetter) table.brief_rows = 0;
  return table;
}

Section ConfirmationSection(const Tuning& tuning, const Analysis& analysis) {
  Section section{
      "Confirmation",
      "The best candidate over the baseline, in trials that had no part in choosing it. "
      "Bars are 95% intervals."};
  Table table{
      "Confirmation",
      {{"figure", false}, {"baseline"}, {"tuned"}, {"ratio (95% interval)"}, {"verdict", false}}};
  if (analysis.comparisons.size() > 2) table.brief_rows = 0;
  ForEachTunedFigure(
      tuning, analysis,
      [&](const Comparison& comparison, const Cell& cell, const Metric& metric,
          const Estimate& ratio) {
        Recommendation found{.ratio = std::exp(*ratio.mean)};
        if (ratio.half_width) {
          found.ratio_low = found.ratio / std::exp(*ratio.half_width);
          found.ratio_high = found.ratio * std::exp(*ratio.half_width);
        }
        const Verdict verdict = Judge(ratio, metric, analysis.plan.threshold);
        const Unit unit = InfoOf(metric.figure).unit;
        const Tone tone = verdict == Verdict::kFaster   ? Tone::kGood
                          : verdict == Verdict::kSlower ? Tone::kBad
                                                        : Tone::kPlain;
        table.rows.push_back({comparison.Name(),
                              {{std::string(metric.label)},
                               FigureEntry(unit, MeanOf(comparison.cells[0], metric.figure)),
                               FigureEntry(unit, MeanOf(cell, metric.figure)),
                               {TunedRatioText(found), Tone::kPlain, found.ratio},
                               {std::string(VerdictText(verdict, metric)), tone}}});
        if (section.charts.empty() || section.charts.back().title != comparison.Name()) {
          section.charts.push_back({.kind = "ratios",
                                    .title = comparison.Name(),
                                    .y_label = "tuned over baseline",
                                    .unit = "factor",
                                    .threshold = analysis.plan.threshold,
                                    .series = {{"tuned", 1}}});
        }
        Chart& chart = section.charts.back();
        chart.series[0].points.push_back({static_cast<double>(chart.categories.size()), found.ratio,
                                          found.ratio_low, found.ratio_high});
        chart.categories.emplace_back(metric.label);
      });
  section.tables = {table, TunedLimitsTable(tuning)};
  return section;
}

Section SearchSection(const Tuning& tuning, const Analysis& analysis) {
  Section section{"The search",
                  "What the search thought of its best so far, which flatters it, and what fresh "
                  "trials then measured. The folder search/ has the search's own trials."};
  Series believed{"the search's estimate", 0}, confirmed{"confirmed", 1};
  for (const BestSoFar& best : tuning.progress)
    believed.points.push_back({best.seconds, best.estimate});
  if (!believed.points.empty()) {
    Chart& chart = section.charts.emplace_back(Chart{
        .kind = "lines",
        .title = "Best so far",
        .x_label = "seconds",
        .y_label = fmt::format("{} over the baseline's", FindMetric(analysis.plan.metric).label),
        .unit = "factor",
        .series = {believed},
        .wide = true});
    if (tuning.confirmation) {
      confirmed.points.push_back({analysis.seconds.total, tuning.confirmation->ratio});
      chart.series.push_back(confirmed);
    }
  }
  Table candidates{
      "Candidates", {{"changes", false}, {"trials"}, {"estimate"}, {"remark", false}}, {}, {}, 0};
  for (const TriedCandidate& tried : tuning.candidates) {
    candidates.rows.push_back(
        {"",
         {{tried.name},
          {tried.trials > 0 ? std::to_string(tried.trials) : "screened"},
          FigureEntry(Unit::kFactor, tried.remark.starts_with("dropped") ? Real() : tried.estimate),
          {tried.remark}}});
  }
  Table space{"Search space", {{"flag", false}, {"state", false}}, {}, {}, 0};
  for (const std::string& flag : tuning.searched)
    space.rows.push_back({"", {{flag}, {"searched"}}});
  for (const std::string& flag : tuning.left_out)
    space.rows.push_back({"", {{flag}, {"left out"}}});
  section.tables = {candidates, space};
  return section;
}

}  // namespace

Lead LeadOf(const Tuning& tuning, const Analysis& analysis) {
  return {"Tuning for " + ListOf(analysis.plan.steps),
          TuningAnswer(tuning, analysis),
          {{.title = "Changes", .tables = {TunedChangesTable(tuning), TunedCodeTable(tuning)}},
           ConfirmationSection(tuning, analysis),
           SearchSection(tuning, analysis)},
          /*with_comparisons=*/false};
}

void AddToReport(const Tuning& tuning, Json& report) {
  report["recommendation"] =
      tuning.outcome == TuningOutcome::kRecommended ? tuning.confirmation : std::nullopt;
  report["tuning"] = tuning;
}

}  // namespace rocksbench
