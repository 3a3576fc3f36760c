#include "history/history_report.h"

#include <algorithm>

#include "analysis/wording.h"
#include "base/json.h"
#include "base/table.h"
#include "report/format.h"

namespace rocksbench {
namespace {

const HistoryPoint* PointAt(const HistorySeries& series, size_t run) {
  const auto found = std::ranges::find(series.points, run, &HistoryPoint::index);
  return found == series.points.end() ? nullptr : &*found;
}

// A row for each run and a column for each series, as tools that watch for changes take them.
std::string HistoryAsCsv(const History& history) {
  std::string out;
  TableWriter table(TableFormat::kCsv, out);
  for (const char* heading : {"time", "run", "label", "baseline", "baseline_changed"})
    table.Cell(heading);
  for (const HistorySeries& series : history.series) table.Cell(series.Name());
  table.EndRow();
  for (size_t i = 0; i < history.runs.size(); ++i) {
    const HistoryRun& run = history.runs[i];
    for (const std::string& text : {run.time, run.run, run.label, run.baseline}) table.Cell(text);
    table.Cell(run.baseline_changed);
    for (const HistorySeries& series : history.series) {
      const HistoryPoint* point = PointAt(series, i);
      table.Cell(point != nullptr ? point->ratio : Real());
    }
    table.EndRow();
  }
  return out;
}

std::string RunWithLabel(const HistoryRun& run) {
  return run.label.empty() ? run.run : fmt::format("{} ({})", run.run, run.label);
}

std::vector<std::string> HistoryAnswer(const History& history, const Metric& metric) {
  std::vector<std::string> answer, new_baselines;
  for (const HistoryRun& run : history.runs) {
    if (run.baseline_changed) new_baselines.push_back(RunWithLabel(run));
    for (const HistoryChange& change : history.changes) {
      if (change.run != run.run) continue;
      answer.push_back(fmt::format("{} in {} became {} with {}: {} (95% interval {} to {}).",
                                   change.arm, CaseName(change.step, change.condition),
                                   VerdictText(change.verdict, metric), RunWithLabel(run),
                                   PercentChange(change.ratio), PercentChange(change.ratio_low),
                                   PercentChange(change.ratio_high)));
    }
  }
  if (answer.empty()) {
    answer.push_back(fmt::format("No ratio moved by more than the scatter of {} explains.",
                                 CountOf(history.runs.size(), "run")));
  }
  if (!new_baselines.empty()) {
    answer.push_back(fmt::format(
        "The baseline itself changed with {}. Ratios before and after that are not compared.",
        ListOf(new_baselines)));
  }
  return answer;
}

// Its rows are the stretches between changes.
Table LevelsOverTime(const History& history) {
  Table table{
      .title = "Ratio to the baseline, between changes",
      .columns = {{"from", false}, {"time", false}, {"runs"}, {"ratio"}, {"baseline", false}}};
  for (const HistorySeries& series : history.series) {
    for (auto first = series.points.begin(); first != series.points.end();) {
      const auto next =
          std::find_if(std::next(first), series.points.end(), [&](const HistoryPoint& point) {
            return point.level != first->level || history.runs[point.index].baseline_changed;
          });
      const HistoryRun& run = history.runs[first->index];
      table.rows.push_back({series.Name(),
                            {{RunWithLabel(run)},
                             {run.time},
                             {std::to_string(next - first)},
                             {FormatRatio(first->level)},
                             {run.baseline + (run.baseline_changed ? " (changed)" : "")}}});
      first = next;
    }
  }
  table.brief_rows = table.rows.size();
  return table;
}

Table NumberedRuns(const History& history) {
  Table table{.title = "Runs",
              .columns = {{"number"}, {"run", false}, {"time", false}, {"baseline", false}},
              .brief_rows = 0};
  for (const HistoryRun& run : history.runs) {
    table.rows.push_back({"",
                          {{std::to_string(table.rows.size() + 1)},
                           {RunWithLabel(run)},
                           {run.time},
                           {run.baseline + (run.baseline_changed ? " (changed)" : "")}}});
  }
  return table;
}

std::vector<Chart> ChartsOverTime(const History& history) {
  std::vector<Chart> charts;
  for (const HistorySeries& series : history.series) {
    const std::string title = CaseName(series.step, series.condition);
    auto chart = std::ranges::find(charts, title, &Chart::title);
    if (chart == charts.end()) {
      chart = charts.insert(chart, {.kind = "lines",
                                    .title = title,
                                    .x_label = "run",
                                    .y_label = "against the baseline",
                                    .unit = "share"});
    }
    Series measured{.name = series.arm, .style = std::ssize(chart->series) / 2};
    Series level{.name = series.arm + ", mean", .style = measured.style, .dashed = true};
    for (const HistoryPoint& point : series.points) {
      const auto number = static_cast<double>(point.index);
      measured.points.push_back({.x = number, .y = point.ratio - 1});
      level.points.push_back({.x = number, .y = point.level - 1});
    }
    chart->series.insert(chart->series.end(), {measured, level});
  }
  for (Chart& chart : charts) {
    for (size_t i = 1; i <= history.runs.size(); ++i) chart.categories.push_back(std::to_string(i));
  }
  return charts;
}

}  // namespace

Rendered RenderHistory(const History& history, HistoryFormat format) {
  if (format == HistoryFormat::kJson) return {Dump(history, 2) + '\n'};
  const std::string warnings = WarningsAsText(history.warnings);
  if (format == HistoryFormat::kCsv) return {HistoryAsCsv(history), warnings};
  const Metric& metric = FindMetric(history.metric);
  Document document{
      .title =
          fmt::format("History of {} over {}", metric.label, CountOf(history.runs.size(), "run")),
      .setting = {fmt::format("{} to {}", history.runs.front().time, history.runs.back().time)},
      .answer = HistoryAnswer(history, metric),
      .warnings = history.warnings,
      .sections = {{.title = "Over time",
                    .caption = "Each point is one run, by its number under Runs. A dashed line is "
                               "the mean between changes.",
                    .charts = ChartsOverTime(history),
                    .tables = {LevelsOverTime(history)}}}};
  if (format == HistoryFormat::kText) return {AsText(document, false), warnings};
  document.sections.front().tables.push_back(NumberedRuns(history));
  return {AsHtml(document)};
}

}  // namespace rocksbench
