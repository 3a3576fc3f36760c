#include "driver/modes/purposes.h"

namespace rocksbench::driver {

FlagRole RoleOf(const Flag& flag) {
  static const std::map<std::string_view, FlagRole> roles = {
      {flag::kDuration.name, FlagRole::kLength},
      {flag::kReads.name, FlagRole::kLength},
      {flag::kWrites.name, FlagRole::kLength},
      {flag::kDeletes.name, FlagRole::kLength},
      {flag::kOptionsFile.name, FlagRole::kOptionsFile},
      {flag::kCacheSize.name, FlagRole::kCacheSize},
      {flag::kRate.name, FlagRole::kRate},
      {flag::kWalDir.name, FlagRole::kLogFolder}};
  const auto found = roles.find(flag.name);
  return found != roles.end() ? found->second : FlagRole::kNone;
}

std::string DataBytesFormula() {
  return fmt::format("= {} * ({} + {})", flag::kNum.name, flag::kKeySize.name,
                     flag::kValueSize.name);
}

TextMap DefaultsFor(const Benchmark& benchmark, const Invocation& invocation, bool in_cycles) {
  const BenchmarkInfo& info = benchmark.info;
  const auto given = [&](FlagName flag) { return invocation.flags.contains(flag); };
  TextMap defaults;
  const auto add = [&](FlagName flag, const char* value) {
    if (!given(flag)) defaults[flag] = value;
  };
  switch (invocation.purpose) {
    case Purpose::kLoad:
      // It is flushed at its end, so a log would only slow it.
      add(flag::kDisableWal, "1");
      return defaults;
    case Purpose::kPrepare:
      // A duration would make its database differ with the speed of each arm.
      if (given(flag::kDuration)) defaults[flag::kDuration] = "0";
      return defaults;
    case Purpose::kPasted:
      break;
    case Purpose::kMeasure:
      // Many short trials resolve more than a few long ones, and cached reads are measured warm.
      const bool counted = given(flag::kReads) || (!info.reads_only && given(flag::kWrites));
      if (info.timed && !counted && !in_cycles &&
          (info.reads || info.reads_only || given(flag::kRate)))
        add(flag::kDuration, !info.writes && invocation.regime == Regime::kSettled ? "0.5" : "1");
      if (benchmark.own_rate != nullptr) add(flag::kTraceReplayFastForward, "0");
      if (info.reads) add(flag::kWarmCache, "1");
      if (info.reads_only) add(flag::kWarmup, "0.05");
      // Or a faster arm would leave more of its compactions undone, and seem to write less.
      if (info.writes && !in_cycles) add(flag::kSettleAfter, "1");
  }
  if (invocation.own_code) add(flag::kPrivateCode, "1");
  return defaults;
}

TextMap WithOwnData(TextMap flags, const std::string& options_file, const std::string& key_sample) {
  flags.try_emplace(flag::kOptionsFile, options_file);
  flags[flag::kKeySample] = key_sample;
  return flags;
}

}  // namespace rocksbench::driver
