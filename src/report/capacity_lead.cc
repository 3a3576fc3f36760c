#include <algorithm>
#include <cmath>

#include "analysis/limits.h"
#include "analysis/wording.h"
#include "base/units.h"
#include "report/format.h"
#include "report/lead.h"

namespace rocksbench {
namespace {

bool Held(const RateTrial& trial) { return trial.broken.empty(); }

// Whether the trials that the estimate rests on were in a steady state.
bool RestsOnSteadyTrials(const ArmCapacity& search) {
  return std::ranges::none_of(search.trials,
                              [](const RateTrial& trial) { return Held(trial) && !trial.steady; });
}

const ArmCapacity& BaselineOf(const ArmCapacity& search, const Capacity& capacity) {
  return *std::ranges::find_if(capacity.searches, [&](const ArmCapacity& other) {
    return other.step == search.step && other.condition == search.condition;
  });
}

Verdict CapacityVerdict(const ArmCapacity& search, const Capacity& capacity, double threshold) {
  const ArmCapacity& baseline = BaselineOf(search, capacity);
  if (&search == &baseline) return Verdict::kBaseline;
  if (!search.ratio || !search.ratio_low || !search.ratio_high || !RestsOnSteadyTrials(search) ||
      !RestsOnSteadyTrials(baseline))
    return Verdict::kUnresolved;
  // The interval is lopsided, and its side toward 1 decides.
  const double bound = *search.ratio > 1 ? *search.ratio_low : *search.ratio_high;
  return Judge(
      {.mean = std::log(*search.ratio), .half_width = std::abs(std::log(*search.ratio / bound))},
      FindMetric("ops_per_sec"), threshold);
}

std::string BreachText(const std::string& broken) {
  return broken == "rate"   ? "the offered rate was not reached"
         : broken == "debt" ? "compaction debt grew"
                            : broken + " was exceeded";
}

std::string CommonestBreach(std::span<const RateTrial> trials) {
  std::map<std::string, int> counts;
  for (const RateTrial& trial : trials) {
    for (const std::string& broken : trial.broken) ++counts[broken];
  }
  const auto most =
      std::ranges::max_element(counts, {}, [](const auto& count) { return count.second; });
  return most == counts.end() ? "" : BreachText(most->first);
}

std::string CapacitySentence(const ArmCapacity& search, const Capacity& capacity, bool names_arm) {
  std::string text = CaseName(search.step, search.condition) + (names_arm ? ", " + search.arm : "");
  const std::string breach = CommonestBreach(search.trials);
  if (search.trials.empty())
    return text + ": no rate has been tried. Raise --budget, and add --resume.";
  if (!search.capacity) {
    const double lowest = std::ranges::min(search.trials, {}, &RateTrial::rate).rate;
    return fmt::format("{}: no rate {} the limits, down to {} operations a second: {}. {}", text,
                       search.none_holds ? "holds" : "has yet held", FormatAmount(lowest), breach,
                       search.none_holds ? "Loosen them, or change the options."
                                         : "Raise --budget, and add --resume.");
  }
  text += fmt::format(": the limits hold up to {} operations a second (95% interval {} to {})",
                      FormatAmount(search.capacity->rate), FormatAmount(search.capacity->rate_low),
                      FormatAmount(search.capacity->rate_high));
  if (search.ratio && search.ratio_low && search.ratio_high) {
    text += fmt::format(", which is {} times the rate of {} ({} to {})", FormatRatio(*search.ratio),
                        BaselineOf(search, capacity).arm, FormatRatio(*search.ratio_low),
                        FormatRatio(*search.ratio_high));
  }
  text +=
      breach.empty() ? ". No rate has yet broken them." : fmt::format(". Above that, {}.", breach);
  if (!RestsOnSteadyTrials(search))
    text += " The tree had not reached a steady state, so this is unresolved.";
  return text;
}

std::map<double, std::vector<RateTrial>> TrialsByRate(const ArmCapacity& search) {
  std::map<double, std::vector<RateTrial>> by_rate;
  for (const RateTrial& trial : search.trials) by_rate[trial.rate].push_back(trial);
  return by_rate;
}

Real MedianLatency(std::vector<RateTrial> trials, Real RateTrial::* latency) {
  std::ranges::sort(trials, {}, latency);
  return trials[trials.size() / 2].*latency;
}

Table CapacityTable(const Capacity& capacity, double threshold) {
  Table table{
      "Capacity, in operations a second",
      {{"arm", false},
       {"rate"},
       {"at least"},
       {"at most"},
       {"full speed"},
       {"ratio"},
       {"verdict", false}},
      {},
      {"Three trials in four hold the limits at this rate. The bounds are its 95% interval."}};
  for (const ArmCapacity& search : capacity.searches) {
    const auto rate = [&](double RateEstimate::* member) {
      return FigureEntry(Unit::kAmount, search.capacity ? (*search.capacity).*member : Real());
    };
    const Verdict verdict = CapacityVerdict(search, capacity, threshold);
    table.rows.push_back(
        {CaseName(search.step, search.condition),
         {{search.arm},
          rate(&RateEstimate::rate),
          rate(&RateEstimate::rate_low),
          rate(&RateEstimate::rate_high),
          FigureEntry(Unit::kAmount, search.full_speed),
          {search.ratio ? FormatRatio(*search.ratio) : "", Tone::kPlain, search.ratio},
          {verdict == Verdict::kBaseline ? "" : std::string(WordOf(verdict))}}});
  }
  return table;
}

Table RatesTriedTable(const Capacity& capacity, bool names_arm) {
  Table table{
      "Rates tried",
      {{"offered"}, {"trials"}, {"held"}, {"p50"}, {"p99"}, {"p99.9"}, {"what broke", false}},
      {},
      {"Latency runs from each operation's scheduled start. It is the median of the trials."}};
  for (const ArmCapacity& search : capacity.searches) {
    for (const auto& [rate, trials] : TrialsByRate(search)) {
      Row row{CaseName(search.step, search.condition) + (names_arm ? ", " + search.arm : ""),
              {FigureEntry(Unit::kAmount, rate), FigureEntry(Unit::kCount, trials.size()),
               FigureEntry(Unit::kCount, std::ranges::count_if(trials, Held))}};
      for (const auto latency : {&RateTrial::p50_ns, &RateTrial::p99_ns, &RateTrial::p999_ns})
        row.entries.push_back(FigureEntry(Unit::kNanoseconds, MedianLatency(trials, latency)));
      row.entries.push_back({CommonestBreach(trials)});
      table.rows.push_back(std::move(row));
    }
  }
  return table;
}

// Of one step and condition.
void AddLoadCurves(std::span<const ArmCapacity> arms, const Capacity& capacity, Section& section) {
  for (const auto& [name, latency] :
       {std::pair("p50", &RateTrial::p50_ns), std::pair("p99", &RateTrial::p99_ns),
        std::pair("p999", &RateTrial::p999_ns)}) {
    Chart chart{.kind = "lines",
                .title = fmt::format("{}: {}", CaseName(arms[0].step, arms[0].condition),
                                     FindMetric(name).label),
                .x_label = "offered ops/s",
                .y_label = std::string(FindMetric(name).label),
                .unit = "nanoseconds",
                .logarithmic = true};
    double highest = 0;
    for (const ArmCapacity& search : arms) {
      Series series{search.arm, std::ssize(chart.series)};
      for (const auto& [rate, trials] : TrialsByRate(search)) {
        series.points.push_back({rate, MedianLatency(trials, latency)});
        highest = std::max(highest, rate);
      }
      chart.series.push_back(std::move(series));
    }
    for (const std::string& text : capacity.limits) {
      const Limit limit = ParseLimit(text);
      if (limit.metric->name != name) continue;
      chart.series.push_back(
          {"the limit", std::ssize(arms), true, {{0, limit.bound}, {highest, limit.bound}}});
    }
    if (highest > 0) section.charts.push_back(std::move(chart));
  }
}

// The cell of the rate that was tried most often, which lies near the capacity.
Json NearestCell(const ArmCapacity& search, const Json& cells) {
  Json nearest;
  for (const Json& cell : cells) {
    const auto condition = cell["condition"].get<std::string>();
    const bool paced = !cell["target_ops_per_sec"].is_null();
    const size_t rate_begins = condition.rfind(' ');
    const std::string rest =
        rate_begins == std::string::npos ? "" : condition.substr(0, rate_begins);
    if (cell["step"] != search.step || cell["arm"] != search.arm ||
        (paced ? rest : condition) != search.condition)
      continue;
    if (nearest.is_null() || (paced && cell["trials"] >= nearest["trials"])) nearest = cell;
  }
  return nearest;
}

}  // namespace

Lead LeadOf(const Capacity& capacity, const Analysis& analysis) {
  const size_t arms = analysis.plan.arms.size();
  Lead lead{.title = "The highest rate within " + ListOf(capacity.limits),
            .with_comparisons = false};
  for (const ArmCapacity& search : capacity.searches)
    lead.answer.push_back(CapacitySentence(search, capacity, arms > 1));
  Section curves{.title = "Latency against load",
                 .caption = "The median of the trials at each rate. A dashed line is a limit.",
                 .tables = {RatesTriedTable(capacity, arms > 1)}};
  for (size_t first = 0; first + arms <= capacity.searches.size(); first += arms)
    AddLoadCurves(std::span(capacity.searches).subspan(first, arms), capacity, curves);
  lead.sections = {
      {.title = "Capacity", .tables = {CapacityTable(capacity, analysis.plan.threshold)}},
      std::move(curves)};
  return lead;
}

// Each search becomes one cell, and the cells of single rates move to "rate_cells".
void AddToReport(const Capacity& capacity, Json& report) {
  Json cells = Json::array();
  for (const ArmCapacity& search : capacity.searches) {
    Json cell = NearestCell(search, report["cells"]);
    if (cell.is_null()) continue;
    cell.update({{"condition", search.condition},
                 {"capacity", search.capacity},
                 {"value", search.capacity ? Json(search.capacity->rate) : Json()},
                 {"value_half_width", nullptr},
                 {"ratio", search.ratio},
                 {"ratio_low", search.ratio_low},
                 {"ratio_high", search.ratio_high},
                 {"verdict",
                  CapacityVerdict(search, capacity, report["plan"]["threshold"].get<double>())}});
    if (!cell["steady"].is_null()) cell["steady"] = RestsOnSteadyTrials(search);
    cells.push_back(std::move(cell));
  }
  Json rate_cells = std::exchange(report["cells"], std::move(cells));
  report["rate_cells"] = std::move(rate_cells);
  report["capacity"] = capacity;
}

}  // namespace rocksbench
