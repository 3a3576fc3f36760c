#include "analysis/stall_remedy.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "analysis/wording.h"

namespace rocksbench {
namespace {

// The column family's options and the database's, when it last stalled in this way.
class LoggedSettings {
 public:
  LoggedSettings(const ParsedDocument& document, const StallCause& stall) {
    for (const ParsedOption& option : document.options) {
      if (option.session != stall.last_session) continue;
      // A rolled LOG does not say whose options it repeats.
      const bool unnamed = option.scope == "column_family" && !option.column_family;
      if (unnamed) {
        values_.try_emplace(option.name, option.value);
      } else if (option.scope == "db" || option.column_family == stall.column_family) {
        values_[option.name] = option.value;
      }
    }
  }

  // "write_buffer_size (1 MiB)", or only the name where the LOG lacks the value.
  std::string Named(const std::string& name) const {
    return values_.contains(name)
               ? fmt::format("{} ({})", name, SettingText(name, values_.at(name)))
               : name;
  }

  bool IsBelow(const std::string& name, double limit) const {
    const double value =
        values_.contains(name) ? std::strtod(values_.at(name).c_str(), nullptr) : 0;
    return value > 0 && value < limit;
  }

 private:
  TextMap values_;
};

// What a family's flushes, or its compactions, spent their time on.
struct JobTime {
  Real cpu_share;
  std::string slow_codec;  // One that wrote most of their bytes.
};

JobTime JobTimeOf(const LogSummary& summary, const Text& family, bool flushes) {
  double seconds = 0, cpu_seconds = 0, bytes = 0;
  std::map<std::string, double> codec_bytes;
  for (const FamilySummary& each : summary.column_families) {
    for (const LevelFigures& level : each.levels) {
      if (each.column_family != family || (level.level == "L0") != flushes ||
          !(level.cpu_seconds > 0))
        continue;
      seconds += level.seconds.value_or(0);
      cpu_seconds += *level.cpu_seconds;
      bytes += level.write_bytes.value_or(0);
      for (const auto& [codec, written] : level.codec_bytes) codec_bytes[codec] += written;
    }
  }
  JobTime time{Divide(std::min(cpu_seconds, seconds), seconds)};
  for (const char* codec : {"Zlib", "BZip2", "ZSTD", "LZ4HC"}) {
    if (codec_bytes[codec] > bytes / 2) time.slow_codec = codec;
  }
  return time;
}

// Empty where their time points to nothing.
std::string JobsRemedy(const LogSummary& summary, const Text& family, bool flushes) {
  constexpr double kMostly = 0.5;
  const JobTime time = JobTimeOf(summary, family, flushes);
  const char* jobs = flushes ? "Flushes" : "Compactions";
  if (time.cpu_share >= kMostly && !time.slow_codec.empty()) {
    return fmt::format(
        "{} compress with {} and are on a CPU for {:.0f}% of their time: give {} a cheaper codec, "
        "such as LZ4, in compression_per_level.",
        jobs, time.slow_codec, *time.cpu_share * 100, flushes ? "L0" : "the upper levels");
  }
  if (!time.cpu_share || time.cpu_share >= kMostly) return "";
  return fmt::format(
      "{} are on a CPU for only {:.0f}% of their time, so look at the storage, any rate limiter "
      "and other load on the machine.",
      jobs, *time.cpu_share * 100);
}

// Empty unless the first limit is below RocksDB's default.
std::string LimitsRemedy(const LoggedSettings& settings, const std::string& soft,
                         const std::string& hard, double soft_default, std::string_view defaults) {
  if (!settings.IsBelow(soft, soft_default)) return "";
  return fmt::format("Raise {} and {} toward their defaults of {}.", settings.Named(soft),
                     settings.Named(hard), defaults);
}

}  // namespace

std::string StallRemedy(const StallCause& stall, const LogSummary& summary,
                        const ParsedDocument& document) {
  const LoggedSettings settings(document, stall);
  const std::string jobs = settings.Named("max_background_jobs");
  std::vector<std::string> sentences;
  if (stall.cause.starts_with("memtable")) {
    sentences = {
        "Memtables fill faster than they are flushed.",
        JobsRemedy(summary, stall.column_family, true),
        fmt::format("To flush several at once, raise both {} and {}, of which a quarter flush.",
                    settings.Named("max_write_buffer_number"), jobs)};
  } else if (stall.cause.starts_with("l0")) {
    sentences = {"L0 gains files faster than they are compacted.",
                 LimitsRemedy(settings, "level0_slowdown_writes_trigger",
                              "level0_stop_writes_trigger", 20, "20 and 36"),
                 JobsRemedy(summary, stall.column_family, false),
                 fmt::format("For fewer files raise {}; to clear them sooner, {} and {}.",
                             settings.Named("write_buffer_size"),
                             settings.Named("max_subcompactions"), jobs)};
  } else if (stall.cause.starts_with("pending")) {
    sentences = {"Compactions fall behind the writes.",
                 LimitsRemedy(settings, "soft_pending_compaction_bytes_limit",
                              "hard_pending_compaction_bytes_limit", 0x1p36, "64 and 256 GiB"),
                 JobsRemedy(summary, stall.column_family, false),
                 fmt::format("Raise {}, or write more slowly.", jobs)};
  } else if (stall.cause.starts_with("write-buffer-manager")) {
    sentences = {"Give the WriteBufferManager more memory."};
  }
  std::erase(sentences, "");
  return fmt::format("{}", fmt::join(sentences, " "));
}

}  // namespace rocksbench
