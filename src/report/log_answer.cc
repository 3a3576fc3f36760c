#include <fmt/format.h>

#include "analysis/wording.h"
#include "base/text.h"
#include "base/units.h"
#include "logs/stall_remedy.h"
#include "report/answer.h"
#include "report/format.h"

namespace rocksbench {
namespace {

std::string StallTimeInWords(const LogSummary& log, const std::string& subject) {
  int64_t stalls = 0;
  for (const StallCause& cause : log.stall_causes) stalls += cause.stalls;
  if (!(log.stall_seconds > 0)) {
    std::string count = subject + " stalled " + CountOf(stalls, "time") + ".";
    if (log.stalls_after_dump < stalls) return count;
    return count + " No stats dump follows to say for how long; lower stats_dump_period_sec.";
  }
  constexpr double kLittleLeft = 0.05;
  const std::string time = subject + " stalled for " + FormatSeconds(*log.stall_seconds);
  const Real share = Divide(log.stall_seconds, log.uptime_seconds);
  if (!share || *share > 1) return time + ", by the stats dumps.";
  std::string text =
      fmt::format("{}, {} of the {} that the stats dumps cover.", time,
                  FormatFigure(Unit::kShare, share), FormatSeconds(*log.uptime_seconds));
  if (log.stalls_after_dump > 0 || log.seconds_after_dump > kLittleLeft * *log.uptime_seconds) {
    text += fmt::format(" No dump follows the other {}, with {}.",
                        FormatSeconds(log.seconds_after_dump.value_or(0)),
                        CountOf(log.stalls_after_dump, "more stall"));
  }
  return text;
}

std::string CauseInWords(const std::string& cause) {
  const std::string_view reason = StallReason(cause);
  return reason.empty() ? "for " + cause : fmt::format("because {} ({})", reason, cause);
}

std::string StallsInWords(const LogSummary& log) {
  if (log.stall_causes.empty()) return log.stall_seconds > 0 ? StallTimeInWords(log, "Writes") : "";
  const StallCause& first = log.stall_causes.front();
  std::string text = "Writes stalled, most often " + CauseInWords(first.cause);
  if (first.column_family && log.column_families.size() > 1)
    text += " in the column family " + *first.column_family;
  text += ". " + StallTimeInWords(log, "They");
  return first.remedy.empty() ? text : text + " " + first.remedy;
}

std::string WritesInWords(const LogSummary& log) {
  if (!(log.write_bytes > 0)) {
    return log.source ? "Flushes and compactions wrote too little for the stats to show."
                      : "No flush or compaction is recorded.";
  }
  std::string text =
      log.source == "tables"
          ? "By the stats dumps, which count from the opening, flushes and compactions wrote about "
          : "Flushes and compactions wrote ";
  text += FormatBytes(*log.write_bytes);
  if (log.w_amp) {
    text += fmt::format(" for {} ingested, a write amplification of {:.1f}",
                        FormatBytes(*log.ingest_bytes), *log.w_amp);
  } else if (log.w_amp_of_flushed) {
    text += fmt::format(", {:.1f} times what was flushed", *log.w_amp_of_flushed);
  }
  return text + ".";
}

std::string BusiestLevelInWords(const LogSummary& log) {
  double most = 0;
  std::string busiest;
  for (const FamilySummary& family : log.column_families) {
    for (const LevelFigures& level : family.levels) {
      if (!(level.seconds > most)) continue;
      most = *level.seconds;
      busiest = level.level + (log.column_families.size() > 1 ? " of " + family.column_family : "");
    }
  }
  if (most == 0) return "";
  return fmt::format(" Jobs into {} took the most time: {:.0f}% of {}.", busiest,
                     100 * most / *log.job_seconds, FormatSeconds(*log.job_seconds));
}

std::string ReadsInWords(const LogReads& reads) {
  std::string text =
      fmt::format("The last statistics count {} reads.", FormatAmount(reads.lookups));
  if (reads.get_p50_ns && reads.get_p99_ns) {
    text += fmt::format(" A Get took {} at the median, and {} at p99.",
                        FormatFigure(Unit::kNanoseconds, reads.get_p50_ns),
                        FormatFigure(Unit::kNanoseconds, reads.get_p99_ns));
  }
  if (!reads.data_block_hit_ratio) return text;
  constexpr double kMostHit = 0.9;
  text += fmt::format(
      " The block cache{} held {} of the data blocks that reads and compactions asked for.",
      reads.cache_capacity_bytes ? " of " + FormatBytes(*reads.cache_capacity_bytes) : "",
      FormatFigure(Unit::kShare, reads.data_block_hit_ratio));
  if (reads.data_block_hit_ratio >= kMostHit) return text;
  return text +
         " `rocksbench run --from-db DIR --vary cache_size=A,B` shows what a larger one would "
         "gain.";
}

}  // namespace

std::vector<std::string> AnswerFor(const LogSummary& log) {
  std::vector<std::string> answer = {StallsInWords(log),
                                     WritesInWords(log) + BusiestLevelInWords(log)};
  if (answer[0].empty() && log.stall_seconds == 0) answer[1] += " Writes did not stall.";
  if (log.reads) answer.push_back(ReadsInWords(*log.reads));
  if (log.can_be_imitated && !log.stall_causes.empty() && !log.stall_causes[0].remedy.empty()) {
    answer.emplace_back("This command tests the remedies on a workload like the LOG's:");
    // Several LOGs that were read as one go by their folder.
    const std::string path =
        log.file.ends_with("LOG*") ? log.file.substr(0, log.file.size() - 4) + "." : log.file;
    answer.push_back(ShellCommand({"rocksbench", "run", "--from-log", path}));
  }
  std::erase(answer, "");
  return answer;
}

}  // namespace rocksbench
