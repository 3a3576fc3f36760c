#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/wording.h"
#include "report/format.h"
#include "report/lead.h"

namespace rocksbench {
namespace {

Verdict VerdictOfShare(const GapShare& share) {
  return FindWord<Verdict>(share.verdict).value_or(Verdict::kUnresolved);
}

bool ShareMoved(const GapShare& share) {
  const Verdict verdict = VerdictOfShare(share);
  return verdict != Verdict::kSame && verdict != Verdict::kUnresolved;
}

std::string ShareInterval(const GapShare& share) {
  if (!share.ratio_low) return "";
  return PercentChange(*share.ratio_low) + " to " + PercentChange(*share.ratio_high);
}

std::string ShareInWords(const GapShare& share) {
  const std::string change = PercentChange(*share.ratio);
  return share.ratio_low ? fmt::format("{} ({})", change, ShareInterval(share)) : change;
}

std::string ReleaseChangeInWords(const ReleaseChange& change) {
  return fmt::format("{} ({} to {})", change.name, SettingText(change.name, change.before),
                     SettingText(change.name, change.after));
}

std::vector<std::string> ReleaseChangesInWords(const std::vector<ReleaseChange>& changes) {
  std::vector<std::string> words;
  std::ranges::transform(changes, std::back_inserter(words), ReleaseChangeInWords);
  return words;
}

// One step's shares, the whole first and the remainder last.
struct ExplainedStep {
  const ExplainedCase& subject;
  std::string name;
  std::vector<GapShare> shares;

  std::vector<ReleaseChange> ChangesOf(const GapShare& share) const {
    std::vector<ReleaseChange> changes = subject.changes;
    std::erase_if(changes, [&](const ReleaseChange& change) {
      return !std::ranges::contains(share.options, change.name);
    });
    return changes;
  }

