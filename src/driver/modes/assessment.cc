#include "driver/modes/assessment.h"

#include <rocksdb/env.h>

#include <cmath>

#include "base/text.h"
#include "driver/data/values.h"
#include "driver/db/release.h"
#include "driver/loop/execution.h"
#include "driver/modes/validation.h"

namespace rocksbench::driver {
namespace {

std::string StateKey(const Benchmark& benchmark, const Settings& settings) {
  std::string text = benchmark.info.name;
  for (const auto& [name, set] : settings.values()) {
    const Flag* flag = set.flag;
    const bool shapes = flag->traits.shapes_files ||
                        std::ranges::count(benchmark.info.shaped_by, flag->name) > 0 ||
                        (flag->traits.shapes_work && flag->name != flag::kSeed.name);
    // Even its default overrules an OPTIONS file, or for one family the flag for all.
    const bool overrules = name != flag->name || settings.Has(flag::kOptionsFile);
    if (!shapes || (set.text == flag->default_value && !overrules)) continue;
    std::string value = set.text;
    if (flag->name == flag::kOptionsFile.name && !value.empty()) {
      rocksdb::ReadFileToString(rocksdb::Env::Default(), std::string(value), &value)
          .PermitUncheckedError();
    }
    text += fmt::format("\n{}={}", name, value);
  }
  return fmt::format("{:016x}", StableHash(text));
}

std::string WhyNoTurns(const Benchmark& benchmark, const Settings& settings,
                       const Configuration& config) {
  const bool writes = benchmark.info.writes;
  if (writes && (config.write.sync || config.db.use_direct_io_for_flush_and_compaction)) {
    return "it waits for writes to reach storage";
  }
  if (config.db.use_direct_reads || settings[flag::kEvictPageCache]) return "it reads from storage";
  if (settings[flag::kRate] > 0) return "it runs at a fixed rate";
  if (writes && config.db.rate_limiter) return "its rate limiter waits by the wall clock";
  if (benchmark.single_action) return "it is one action";
  return "";
}

// Files that do not overlap are only moved down. Any others are merged in an order that depends on
// the keys drawn and on the timing of the jobs.
bool IsRepeatable(const Benchmark& benchmark, const Settings& settings,
                  const rocksdb::ColumnFamilyOptions& family) {
  return benchmark.single_action ||
         (benchmark.ascending && ThreadCount(benchmark.foreground, settings) == 1 &&
          family.compaction_style == rocksdb::kCompactionStyleLevel);
}

double RawBytes(const Benchmark& benchmark, const Settings& settings) {
  if (benchmark.data_bytes != nullptr) return benchmark.data_bytes(settings);
  if (benchmark.info.needs.empty() && !benchmark.info.starts_empty) return 0;
  constexpr double kEntryOverhead = 12;
  return settings[flag::kNum] *
         (settings[flag::kKeySize] + MeanValueSize(settings) + kEntryOverhead);
}

bool Compresses(const rocksdb::ColumnFamilyOptions& family) {
  const auto& by_level = family.compression_per_level;
  return (by_level.empty() ? family.compression : by_level.back()) != rocksdb::kNoCompression;
}

double RoughSeconds(const Benchmark& benchmark, const Settings& settings) {
  if (benchmark.info.timed && settings[flag::kDuration] > 0) return settings[flag::kDuration];
  if (benchmark.seconds != nullptr) return benchmark.seconds(settings);
  const Role& role = benchmark.foreground;
  const double ops = role.quota == nullptr || benchmark.single_action
                         ? settings[flag::kNum]
                         : static_cast<double>(role.quota(settings)) * ThreadCount(role, settings);
  if (settings[flag::kRate] > 0) return ops / settings[flag::kRate];
  constexpr double kSecondsPerOp = 1.5e-6;
  return ops * kSecondsPerOp * (benchmark.info.starts_empty ? 1 : 2);
}

}  // namespace

Assessment Assess(const Invocation& invocation) try {
  const Benchmark& benchmark = FindBenchmark(invocation.benchmark);
  const Settings given(invocation.flags);
  Validate(benchmark, given);
  const Settings settings = SettingsFor(benchmark, given);
  const Configuration& config = PlannedConfiguration(settings);
  const rocksdb::ColumnFamilyOptions& family = config.families[0].options;

  const double raw = RawBytes(benchmark, settings);
  const double stored =
      Compresses(family) ? std::min(1.0, settings[flag::kCompressionRatio] + 0.1) : 1;
  const double memtables = static_cast<double>(family.write_buffer_size) *
                           family.max_write_buffer_number * config.families.size();
  constexpr double kProgramBytes = 64 << 20;
  constexpr double kIndexAndFilterShare = 0.01;
  // The size of a user's own database is not known here.
  const double cacheable = settings.Given(flag::kKeySample) ? HUGE_VAL : raw * 1.1;
  const double cached =
      benchmark.info.reads ? std::min<double>(settings[flag::kCacheSize], cacheable) : 0;
  const bool only_reads = !benchmark.info.writes;
  const bool light_writer =
      benchmark.info.leaves_state || settings[flag::kBenchmarkWriteRateLimit] > 0;
  return {.state_key = StateKey(benchmark, settings),
          .why_no_turns = WhyNoTurns(benchmark, settings, config),
          .only_reads = only_reads,
          .readers = benchmark.info.reads_only ? benchmark.foreground.name : "",
          .threads = ThreadCount(benchmark.foreground, settings),
          .disk_bytes = static_cast<int64_t>(raw * stored),
          .rewrites = !benchmark.info.reads_only || (!only_reads && !light_writer),
          .repeatable = IsRepeatable(benchmark, settings, family),
          .memory_bytes = static_cast<int64_t>(kProgramBytes + cached + raw * kIndexAndFilterShare +
                                               (only_reads ? 0 : std::min(memtables, 2 * raw))),
          .seconds = RoughSeconds(benchmark, settings)};
} catch (const Unsupported& error) {
  return {.error = error.what(), .unsupported = true};
} catch (const InputError& error) {
  return {.error = error.what()};
}

}  // namespace rocksbench::driver
