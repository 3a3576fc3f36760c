#include "report/charts.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace rocksbench {
namespace {

constexpr size_t kMostCharts = 40, kMostTimelinePoints = 240;

std::string ChartUnit(Unit unit) {
  switch (unit) {
    case Unit::kNanoseconds:
      return "nanoseconds";
    case Unit::kBytes:
      return "bytes";
    case Unit::kShare:
      return "share";
    case Unit::kFactor:
      return "factor";
    default:
      return "amount";
  }
}

Section ChartSection(std::string caption, std::vector<Chart> charts) {
  for (Chart& chart : charts) {
    std::erase_if(chart.series, [](const Series& series) {
      return std::ranges::none_of(series.points, [](const Point& p) { return p.y.has_value(); });
    });
  }
  std::erase_if(charts, [](const Chart& chart) { return chart.series.empty(); });
  if (charts.empty()) return {};
  if (charts.size() > kMostCharts) {
    caption +=
        fmt::format(" Only the first {} of {} charts are drawn.", kMostCharts, charts.size());
    charts.resize(kMostCharts);
  }
  return {.caption = std::move(caption), .charts = std::move(charts)};
}

Chart WithArms(const RunView& view, Chart chart) {
  for (const Arm& arm : view.analysis.plan.arms)
    chart.series.push_back({view.LabelOf(arm.name), std::ssize(chart.series)});
  return chart;
}

// The steps that ran under several conditions, each with its comparisons.
std::vector<std::span<const Comparison>> StepsAcrossConditions(const Analysis& analysis) {
  std::vector<std::span<const Comparison>> steps;
  for (auto first = analysis.comparisons.begin(); first != analysis.comparisons.end();) {
    const auto end = std::find_if(first, analysis.comparisons.end(),
                                  [&](const Comparison& next) { return next.step != first->step; });
    if (end - first > 1) steps.emplace_back(first, end);
    first = end;
  }
  return steps;
}

// One chart for each step and condition, with points(cell) as each arm's series.
std::vector<Chart> ChartsByComparison(const RunView& view, const Chart& blank, auto&& points) {
  std::vector<Chart> charts;
  for (const Comparison& comparison : view.analysis.comparisons) {
    Chart& chart = charts.emplace_back(WithArms(view, blank));
    chart.title = comparison.Name();
    for (size_t arm = 0; arm < comparison.cells.size(); ++arm) {
      chart.series[arm].points = points(comparison.cells[arm]);
    }
  }
  return charts;
}

struct TimelineFigure {
  const char *title, *axis, *unit;
  bool needs_writes;
  Real (*read)(const TimelinePoint&);
};

constexpr TimelineFigure kTimelineFigures[] = {
    {"throughput", "ops/s", "amount", false,
     [](const TimelinePoint& point) { return Real(point.ops_per_sec); }},
    {"p99 latency", "", "nanoseconds", false,
     [](const TimelinePoint& point) { return point.p99_ns; }},
    {"share of time stalled", "", "share", true,
     [](const TimelinePoint& point) { return Divide(point.stall_seconds, point.seconds); }},
    {"L0 files", "files", "count", true,
     [](const TimelinePoint& point) { return Real(point.l0_files); }},
    {"compaction debt", "", "bytes", true,
     [](const TimelinePoint& point) { return Real(point.debt_bytes); }}};

// Time is 0 where the first ageing ends, so that arms which aged for different times line up.
std::vector<Point> TimelineOf(const Cell& cell, const TimelineFigure& figure) {
  const bool is_throughput = &figure == kTimelineFigures;
  // Ageing only writes, so its speed says nothing of a step whose foreground reads.
  const bool hides_ageing = !figure.needs_writes && cell.trials > 0 &&
                            (OnlyReads(cell) || MeanOf(cell, Figure::kWriterOpsPerSec));
  std::vector<Point> points;
  double now = 0, aged = 0, last_end = 0;
  bool ageing = true;
  for (const TimelinePoint* point : cell.timeline) {
    now += point->seconds > 0 ? point->seconds : std::max(0.0, point->end_seconds - last_end);
    last_end = point->end_seconds;
    ageing &= point->phase == Phase::kAgeing;
    if (ageing) aged = now;
    const Real value = figure.read(*point);
    if (!value || (point->phase == Phase::kAgeing && hides_ageing)) continue;
    points.push_back(
        {.x = now,
         .y = value,
         .stall = is_throughput && point->stall_seconds > 0,
         .compaction = is_throughput && point->compactions > 0,
         .measured = point->phase == Phase::kMeasured || point->phase == Phase::kSampled});
  }
  if (points.size() < 2) return {};
  for (Point& point : points) point.x -= aged;
  return Thinned(points, kMostTimelinePoints);
}

}  // namespace

