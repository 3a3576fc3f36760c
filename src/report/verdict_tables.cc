#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/wording.h"
#include "base/units.h"
#include "report/format.h"
#include "report/tables.h"

namespace rocksbench {
namespace {

Tone ToneOf(const Cell& cell) {
  return cell.verdict == Verdict::kFaster   ? Tone::kGood
         : cell.verdict == Verdict::kSlower ? Tone::kBad
                                            : Tone::kPlain;
}

// A wide interval is lopsided, so it is given by its ends.
std::string IntervalText(const Cell& cell) {
  constexpr double kNarrow = 0.0995, kBoundless = 100;
  if (!cell.ratio_low) return "";
  const double half_width = *cell.ratio_high / *cell.ratio - 1;
  if (half_width < kNarrow) return fmt::format("±{:.1f}%", half_width * 100);
  if (half_width > kBoundless) return "very wide";
  return fmt::format("{:.2f}-{:.2f}", *cell.ratio_low, *cell.ratio_high);
}

std::string WhyNoVerdict(const Cell& cell) {
  if (cell.trials == 0) return cell.failed_trials > 0 ? "failed" : "";
  return cell.trials == cell.invalid_trials ? "invalid" : "";
}

// "11 trials in turns"
std::string HowItRan(const Comparison& comparison) {
  std::set<int64_t> trials;
  std::set<std::string> ways;
  for (const Cell& cell : comparison.cells) {
    if (cell.trials > 0) trials.insert(cell.trials);
    for (const Measurement* measurement : cell.measurements) {
      if (!measurement->schedule) continue;
      const std::string& reason = measurement->schedule_reason;
      ways.insert(measurement->schedule == Schedule::kTurns ? "in turns"
                  : !reason.empty()                         ? "run whole: " + reason
                                                            : "run whole");
    }
  }
  if (trials.empty() || ways.empty()) return "";
  return fmt::format("{}{} {}", trials.size() > 1 ? fmt::format("{} to ", *trials.begin()) : "",
                     CountOf(*trials.rbegin(), "trial"), fmt::join(ways, ", or "));
}

// One footnote for all the arms that differ in the same ways.
std::vector<std::string> AlsoDiffersNotes(const RunView& view, std::set<std::string>& marked_arms) {
  constexpr size_t kMostNotes = 4;
  std::map<std::string, std::vector<std::string>> labels_by_way;
  for (const Comparison& comparison : view.analysis.comparisons) {
    for (size_t arm = 1; arm < comparison.cells.size(); ++arm) {
      const Cell& cell = comparison.cells[arm];
      if (marked_arms.contains(cell.arm)) continue;
      const std::vector<std::string> ways = AlsoDiffers(comparison.cells.front(), cell);
      if (ways.empty()) continue;
      marked_arms.insert(cell.arm);
      labels_by_way[ListOf(ways)].push_back(view.arms.labels[arm]);
    }
  }
  if (labels_by_way.size() > kMostNotes) {
    return {"* Its build or its options also differ from the baseline's: see \"What differs\"."};
  }
  std::vector<std::string> notes;
  notes.reserve(labels_by_way.size());
  for (const auto& [ways, labels] : labels_by_way) {
    notes.push_back(fmt::format("* {} also differ{} from the baseline in {}.", ListOf(labels),
                                labels.size() == 1 ? "s" : "", ways));
  }
  return notes;
}

}  // namespace

Table LegendTable(const RunView& view) {
  Table table{"Arms", {{"arm", false}, {"name", false}}};
  for (size_t arm = 0; view.arms.lettered && arm < view.arms.labels.size(); ++arm) {
    table.rows.push_back({"", {{view.arms.labels[arm]}, {view.analysis.plan.arms[arm].name}}});
  }
  table.is_legend = true;
  table.brief_rows = table.rows.size();
  return table;
}

Table ResultsTable(const RunView& view) {
  const Metric& metric = FindMetric(view.analysis.plan.metric);
  const bool one_arm = view.arms.labels.size() == 1;
  // The judged figure stands beside its ratio.
  std::vector<Figure> others = {Figure::kOpsPerSec,  Figure::kP50Ns, Figure::kP99Ns,
                                Figure::kCpuNsPerOp, Figure::kWAmp,  Figure::kStallRatio};
  if (metric.operation.empty()) std::erase(others, metric.figure);
  // Early releases of db_bench print nothing else.
  const auto lacks_throughput = [](const Comparison& comparison) {
    return std::ranges::any_of(comparison.cells, [](const Cell& cell) {
      return MeanOf(cell, Figure::kThreadNsPerOp) && !MeanOf(cell, Figure::kOpsPerSec);
    });
  };
  if (std::ranges::any_of(view.analysis.comparisons, lacks_throughput)) {
    others.push_back(Figure::kThreadNsPerOp);
  }
  const FigureInfo& judged = InfoOf(metric.figure);
  std::vector<Column> columns = {{std::string(metric.Heading())},
                                 {one_arm ? "trials" : "ratio"},
                                 {"95% CI"},
                                 {"verdict", false}};
  for (const Figure figure : others) {
    columns.push_back({std::string(InfoOf(figure).heading)});
  }
  std::set<std::string> marked_arms;
  const std::vector<std::string> footnotes = AlsoDiffersNotes(view, marked_arms);
  std::map<std::string, std::string> headings;

  Table table = CellTable(view, "Results", columns, [&](const Comparison& all, const Cell& cell) {
    if (cell.measurements.empty()) return std::vector<Entry>();
    std::vector<Entry> row(4);
    row[0] = FigureEntry(judged.unit,
                         MeanOver(cell, [&](const Result& result) { return metric.Read(result); }));
    row[3].text = WhyNoVerdict(cell);
    if (one_arm) {
      row[1].text = std::to_string(cell.trials);
      if (const Real share = Divide(cell.value_half_width, cell.value)) {
        row[2].text = fmt::format("±{:.1f}%", *share * 100);
      }
    } else if (cell.verdict) {
      if (cell.ratio && cell.verdict != Verdict::kBaseline)
        row[1] = {.text = FormatRatio(*cell.ratio), .number = cell.ratio};
      row[2].text = IntervalText(cell);
      row[3] = {fmt::format("{}{}", VerdictText(*cell.verdict, metric),
                            marked_arms.contains(cell.arm) ? "*" : ""),
                ToneOf(cell)};
    }
    for (const Figure figure : others) {
      // A write amplification of 0 says only that the memtable never filled.
      const Real mean = MeanOf(cell, figure);
      row.push_back(FigureEntry(InfoOf(figure).unit, mean > 0 ? mean : Real()));
    }
    if (!headings.contains(all.Name())) headings[all.Name()] = HowItRan(all);
    return row;
  });
  for (Row& row : table.rows) {
    if (const std::string& how = headings[row.group]; !how.empty()) row.group += " (" + how + ")";
  }
  table.footnotes = footnotes;
  if (!one_arm && !metric.IsThroughput()) {
    table.footnotes.push_back(fmt::format("The verdicts judge {}: {} is better.", metric.label,
                                          metric.higher_is_better ? "higher" : "lower"));
  }
  table.brief_rows = table.rows.size();
  return table;
}

Table RelativeTable(const RunView& view, bool with_schedules) {
  const Manifest& plan = view.analysis.plan;
  if (plan.arms.size() < 2) return {};
  const Metric& metric = FindMetric(plan.metric);
  const FigureInfo& judged = InfoOf(metric.figure);
  Table table{fmt::format("Relative {}: each arm over {}", metric.label, plan.arms.front().name),
              {{"step", false}}};
  std::set<std::string> marked_arms;
  table.footnotes = AlsoDiffersNotes(view, marked_arms);
  for (size_t arm = 0; arm < plan.arms.size(); ++arm) {
    table.columns.push_back(
        {view.arms.labels[arm] + (marked_arms.contains(plan.arms[arm].name) ? "*" : "")});
  }
  std::map<std::string, std::vector<std::string>> steps_by_way;
  const std::map<Verdict, std::string_view> marks = {
      {Verdict::kFaster, "+"}, {Verdict::kSlower, "-"}, {Verdict::kUnresolved, "?"}};
  for (const Comparison& comparison : view.analysis.comparisons) {
    std::vector<Entry> row = {{comparison.Name()}};
    for (const Cell& cell : comparison.cells) {
      if (!cell.ratio) {
        row.push_back({WhyNoVerdict(cell)});
      } else if (cell.verdict == Verdict::kBaseline) {
        row.push_back(FigureEntry(judged.unit, cell.value));
      } else {
        const auto mark = marks.find(*cell.verdict);
        row.push_back(
            {fmt::format("{:.2f}{}", *cell.ratio, mark == marks.end() ? " " : mark->second),
             ToneOf(cell), cell.ratio});
      }
    }
    if (with_schedules) steps_by_way[HowItRan(comparison)].push_back(comparison.Name());
    table.rows.push_back({"", std::move(row)});
  }
  steps_by_way.erase("");
  for (const auto& [way, steps] : steps_by_way) {
    const bool all = steps.size() == table.rows.size();
    table.footnotes.push_back(fmt::format("{}: {}.", all ? "Every step" : ListOf(steps), way));
  }
  table.footnotes.insert(
      table.footnotes.begin(),
      fmt::format("The first column is {}. Marks: + {}, - {}, ? unresolved; the others are "
                  "within {:g}%.",
                  judged.heading, VerdictText(Verdict::kFaster, metric),
                  VerdictText(Verdict::kSlower, metric), plan.threshold * 100));
  return table;
}

Table EvidenceTable(const RunView& view) {
  Table table = CellTable(view, "Evidence for a steady state",
                          {{"turnovers"},
                           {"flushes"},
                           {"compactions"},
                           {"cycles"},
                           {"steady", false},
                           {"still trending", false}},
                          [](const Comparison&, const Cell& cell) -> std::vector<Entry> {
                            if (!cell.evidence) return {};
                            const SteadyEvidence& evidence = *cell.evidence;
                            return {FigureEntry(Unit::kFactor, evidence.turnovers),
                                    FigureEntry(Unit::kCount, evidence.flushes),
                                    FigureEntry(Unit::kCount, evidence.compactions),
                                    FigureEntry(Unit::kCount, evidence.cycles),
                                    evidence.reached ? Entry{"yes"} : Entry{"no", Tone::kBad},
                                    {ListOf(evidence.trending)}};
                          });
  table.footnotes = {
      "This is the LSM tree's steady state. A drive's own takes hours of writes, and was not "
      "checked."};
  const auto unsteady = [](const Row& row) { return row.entries[5].tone == Tone::kBad; };
  if (std::ranges::none_of(table.rows, unsteady)) table.brief_rows = 0;
  return table;
}

Table ResolutionTable(const RunView& view) {
  Table table{"What this machine can resolve",
              {{"time for two arms", false}, {"trials"}, {"95% CI"}, {"detects"}}};
  for (const Resolution& row : view.analysis.resolution) {
    table.rows.push_back(
        {CaseName(row.step, row.condition),
         {{FormatSeconds(row.seconds)},
          {std::to_string(row.trials)},
          {row.half_width ? "±" + fmt::format("{:.2f}%", *row.half_width * 100) : "none"},
          {row.detectable ? fmt::format("{:.2f}%", *row.detectable * 100) : "nothing"}}});
  }
  table.footnotes = {
      "Projected from the spread between the baseline and its twin, with loading left out. A "
      "change "
      "of the size under \"detects\" gives an interval that excludes 1 in nine runs of ten."};
  return table;
}

}  // namespace rocksbench
