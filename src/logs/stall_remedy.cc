#include "logs/stall_remedy.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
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

  // Either of the older options makes RocksDB ignore max_background_jobs.
  std::string ThreadsFor(bool flushes) const {
    if (IsBelow("max_background_flushes", HUGE_VAL) ||
        IsBelow("max_background_compactions", HUGE_VAL))
      return Named(flushes ? "max_background_flushes" : "max_background_compactions");
    return Named("max_background_jobs") + (flushes ? ", of which a quarter flush" : "");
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

JobTime JobTimeOf(const StallCause& stall, const ParsedDocument& document, bool flushes) {
  double seconds = 0, cpu_seconds = 0, bytes = 0;
  std::map<Text, double> codec_bytes;
  for (const Job& job : document.jobs) {
    if (job.session != stall.last_session || job.column_family != stall.column_family ||
        (job.kind == "flush") != flushes || !job.seconds || !(job.cpu_seconds > 0))
      continue;
    seconds += *job.seconds;
    cpu_seconds += *job.cpu_seconds;
    bytes += job.write_bytes.value_or(0);
    codec_bytes[job.compression] += job.write_bytes.value_or(0);
  }
  JobTime time{Divide(std::min(cpu_seconds, seconds), seconds)};
  for (const std::string codec : {"Zlib", "BZip2", "ZSTD", "LZ4HC"}) {
    if (codec_bytes[codec] > bytes / 2) time.slow_codec = codec;
  }
  return time;
}

// Empty where their time points to nothing.
std::string JobsRemedy(const StallCause& stall, const ParsedDocument& document, bool flushes) {
  constexpr double kMostly = 0.5;
  const JobTime time = JobTimeOf(stall, document, flushes);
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
      "(rate_limiter_bytes_per_sec) and other load on the machine.",
      jobs, *time.cpu_share * 100);
}

// Empty unless one of the options is below RocksDB's default.
std::string LimitsRemedy(const LoggedSettings& settings,
                         std::initializer_list<std::pair<std::string, int64_t>> defaults) {
  std::vector<std::string> raises;
  for (const auto& [name, value] : defaults) {
    if (!settings.IsBelow(name, value)) continue;
    raises.push_back(fmt::format("{} toward its default of {}", settings.Named(name),
                                 SettingText(name, std::to_string(value))));
  }
  return raises.empty() ? "" : "Raise " + ListOf(raises) + ".";
}

}  // namespace

std::string StallRemedy(const StallCause& stall, const ParsedDocument& document) {
  const LoggedSettings settings(document, stall);
  const bool flushes = stall.cause.starts_with("memtable");
  const std::string threads = settings.ThreadsFor(flushes);
  const std::string by_jobs = JobsRemedy(stall, document, flushes);
  std::vector<std::string> sentences;
  if (flushes) {
    sentences = {"Memtables fill faster than they are flushed.", by_jobs,
                 fmt::format("To flush several at once, raise both {} and {}.",
                             settings.Named("max_write_buffer_number"), threads)};
  } else if (stall.cause.starts_with("l0")) {
    sentences = {"L0 gains files faster than they are compacted.",
                 LimitsRemedy(settings, {{"level0_slowdown_writes_trigger", 20},
                                         {"level0_stop_writes_trigger", 36}}),
                 by_jobs,
                 fmt::format("For fewer files raise {}; to clear them sooner, {} and {}.",
                             settings.Named("write_buffer_size"),
                             settings.Named("max_subcompactions"), threads)};
  } else if (stall.cause.starts_with("pending")) {
    sentences = {
        "Compactions fall behind the writes.",
        LimitsRemedy(settings, {{"soft_pending_compaction_bytes_limit", int64_t{64} << 30}}),
        by_jobs, fmt::format("Raise {}, or write more slowly.", threads)};
  } else if (stall.cause.starts_with("write-buffer-manager")) {
    sentences = {"Give the WriteBufferManager more memory, as db_write_buffer_size does here."};
  }
  std::erase(sentences, "");
  return fmt::format("{}", fmt::join(sentences, " "));
}

}  // namespace rocksbench