std::vector<Point> Thinned(const std::vector<Point>& points, size_t most) {
  if (points.size() <= most) return points;
  std::vector<Point> thinned;
  for (size_t i = 0; i < most; ++i) {
    const size_t from = i * points.size() / most, to = (i + 1) * points.size() / most;
    Point merged{.x = points[to - 1].x, .y = 0, .measured = points[(from + to) / 2].measured};
    double lowest = *points[from].y;
    for (const Point& point : std::span(points).subspan(from, to - from)) {
      *merged.y += *point.y / (to - from);
      lowest = std::min(lowest, *point.y);
      merged.stall |= point.stall;
      merged.compaction |= point.compaction;
    }
    if (merged.stall) merged.y = lowest;
    thinned.push_back(merged);
  }
  return thinned;
}

Section RatioCharts(const RunView& view) {
  constexpr size_t kMostRowsInOne = 24;
  const Analysis& analysis = view.analysis;
  if (analysis.plan.arms.size() < 2) return {};
  const Metric& metric = FindMetric(analysis.plan.metric);
  const Chart blank =
      WithArms(view, {.kind = "ratios",
                      .y_label = fmt::format("{} over the baseline's ({} is better)", metric.label,
                                             metric.higher_is_better ? "higher" : "lower"),
                      .unit = "factor",
                      .threshold = analysis.plan.threshold});
  // Few arms share one chart with a row for each step; many get a chart for each step.
  const size_t others = analysis.plan.arms.size() - 1;
  const bool one_chart =
      others == 1 || (others <= 3 && others * analysis.comparisons.size() <= kMostRowsInOne);
  std::vector<Chart> charts;
  for (const Comparison& comparison : analysis.comparisons) {
    if (!one_chart || charts.empty() || charts.back().categories.size() == kMostRowsInOne) {
      charts.push_back(blank);
    }
    Chart& chart = charts.back();
    chart.title = one_chart ? "Against " + blank.series.front().name : comparison.Name();
    if (one_chart) chart.categories.push_back(comparison.Name());
    for (size_t arm = 1; arm <= others; ++arm) {
      const Cell& cell = comparison.cells[arm];
      if (!one_chart) chart.categories.push_back(chart.series[arm].name);
      chart.series[arm].points.push_back(
          {chart.categories.size() - 1.0, cell.ratio, cell.ratio_low, cell.ratio_high});
    }
  }
  return ChartSection(
      fmt::format(
          "Each mark is a ratio to the baseline, and its line the 95% interval. The band is "
          "the threshold of ±{:g}%.",
          analysis.plan.threshold * 100),
      std::move(charts));
}

Section ScalingCharts(const RunView& view) {
  const Metric& judged = FindMetric(view.analysis.plan.metric);
  std::vector<Chart> charts;
  for (const std::span<const Comparison> step : StepsAcrossConditions(view.analysis)) {
    Chart& chart =
        charts.emplace_back(WithArms(view, {.kind = "lines",
                                            .title = step.front().step,
                                            .y_label = std::string(judged.Heading()),
                                            .unit = ChartUnit(InfoOf(judged.figure).unit)}));
    for (const Comparison& comparison : step) {
      for (size_t arm = 0; arm < comparison.cells.size(); ++arm) {
        chart.series[arm].points.push_back(
            {static_cast<double>(chart.categories.size()), comparison.cells[arm].value});
      }
      chart.categories.push_back(comparison.condition);
    }
  }
  return ChartSection("Means over the trials, under each condition.", std::move(charts));
}

