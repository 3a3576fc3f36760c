#include "logs/clone_gaps.h"

#include <fmt/format.h>

#include <algorithm>

#include "logs/log_summary.h"

namespace rocksbench {
namespace {

// An object that an application builds in code.
struct LiveObject {
  std::string_view option;  // As the LOG names it.
  std::string_view what;
  std::string_view effect;  // Of its absence.
  std::string_view flag;    // The one that gives the clone such an object, if any does.
};

constexpr LiveObject kLiveObjects[] = {
    {"rate_limiter", "a rate limiter", "flushes and compactions run at full speed and stall less",
     "rate_limiter_bytes_per_sec"},
    {"row_cache", "a row cache", "every Get goes to the memtables and files", "row_cache_size"},
    {"sst_file_manager.rate_bytes_per_sec", "a limit on the rate of deleting files",
     "old files go at once"},
    {"compaction_filter", "a compaction filter", "compactions keep what it would drop"},
    {"compaction_filter_factory", "a compaction filter factory",
     "compactions keep what its filters would drop"},
    {"prefix_extractor", "a prefix extractor of its own", "prefix filters go unused"},
    {"block_cache_compressed", "a compressed block cache", "more reads go to the files"},
    {"persistent_cache", "a persistent cache", "more reads go to the files"},
};

std::string StallsOfTheOriginal(const ParsedDocument& log) {
  const std::optional<LogSummary> summary = SummariseLog(log);
  const Real share = summary ? Divide(summary->stall_seconds, summary->uptime_seconds) : Real();
  if (!(share >= 0.01 && share <= 1)) return "";
  return fmt::format(" The original's writes stalled {:.0f}% of the time.", *share * 100);
}

}  // namespace

// An OPTIONS file does name RocksDB's own classes, such as rocksdb.FixedPrefix.8.
bool IsLostObject(std::string_view value) {
  constexpr std::string_view kNothing[] = {"", "(nil)", "nullptr", "None", "0x0"};
  return !std::ranges::contains(kNothing, value) &&
         value.find_first_not_of('0') != std::string_view::npos && !value.starts_with("rocksdb.");
}

std::vector<Warning> WhatAClonedDatabaseLacks(const ParsedDocument& log,
                                              const std::set<std::string>& flags) {
  std::vector<Warning> warnings;
  for (const LiveObject& object : kLiveObjects) {
    const bool had = std::ranges::any_of(log.options, [&](const ParsedOption& option) {
      return option.session == log.options.back().session && option.name == object.option &&
             IsLostObject(option.value);
    });
    if (!had || flags.contains(std::string(object.flag))) continue;
    warnings.push_back(
        {"clone-lacks",
         fmt::format("The database's LOG shows {}, which its OPTIONS file cannot hold. The clone "
                     "has none, so {}.{}",
                     object.what, object.effect,
                     &object == kLiveObjects ? StallsOfTheOriginal(log) : ""),
         object.flag.empty()
             ? "Only the application can supply it, so confirm the result there."
             : fmt::format("Add --set {}=N, with the application's value.", object.flag)});
  }
  return warnings;
}

}  // namespace rocksbench