  std::string Label(const GapShare& share) const {
    if (share.part == GapPart::kWhole) return "the whole change";
    if (share.part == GapPart::kCodeOrBuild) return "code or build";
    if (share.part == GapPart::kOptions) return ListOf(share.options, 3);
    const bool all = share.options.size() == subject.changes.size();
    return CountOf(std::ssize(share.options), all ? "changed option" : "other option");
  }
};

std::vector<ExplainedStep> ExplainedSteps(const Explanation& explanation) {
  std::vector<ExplainedStep> steps;
  for (const ExplainedCase& subject : explanation.cases) {
    for (const std::string& step : subject.steps) {
      steps.push_back({subject, CaseName(step, subject.condition)});
      std::ranges::copy_if(subject.shares, std::back_inserter(steps.back().shares),
                           [&](const GapShare& share) { return share.step == step; });
    }
  }
  return steps;
}

std::string WholeInWords(const Explanation& explanation, const ExplainedStep& step) {
  const GapShare& whole = step.shares.front();
  const Metric& metric = FindMetric(explanation.metric);
  const Verdict verdict = VerdictOfShare(whole);
  const std::string relation = verdict == Verdict::kSame ? "the same as"
                               : verdict == Verdict::kUnresolved
                                   ? "unresolved against"
                                   : std::string(VerdictText(verdict, metric)) + " than";
  return fmt::format(
      "In {}, {} is {} {}{}: {}{}.", step.name, explanation.arm, relation, explanation.baseline,
      metric.IsThroughput() ? "" : fmt::format(" by {}", metric.label), PercentChange(*whole.ratio),
      whole.ratio_low ? " (95% interval " + ShareInterval(whole) + ")" : "");
}

std::string PartsInWords(const ExplainedStep& step) {
  if (step.subject.changes.empty())
    return " No option could be set back, so all of that is code or build.";
  std::string text;
  for (const GapShare& share : step.shares) {
    if (share.part == GapPart::kOptions && ShareMoved(share)) {
      text +=
          fmt::format(" The change of {} accounts for {}.",
                      ListOf(ReleaseChangesInWords(step.ChangesOf(share)), 3), ShareInWords(share));
    } else if (share.part == GapPart::kOptions) {
      text += fmt::format(" The search suspected {}, which fresh trials do not confirm: {}.",
                          step.Label(share), ShareInWords(share));
    } else if (share.part == GapPart::kOtherOptions) {
      const Verdict verdict = VerdictOfShare(share);
      text += fmt::format(" The effect of the {} is {}{}.", step.Label(share),
                          verdict == Verdict::kSame         ? "too small to matter: "
                          : verdict == Verdict::kUnresolved ? "unresolved: "
                                                            : "",
                          ShareInWords(share));
    }
  }
  return text + fmt::format(" That leaves {} to code or build.", ShareInWords(step.shares.back()));
}

std::string ExplainedStepInWords(const Explanation& explanation, const ExplainedStep& step) {
  const OptionSearch& search = step.subject.search;
  std::string text;
  if (!step.shares.empty()) {
    text = WholeInWords(explanation, step) + PartsInWords(step);
  } else if (explanation.finished) {
    text = fmt::format("In {}, no trial has valid {} for every arm.", step.name,
                       FindMetric(explanation.metric).label);
  } else {
    const std::vector<std::string>& held = search.causes.empty() ? search.suspects : search.causes;
    text = fmt::format("In {}, no share is measured yet.{}", step.name,
                       held.empty() ? "" : " The search suspects " + ListOf(held) + ".");
  }
  if (!std::ranges::all_of(step.shares, &GapShare::steady))
    text += " Some arms reached no steady state, so their shares get no verdict.";
  if (search.stopped) text += " The search stopped early, as " + *search.stopped + ".";
  return text;
}

std::string RemainderInWords(const Explanation& explanation) {
  std::string text =
      explanation.build_changes.empty()
          ? "The builds are alike in compiler, assertions, allocator and link mode, as far as "
            "they tell. If their compiler flags are alike too, what remains is RocksDB's code, and "
            "`rocksbench bisect` can find the commit."
          : fmt::format(
                "The builds are not alike: they differ in {}. What remains may come from "
                "that, and not from RocksDB's code.",
                ListOf(ReleaseChangesInWords(explanation.build_changes)));
  std::set<std::string> unmatched, one_sided;
  for (const ExplainedCase& subject : explanation.cases) {
    for (const ReleaseChange& change : subject.unmatched)
      unmatched.insert(ReleaseChangeInWords(change));
    one_sided.insert(subject.one_sided.begin(), subject.one_sided.end());
  }
  if (!unmatched.empty()) {
    text += fmt::format(" It includes {}, which {} would not set back.",
                        ListOf({unmatched.begin(), unmatched.end()}), explanation.arm);
  }
  if (!one_sided.empty()) {
    text += fmt::format(" {} that only one release has {} as code.",
                        CountOf(std::ssize(one_sided), "option"),
                        one_sided.size() == 1 ? "counts" : "count");
  }
  return text;
}

// Flags as --set takes them.
std::string UndoingFlags(const std::vector<ReleaseChange>& changes) {
  std::vector<std::string> flags;
  for (const ReleaseChange& change : changes) {
    for (const auto& [flag, value] : change.flags)
      flags.push_back(fmt::format("{}={}", flag, value));
  }
  return fmt::format("{}", fmt::join(flags, " "));
}

Table SharesTable(const Explanation& explanation, const std::vector<ExplainedStep>& steps) {
  const Metric& metric = FindMetric(explanation.metric);
  Table table{fmt::format("What changed {} from {} to {}", metric.label, explanation.baseline,
                          explanation.arm),
              {{"part", false},
               {"change"},
               {"95% interval"},
               {"verdict", false},
               {"trials"},
               {"to set it back", false}}};
  for (const ExplainedStep& step : steps) {
    for (const GapShare& share : step.shares) {
      const Verdict verdict = VerdictOfShare(share);
      const Tone tone = verdict == Verdict::kSlower   ? Tone::kBad
                        : verdict == Verdict::kFaster ? Tone::kGood
                                                      : Tone::kPlain;
      const bool one = share.part == GapPart::kOptions && share.options.size() == 1;
      table.rows.push_back({step.name,
                            {{step.Label(share)},
                             {PercentChange(*share.ratio), tone, (*share.ratio - 1) * 100, "%"},
                             {ShareInterval(share)},
                             {std::string(VerdictText(verdict, metric)), tone},
                             {std::to_string(share.trials)},
                             {one ? UndoingFlags(step.ChangesOf(share)) : ""}}});
    }
  }
  table.footnotes = {
      "The parts multiply to the whole. Each is measured with the options above it set back."};
  return table;
}

Chart SharesChart(const Explanation& explanation, const ExplainedStep& step, double threshold) {
  const Metric& metric = FindMetric(explanation.metric);
  Chart chart{
      .kind = "ratios",
      .title = step.name,
      .y_label = fmt::format("{} over {}'s ({} is better)", metric.label, explanation.baseline,
                             metric.higher_is_better ? "higher" : "lower"),
      .unit = "factor",
      .threshold = threshold};
  for (const GapShare& share : step.shares) {
    const Point point{static_cast<double>(chart.categories.size()), share.ratio, share.ratio_low,
                      share.ratio_high};
    chart.categories.push_back(step.Label(share));
    chart.series.push_back({step.Label(share), static_cast<int64_t>(share.part), false, {point}});
  }
  return chart;
}

}  // namespace

Lead LeadOf(const Explanation& explanation, const Analysis& analysis) {
  Lead lead{.title = fmt::format("Was it a default? {} against {}", explanation.arm,
                                 explanation.baseline),
            .with_plain_answer = false};
  const std::vector<ExplainedStep> steps = ExplainedSteps(explanation);
  Section section{.title = "Shares of the change",
                  .caption =
                      "Each row is what one part does to the second release's figure, with its 95% "
                      "interval. The shaded band is too small to matter.",
                  .tables = {SharesTable(explanation, steps)}};
  for (const ExplainedStep& step : steps) {
    lead.answer.push_back(ExplainedStepInWords(explanation, step));
    if (!step.shares.empty())
      section.charts.push_back(SharesChart(explanation, step, analysis.plan.threshold));
  }
  if (!steps.empty()) lead.answer.push_back(RemainderInWords(explanation));
  if (!explanation.finished)
    lead.answer.emplace_back("The run has not finished; repeat its command with --resume.");
  lead.sections.push_back(std::move(section));
  return lead;
}

void AddToReport(const Explanation& explanation, Json& report) {
  report["explanation"] = explanation;
}

}  // namespace rocksbench
