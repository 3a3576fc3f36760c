#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/wording.h"
#include "report/format.h"
#include "report/lead.h"

namespace rocksbench {
namespace {

// "-3.1% (-3.9% to -2.2%)"
std::string ChangeWithInterval(double ratio, Real low, Real high) {
  if (!low || !high) return PercentChange(ratio);
  return fmt::format("{} ({} to {})", PercentChange(ratio), PercentChange(*low),
                     PercentChange(*high));
}

std::string_view DirectionOf(double ratio, const Metric& metric) {
  return VerdictText((ratio > 1) == metric.higher_is_better ? Verdict::kFaster : Verdict::kSlower,
                     metric);
}

std::string EndsSentence(const Bisection& found, const Manifest& plan, const Metric& metric) {
  if (found.probes.empty() || !found.probes.back().ratio)
    return "The search has not yet compared its ends.";
  const ProbedCommit& bad = found.probes.back();
  if (bad.same_as) {
    return fmt::format(
        "{} and {} give the same library, so no commit is to blame. If they should not, check that "
        "the build command builds the folder that it runs in.",
        found.good, found.bad);
  }
  const std::string change =
      fmt::format("From {} to {}, {} in {} changed by {}", found.good, found.bad, metric.label,
                  found.step, ChangeWithInterval(*bad.ratio, bad.ratio_low, bad.ratio_high));
  if (found.ends == EndsVerdict::kDifferent) return change + '.';
  if (found.ends == EndsVerdict::kSame) {
    return fmt::format("{}, which is within the threshold of {:g}%. No commit is to blame.", change,
                       plan.threshold * 100);
  }
  return fmt::format(
      "{}. That does not show a change as large as the threshold of {:g}%, so nothing more was "
      "built. Repeat the command with --resume and a larger --budget, or a lower --threshold.",
      change, plan.threshold * 100);
}

std::string CulpritSentence(const Culprit& culprit, const Metric& metric) {
  std::string text = fmt::format(
      "{} \"{}\" is {} than its parent: {} changed by {} in {}.", ShortHash(culprit.commit),
      culprit.subject, DirectionOf(culprit.ratio, metric), metric.label,
      ChangeWithInterval(culprit.ratio, culprit.ratio_low, culprit.ratio_high),
      CountOf(culprit.trials, "fresh trial"));
  text += culprit.neighbours_ratio
              ? fmt::format(" The builds on either side, which are laid out differently, show {}.",
                            PercentChange(*culprit.neighbours_ratio))
              : " There was no other build to rule out luck in linking.";
  if (culprit.only_in_good) text += " Only the good end's branch has this commit.";
  if (!culprit.functions) return text + " It has no profile, which takes perf.";
  if (culprit.functions->empty()) return text + " No function changed beyond sampling noise.";
  return text + fmt::format(" The largest change is in {}.", culprit.functions->front().function);
}

std::string RangeSentence(const SuspectRange& range) {
  const std::string change = ChangeWithInterval(range.ratio, range.ratio_low, range.ratio_high);
  const std::string stretch =
      fmt::format("from {} to {} ({})", ShortHash(range.from), ShortHash(range.to),
                  CountOf(range.commits.size(), "commit"));
  std::vector<std::string> commits;
  std::ranges::transform(range.commits, std::back_inserter(commits), ShortHash);
  switch (range.obstacle) {
    case Obstacle::kUnbuildable:
      return fmt::format(
          "A change of {} lies {}, where commits that do not build or run hide its cause. It is "
          "among {}.",
          change, stretch, ListOf(commits, 8));
    case Obstacle::kSpread:
      return fmt::format(
          "A change of {} {} is made of smaller ones. A lower --threshold would follow them.",
          change, stretch);
    case Obstacle::kUnconfirmed:
      if (!(range.ratio_low > 1) && range.ratio_high.value_or(1) >= 1) {
        return fmt::format(
            "A change {} was not confirmed: it measured {}. For more trials, repeat the command "
            "with --resume and a larger --budget.",
            stretch, change);
      }
      return fmt::format(
          "A change {} was not confirmed. It measured {}, but may be luck in linking, or "
          "less than the threshold.",
          stretch, change);
    default:
      return fmt::format("A change of {} {} is still to be searched. --resume goes on with it.",
                         change, stretch);
  }
}

// Empty where the culprits add up to about the whole.
std::string RemainderSentence(const Bisection& found, double threshold) {
  if (found.culprits.empty() || !found.finished) return "";
  const ProbedCommit& bad = found.probes.back();
  double together = 1, variance = std::pow(std::log(*bad.ratio_high / *bad.ratio), 2);
  for (const Culprit& culprit : found.culprits) {
    together *= culprit.only_in_good ? 1 / culprit.ratio : culprit.ratio;
    variance += std::pow(std::log(culprit.ratio_high / culprit.ratio), 2);
  }
  const double rest = *bad.ratio / together;
  if (std::abs(std::log(rest)) < std::max(threshold, std::sqrt(variance))) return "";
  return fmt::format("What was confirmed comes to {}, which leaves {} to other commits.",
                     PercentChange(together), PercentChange(rest));
}

bool IsCulprit(const Bisection& found, const ProbedCommit& probe) {
  return std::ranges::contains(found.culprits, probe.commit, &Culprit::commit);
}

Chart ProbesChart(const Bisection& found, const Manifest& plan, const Metric& metric) {
  Chart chart{.kind = "ratios",
              .title = found.step + ", from the good end down to the bad",
              .y_label = fmt::format("{} over that of {} ({} is better)", metric.label, found.good,
                                     metric.higher_is_better ? "higher" : "lower"),
              .unit = "factor",
              .threshold = plan.threshold,
              .wide = true};
  for (const ProbedCommit& probe : found.probes) {
    if (!probe.ratio) continue;
    const bool culprit = IsCulprit(found, probe);
    // A series that is named for its row needs no legend.
    const std::string name = (culprit ? "culprit " : "") + ShortHash(probe.commit);
    chart.series.push_back({name,
                            culprit ? 1 : 0,
                            false,
                            {{static_cast<double>(chart.categories.size()), probe.ratio,
                              probe.ratio_low, probe.ratio_high}}});
    chart.categories.push_back(name);
  }
  return chart;
}

std::string ShortSubject(const std::string& subject) {
  constexpr size_t kSubjectWidth = 36;
  const std::string whole = Printable(subject), start = fmt::format("{:.{}}", whole, kSubjectWidth);
  return start == whole ? whole : start + "…";
}

Table ProbesTable(const Bisection& found) {
  Table table{"Commits that were built",
              {{"commit", false},
               {"place"},
               {"ratio"},
               {"interval"},
               {"trials"},
               {"note", false},
               {"subject", false}}};
  for (const ProbedCommit& probe : found.probes) {
    const std::string note = IsCulprit(found, probe) ? "culprit"
                             : probe.failure         ? "passed over"
                             : probe.same_as         ? "same library"
                                                     : "";
    table.rows.push_back(
        {"",
         {{ShortHash(probe.commit)},
          FigureEntry(Unit::kCount, probe.position),
          {probe.ratio ? FormatRatio(*probe.ratio) : "", Tone::kPlain, probe.ratio},
          {probe.ratio_low ? FormatRatio(*probe.ratio_low) + " to " + FormatRatio(*probe.ratio_high)
                           : ""},
          FigureEntry(Unit::kCount, probe.trials > 0 ? Real(probe.trials) : Real()),
          {note},
          {ShortSubject(probe.subject)}}});
  }
  table.footnotes = {fmt::format(
      "Ratios are to {}, by way of each build's neighbours. Of {}, {} could change the library; "
      "this search ran {}.",
      found.good, CountOf(found.commits, "commit"), found.candidates,
      CountOf(found.builds, "build"))};
  for (const ProbedCommit& probe : found.probes) {
    if (!probe.failure) continue;
    table.footnotes.push_back(fmt::format("{}: {}", ShortHash(probe.commit),
                                          probe.failure->substr(0, probe.failure->find('\n'))));
  }
  return table;
}

Table ShiftsTable(const Bisection& found) {
  Table table{"Functions whose cost changed most, in ns for each operation",
              {{"function", false}, {"self"}, {"inclusive"}}};
  const auto entry = [](Real ns) {
    return Entry{ns ? fmt::format("{:+.0f}", *ns) : "", Tone::kPlain, ns};
  };
  for (const Culprit& culprit : found.culprits) {
    if (!culprit.functions) continue;
    for (const FunctionShift& shift : *culprit.functions) {
      table.rows.push_back({ShortHash(culprit.commit) + " against its parent",
                            {{shift.function}, entry(shift.self_ns), entry(shift.inclusive_ns)}});
    }
  }
  table.footnotes = {"The result folder has the flame graphs, in profiles/."};
  return table;
}

}  // namespace

Lead LeadOf(const Bisection& bisection, const Analysis& analysis) {
  const Manifest& plan = analysis.plan;
  const Metric& metric = FindMetric(plan.metric);
  Lead lead{.title = fmt::format("Which commit changed {} between {} and {}?", bisection.step,
                                 bisection.good, bisection.bad),
            .answer = {EndsSentence(bisection, plan, metric)},
            .with_comparisons = false};
  for (const Culprit& culprit : bisection.culprits)
    lead.answer.push_back(CulpritSentence(culprit, metric));
  for (const SuspectRange& range : bisection.ranges) lead.answer.push_back(RangeSentence(range));
  if (std::string rest = RemainderSentence(bisection, plan.threshold); !rest.empty())
    lead.answer.push_back(std::move(rest));
  lead.sections = {{.title = "The search",
                    .caption = "Each row is a commit that was built. A culprit is where the rows "
                               "jump, and the band is the threshold.",
                    .charts = {ProbesChart(bisection, plan, metric)},
                    .tables = {ProbesTable(bisection)}},
                   {.title = "Changed functions", .tables = {ShiftsTable(bisection)}}};
  return lead;
}

void AddToReport(const Bisection& bisection, Json& report) {
  report["culprits"] = bisection.culprits;
  report["builds"] = bisection.builds;
  report["bisection"] = bisection;
}

}  // namespace rocksbench
