#include "logs/stall_remedy.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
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
  std::string ThreadsOption(bool flushes) const {
    if (IsBelow("max_background_flushes", HUGE_VAL) ||
        IsBelow("max_background_compactions", HUGE_VAL))
      return flushes ? "max_background_flushes" : "max_background_compactions";
    return "max_background_jobs";
  }

  std::string ThreadsFor(bool flushes) const {
    const std::string option = ThreadsOption(flushes);
    return Named(option) +
           (flushes && option.ends_with("jobs") ? ", of which a quarter flush" : "");
  }

  // The logged value times `factor`, and at least `least`.
  std::string Raised(const std::string& name, double factor, int64_t least) const {
    constexpr double kHighest = 1e15;
    const double raised = IsBelow(name, kHighest) ? factor * std::stod(values_.at(name)) : 0;
    return std::to_string(std::max(least, static_cast<int64_t>(raised)));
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
  static constexpr double kMostly = 0.5;
  bool BlamesCodec() const { return cpu_share >= kMostly && !slow_codec.empty(); }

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
  const JobTime time = JobTimeOf(stall, document, flushes);
  const char* jobs = flushes ? "Flushes" : "Compactions";
  if (time.BlamesCodec()) {
    return fmt::format(
        "{} compress with {} and are on a CPU for {:.0f}% of their time: give {} a cheaper codec, "
        "such as LZ4, in compression_per_level.",
        jobs, time.slow_codec, *time.cpu_share * 100, flushes ? "L0" : "the upper levels");
  }
  if (!time.cpu_share || time.cpu_share >= JobTime::kMostly) return "";
  return fmt::format(
      "{} are on a CPU for only {:.0f}% of their time, so look at the storage, any rate limiter "
      "(rate_limiter_bytes_per_sec) and other load on the machine.",
      jobs, *time.cpu_share * 100);
}

// The limits behind the cause that lie below RocksDB's defaults, each with its default.
TextMap LoweredLimits(const LoggedSettings& settings, const std::string& cause) {
  constexpr std::tuple<const char*, const char*, int64_t> kLimits[] = {
      {"l0", "level0_slowdown_writes_trigger", 20},
      {"l0", "level0_stop_writes_trigger", 36},
      {"pending", "soft_pending_compaction_bytes_limit", int64_t{64} << 30},
      {"pending", "hard_pending_compaction_bytes_limit", int64_t{128} << 30}};
  TextMap lowered;
  for (const auto& [prefix, name, value] : kLimits) {
    if (cause.starts_with(prefix) && settings.IsBelow(name, value))
      lowered[name] = std::to_string(value);
  }
  return lowered;
}

std::string LimitsRemedy(const LoggedSettings& settings, const std::string& cause) {
  std::vector<std::string> raises;
  for (const auto& [name, value] : LoweredLimits(settings, cause)) {
    raises.push_back(
        fmt::format("{} toward its default of {}", settings.Named(name), SettingText(name, value)));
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
                 LimitsRemedy(settings, stall.cause), by_jobs,
                 fmt::format("For fewer files raise {}; to clear them sooner, {} and {}.",
                             settings.Named("write_buffer_size"),
                             settings.Named("max_subcompactions"), threads)};
  } else if (stall.cause.starts_with("pending")) {
    sentences = {"Compactions fall behind the writes.", LimitsRemedy(settings, stall.cause),
                 by_jobs, fmt::format("Raise {}, or write more slowly.", threads)};
  } else if (stall.cause.starts_with("write-buffer-manager")) {
    sentences = {"Give the WriteBufferManager more memory, as db_write_buffer_size does here."};
  }
  std::erase(sentences, "");
  return fmt::format("{}", fmt::join(sentences, " "));
}

std::vector<TextMap> RemedyFlags(const StallCause& stall, const ParsedDocument& document,
                                 const std::string& family_prefix) {
  const LoggedSettings settings(document, stall);
  const bool flushes = stall.cause.starts_with("memtable"), l0 = stall.cause.starts_with("l0");
  std::vector<TextMap> remedies;
  const auto add = [&](const TextMap& of_family, TextMap flags = {}) {
    for (const auto& [name, value] : of_family) flags[family_prefix + name] = value;
    if (!flags.empty()) remedies.push_back(std::move(flags));
  };
  const auto doubled = [&](const std::string& name, int64_t least) {
    return TextMap{{name, settings.Raised(name, 2, least)}};
  };
  if (!flushes && !l0 && !stall.cause.starts_with("pending")) {
    if (settings.IsBelow("db_write_buffer_size", HUGE_VAL))
      add({}, doubled("db_write_buffer_size", 0));
    return remedies;
  }
  add(LoweredLimits(settings, stall.cause));
  if (const JobTime time = JobTimeOf(stall, document, flushes); time.BlamesCodec()) {
    add({{"compression_per_level",
          (flushes ? "lz4:" : "lz4:lz4:lz4:") + boost::to_lower_copy(time.slow_codec)}});
  }
  const std::string option = settings.ThreadsOption(flushes);
  // It takes 8 jobs for two of them to flush.
  TextMap threads = doubled(option, !option.ends_with("jobs") ? 2 : flushes ? 8 : 4);
  if (l0) {
    const bool logged = settings.IsBelow("write_buffer_size", HUGE_VAL);
    add({{"write_buffer_size", settings.Raised("write_buffer_size", 4, logged ? 0 : 256 << 20)}});
    threads.merge(doubled("max_subcompactions", 4));
  }
  add(flushes ? doubled("max_write_buffer_number", 4) : TextMap(), threads);
  return remedies;
}

std::string_view StallReason(std::string_view cause) {
  constexpr std::pair<const char*, const char*> kReasons[] = {
      {"l0-file-count", "L0 had too many files"},
      {"pending-compaction", "too much compaction was due"},
      {"memtable-limit", "too many memtables waited to be flushed"},
      {"write-buffer-manager", "the memtables outgrew their shared limit"}};
  for (const auto& [part, words] : kReasons) {
    if (cause.contains(part)) return words;
  }
  return "";
}

std::string CommonestStallReason(const CountMap& stalls_by_cause) {
  CountMap by_reason;
  for (const auto& [cause, stalls] : stalls_by_cause) {
    const std::string reason(StallReason(cause));
    if (stalls > 0) by_reason[reason.empty() ? "of " + cause : reason] += stalls;
  }
  if (by_reason.empty()) return "";
  return std::ranges::max_element(by_reason, {}, &CountMap::value_type::second)->first;
}

}  // namespace rocksbench