Section LoadCharts(const RunView& view) {
  std::vector<Chart> charts;
  for (const std::span<const Comparison> step : StepsAcrossConditions(view.analysis)) {
    // Conditions that differ in more than their rate do not belong on one curve.
    std::map<std::string, std::map<double, const Comparison*>> curves;
    for (const Comparison& comparison : step) {
      const Real offered = MeanOf(comparison.cells.front(), Figure::kTargetOpsPerSec);
      const auto& conditions = view.analysis.plan.conditions;
      const auto condition = std::ranges::find(conditions, comparison.condition, &Condition::name);
      if (!offered || condition == conditions.end()) continue;
      std::string title = comparison.step;
      for (const auto& [flag, value] : condition->flags) {
        if (flag != "rate") title += fmt::format(" {}={}", flag, value);
      }
      curves[title][*offered] = &comparison;
    }
    for (const auto& [title, by_load] : curves) {
      for (const auto& [latency, service_time] :
           {std::pair(Figure::kP50Ns, Figure::kServiceP50Ns),
            std::pair(Figure::kP99Ns, Figure::kServiceP99Ns)}) {
        const std::string percentile(InfoOf(latency).heading);
        if (by_load.size() < 2) continue;
        Chart chart = WithArms(view, {.kind = "lines",
                                      .title = fmt::format("{}: {}", title, percentile),
                                      .x_label = "offered ops/s",
                                      .y_label = percentile,
                                      .unit = "nanoseconds",
                                      .logarithmic = true});
        for (size_t arm = 0; arm < view.arms.labels.size(); ++arm) {
          Series service{chart.series[arm].name + ", service time", chart.series[arm].style, true};
          for (const auto& [offered, comparison] : by_load) {
            const Cell& cell = comparison->cells[arm];
            chart.series[arm].points.push_back({offered, MeanOf(cell, latency)});
            service.points.push_back({offered, MeanOf(cell, service_time)});
          }
          chart.series.push_back(std::move(service));
        }
        charts.push_back(std::move(chart));
      }
    }
  }
  return ChartSection(
      "Solid lines run from each operation's scheduled start, and dashed ones from its real start. "
      "The gap between them is queueing.",
      std::move(charts));
}

Section PercentileCharts(const RunView& view) {
  const std::vector<Figure> figures = {Figure::kP50Ns, Figure::kP75Ns, Figure::kP99Ns,
                                       Figure::kP999Ns, Figure::kP9999Ns};
  Chart blank{.kind = "lines", .unit = "nanoseconds", .logarithmic = true};
  for (const Figure figure : figures) blank.categories.emplace_back(InfoOf(figure).heading);
  return ChartSection("Each percentile is a mean over the trials. The scale is logarithmic.",
                      ChartsByComparison(view, blank, [&](const Cell& cell) {
                        std::vector<Point> points(figures.size());
                        for (size_t i = 0; i < figures.size(); ++i) {
                          points[i] = {static_cast<double>(i), MeanOf(cell, figures[i])};
                        }
                        return points;
                      }));
}

Section TimelineCharts(const RunView& view) {
  bool unmeasured = false;
  std::vector<Chart> charts;
  for (const Comparison& comparison : view.analysis.comparisons) {
    const size_t first = charts.size();
    for (const TimelineFigure& figure : kTimelineFigures) {
      Chart chart = WithArms(view, {.kind = "timeline",
                                    .title = fmt::format("{}: {}", comparison.Name(), figure.title),
                                    .x_label = "seconds",
                                    .y_label = figure.axis,
                                    .unit = figure.unit});
      bool any = false;
      for (size_t arm = 0; arm < comparison.cells.size(); ++arm) {
        const Cell& cell = comparison.cells[arm];
        if (figure.needs_writes && cell.trials > 0 && OnlyReads(cell)) continue;
        const auto& points = chart.series[arm].points = TimelineOf(cell, figure);
        unmeasured |= !std::ranges::all_of(points, &Point::measured);
        any |= std::ranges::any_of(points, [](const Point& point) { return point.y > 0; });
      }
      if (any) charts.push_back(std::move(chart));
    }
    // Throughput heads the step's other charts.
    if (charts.size() > first + 1) charts[first].wide = true;
  }
  std::string caption =
      "The trials that each arm recorded, end to end. With throughput, a cross marks a write "
      "stall, and a tick on the axis a finished compaction.";
  if (unmeasured) {
    caption +=
        " A solid line was measured, and a dotted one was not. Any shaded part before 0 is "
        "ageing, in which writes bring the LSM tree to its steady state.";
  }
  return ChartSection(std::move(caption), std::move(charts));
}

