#include <fmt/format.h>

#include <algorithm>

#include "logs/stall_remedy.h"
#include "report/format.h"
#include "report/lead.h"

namespace rocksbench {
namespace {

enum class Likeness { kNeitherStalls, kOnlyLogStalls, kOnlyRunStalls, kOtherCause, kSameCause };

// How the baseline of the first step and condition stalled.
struct BaselineStalls {
  explicit BaselineStalls(const Cell& cell) : share(MeanOf(cell, Figure::kStallRatio)) {
    std::map<std::string, int64_t> causes;
    ForEachResult(cell, [&](const Result& result) {
      if (!result.lsm) return;
      for (const auto& [name, count] : result.lsm->stall_causes) causes[name] += count;
    });
    reason = CommonestStallReason(causes);
  }

  Likeness Against(const std::string& logged_reason) const {
    if (reason.empty())
      return logged_reason.empty() ? Likeness::kNeitherStalls : Likeness::kOnlyLogStalls;
    if (logged_reason.empty()) return Likeness::kOnlyRunStalls;
    return reason == logged_reason ? Likeness::kSameCause : Likeness::kOtherCause;
  }

  Real share;
  std::string reason;
};

std::string StalledSharesInWords(Real run, Real log) {
  constexpr double kLikeWithin = 3;
  if (!run) return "";
  const std::string own = " It stalled " + FormatFigure(Unit::kShare, run) + " of the time";
  if (!(log > 0)) return own + "; the LOG has no stats dump that times its stalls.";
  const bool alike = *run <= kLikeWithin * *log && *log <= kLikeWithin * *run;
  return fmt::format("{}, and the original {}{}.", own, FormatFigure(Unit::kShare, log),
                     alike ? "" : ", so the size of a gain will not carry over");
}

std::string LikenessInWords(const Reproduction& reproduction, const Cell& baseline) {
  const std::string logged = CommonestStallReason(reproduction.stall_causes);
  const BaselineStalls run(baseline);
  constexpr const char* kDoubt =
      "What follows may not hold for the original. This machine may be faster or slower, or a "
      "guess wrong: correct it with --set.";
  switch (run.Against(logged)) {
    case Likeness::kNeitherStalls:
      return "The LOG shows no stall, and the baseline had none either.";
    case Likeness::kOnlyLogStalls:
      return fmt::format("The baseline did not stall, though the original did, because {}. {}",
                         logged, kDoubt);
    case Likeness::kOnlyRunStalls:
      return fmt::format("The baseline stalled because {}, though the LOG shows no stall. {}",
                         run.reason, kDoubt);
    case Likeness::kOtherCause:
      return fmt::format(
          "The baseline did not stall as the LOG did: it stalled because {}, and the original "
          "because {}. {}",
          run.reason, logged, kDoubt);
    case Likeness::kSameCause:
      break;
  }
  return fmt::format("The baseline stalls as the LOG did, because {}.{}", logged,
                     StalledSharesInWords(run.share, reproduction.stall_share));
}

Table ReadingsTable(const Reproduction& reproduction) {
  Table table{"The workload of " + reproduction.log,
              {{"subject", false}, {"value", false}, {"basis", false}}};
  for (const bool guessed : {false, true}) {
    for (const LogReading& reading : reproduction.readings) {
      if (reading.guessed != guessed) continue;
      table.rows.push_back({guessed ? "Guessed" : "Read from the LOG",
                            {{reading.subject}, {reading.value}, {reading.basis}}});
    }
  }
  for (const auto& [flag, value] : reproduction.overrides)
    table.rows.push_back({"Set by the command, which wins", {{flag}, {value}, {}}});
  return table;
}

}  // namespace

Lead LeadOf(const Reproduction& reproduction, const Analysis& analysis) {
  Lead lead{.sections = {{.title = "The workload", .tables = {ReadingsTable(reproduction)}}}};
  if (!analysis.comparisons.empty() && analysis.comparisons[0].cells[0].trials > 0)
    lead.answer = {LikenessInWords(reproduction, analysis.comparisons[0].cells[0])};
  return lead;
}

void AddToReport(const Reproduction& reproduction, Json& report) {
  report["reproduction"] = reproduction;
}

}  // namespace rocksbench