Section LevelCharts(const RunView& view) {
  std::vector<Chart> charts;
  for (const Comparison& comparison : view.analysis.comparisons) {
    Chart& chart =
        charts.emplace_back(Chart{.kind = "bars", .title = comparison.Name(), .unit = "bytes"});
    std::map<std::string, Series, LevelOrder> levels;
    for (const Series& arm : WithArms(view, {}).series) {
      for (const LevelFigures& level : MeanLevels(comparison.cells[arm.style])) {
        if (!(level.write_bytes > 0)) continue;
        levels[level.level].points.push_back({static_cast<double>(arm.style), level.write_bytes});
      }
      chart.categories.push_back(arm.name);
    }
    for (auto& [name, series] : levels) {
      chart.series.push_back({name, std::ssize(chart.series), false, std::move(series.points)});
    }
  }
  return ChartSection("Bytes that flushes and compactions wrote to each level in a mean trial.",
                      std::move(charts));
}

Section LogCharts(const LogSummary& log) {
  Chart bytes{.kind = "bars", .title = "Bytes written to each level", .unit = "bytes"};
  Chart time{.kind = "bars", .title = "Job time by output level", .unit = "nanoseconds"};
  std::set<std::string, LevelOrder> names;
  for (const FamilySummary& family : log.column_families) {
    for (const LevelFigures& level : family.levels) names.insert(level.level);
  }
  bytes.categories = time.categories = {names.begin(), names.end()};
  const auto add = [&](const std::string& name, std::span<const FamilySummary* const> families) {
    Series written{name, std::ssize(bytes.series)}, spent = written;
    for (size_t row = 0; row < names.size(); ++row) {
      double level_bytes = 0, seconds = 0;
      for (const FamilySummary* family : families) {
        const auto level =
            std::ranges::find(family->levels, bytes.categories[row], &LevelFigures::level);
        if (level == family->levels.end()) continue;
        level_bytes += level->write_bytes.value_or(0);
        seconds += level->seconds.value_or(0);
      }
      if (level_bytes > 0) written.points.push_back({static_cast<double>(row), level_bytes});
      if (seconds > 0) spent.points.push_back({static_cast<double>(row), seconds * 1e9});
    }
    bytes.series.push_back(std::move(written));
    time.series.push_back(std::move(spent));
  };
  const RankedFamilies ranked = RankFamilies(log);
  for (const FamilySummary* family : ranked.leading) add(family->column_family, {&family, 1});
  add(fmt::format("the other {}", ranked.others.size()), ranked.others);
  Chart activity{.kind = "timeline",
                 .title = "Output over time (× is a stall)",
                 .x_label = "the LOG's clock",
                 .y_label = "bytes/s",
                 .unit = "bytes",
                 .series = {{"written by flushes and compactions"}},
                 .clock_origin = log.activity_start,
                 .wide = true};
  for (const std::string& reopened : log.reopened) {
    if (const Real seconds = SecondsOf(reopened))
      activity.reopenings.push_back(*seconds - log.activity_start);
  }
  for (const LogStretch& stretch : log.activity) {
    activity.series[0].points.push_back(
        {.x = stretch.end_seconds, .y = stretch.write_bytes_per_sec, .stall = stretch.stalled});
  }
  return ChartSection("", {std::move(activity), std::move(bytes), std::move(time)});
}

}  // namespace rocksbench
