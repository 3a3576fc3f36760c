#include "driver/modes/assessment.h"

#include <rocksdb/env.h>

#include <cmath>

#include "base/text.h"
#include "driver/data/values.h"
#include "driver/db/library_defaults.h"
#include "driver/db/release.h"
#include "driver/flags/command_line.h"
#include "driver/loop/execution.h"
#include "driver/modes/benchmark_list.h"
#include "driver/modes/purposes.h"
#include "driver/modes/validation.h"
#include "driver/steady/cycle.h"
#include "driver/steady/methods.h"
#include "driver/workloads/replay/trace_file.h"

namespace rocksbench::driver {
namespace {

// Shorter turns cancel more of the machine's drift. But each begins with cold CPU caches, and IO
// completes between them: at 20 ms, writes lose 3% and compactions gain as much.
constexpr double kReadersTurnSeconds = 0.02, kWritersTurnSeconds = 0.05;
// Several readers take longer to get back into their stride: at 20 ms, two lose a tenth.
constexpr double kContendingTurnSeconds = 0.1;
// A writer at full speed races its compactions, whose syncs end for free between turns. At 50 ms,
// that raised write amplification by 15% and moved a ratio by 9%.
constexpr double kRacingTurnSeconds = 0.5;

// A hash of the flags that `matters` accepts, however they were spelled.
std::string KeyOf(const Benchmark& benchmark, const Settings& settings, const auto& matters) {
  std::string text = benchmark.info.name;
  for (const auto& [name, set] : settings.values()) {
    const Flag& flag = *set.flag;
    // Even its default overrules an OPTIONS file, the library's, or for one family the flag for
    // all.
    const bool overrules =
        !flag.describes_workload &&
        (name != flag.name || settings.Has(flag::kOptionsFile) || TakesLibraryDefaults(settings));
    if (!matters(flag) || (set.text == flag.default_value && !overrules)) continue;
    std::string value = set.text;
    if (flag.name == flag::kOptionsFile.name && !value.empty()) {
      rocksdb::ReadFileToString(rocksdb::Env::Default(), std::string(value), &value)
          .PermitUncheckedError();
    }
    if (flag.name == flag::kTraceFile.name && !value.empty()) value = TraceFingerprint(value);
    text += fmt::format("\n{}={}", name, value);
  }
  return HashText(text);
}

bool ShapesWhatIsLeft(const Benchmark& benchmark, const Flag& flag) {
  return flag.traits.shapes_files || std::ranges::contains(benchmark.info.shaped_by, flag.name) ||
         (flag.traits.shapes_work && flag.name != flag::kSeed.name);
}

// Whether it changes how fast writes go, or how well compactions keep up with them.
bool PacesWrites(const Flag& flag) {
  // Compactions go round the caches, so arms that differ in those alone can share a tree.
  if (flag.name.contains("cache")) return false;
  return flag.traits.needed_by_load || flag.name == flag::kSync.name ||
         flag.name == flag::kDisableWal.name;
}

bool KeepsSchedule(const Benchmark& benchmark, const Settings& settings) {
  return settings[flag::kRate] > 0 ||
         (benchmark.own_rate != nullptr && benchmark.own_rate(settings) > 0);
}

std::string WhyNoTurns(const Benchmark& benchmark, const Settings& settings,
                       const Configuration& config) {
  const bool writes = benchmark.info.writes;
  if (writes && (config.write.sync || config.db.use_direct_io_for_flush_and_compaction)) {
    return "it waits for writes to reach storage";
  }
  if (config.db.use_direct_reads || settings[flag::kEvictPageCache]) return "it reads from storage";
  if (KeepsSchedule(benchmark, settings)) return "it runs at a fixed rate";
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

// Of ageing, and of a writer that skips ahead beside compactions that catch up.
constexpr double kAgeingBytesPerSecond = 70e6, kSkippingBytesPerSecond = 25e6;

SteadyRoute RouteFor(const Benchmark& benchmark, const Invocation& invocation,
                     const Settings& settings, const Cycle& cycle) {
  const BenchmarkInfo& info = benchmark.info;
  const Benchmark& ager = AgerOf(benchmark, settings);
  const bool paced = settings[flag::kBenchmarkWriteRateLimit] > 0 ||
                     (!info.reads_only && settings[flag::kRate] > 0);
  const Writing writing = !Writes(benchmark, settings) ? Writing::kNone
                          : paced                      ? Writing::kPaced
                                                       : Writing::kFullSpeed;

  Invocation ageing{.benchmark = ager.info.name,
                    .purpose = Purpose::kLoad,
                    .own_options = invocation.own_options};
  const Settings unpaced = AgeingSettings(benchmark, ager, settings);
  for (const auto& [name, set] : unpaced.values()) {
    const Flag& flag = *set.flag;
    const bool wanted = ShapesWhatIsLeft(ager, flag) || flag.traits.needed_by_load ||
                        (writing == Writing::kFullSpeed && PacesWrites(flag));
    const bool changed = invocation.flags.contains(name) || benchmark.defaults.contains(name);
    if (wanted && changed && RoleOf(flag) != FlagRole::kLength) ageing.flags[name] = set.text;
  }
  const auto shapes_tree = [&](const Flag& flag) {
    return ShapesWhatIsLeft(ager, flag) && RoleOf(flag) != FlagRole::kLength;
  };
  const auto shapes_debt = [&](const Flag& flag) { return shapes_tree(flag) || PacesWrites(flag); };

  const double raw = RawBytes(benchmark, settings);
  double span = cycle.bytes;
  // Full speed makes cycles uneven, and a reader's windows cannot wait to see a long one end.
  if (writing == Writing::kFullSpeed)
    span = std::max(span, std::min(16 * cycle.memtable_bytes, raw / 2));
  if (writing == Writing::kNone && cycle.universal) span = std::max(span, raw);
  // Universal compaction rewrites the whole tree only once in several turnovers.
  const double trial_bytes = cycle.universal ? std::max(span, 4 * raw) : span;
  // A mix's reads take about as long as its writes.
  const double writing_seconds =
      writing == Writing::kFullSpeed
          ? 1.5 * trial_bytes / kAgeingBytesPerSecond / WriteShare(benchmark, settings)
          : trial_bytes / kSkippingBytesPerSecond;
  return {
      .writing = writing,
      .ageing = ageing,
      .ageing_key = writing == Writing::kFullSpeed
                        ? "with debt " + KeyOf(ager, unpaced, shapes_debt)
                        : KeyOf(ager, unpaced, shapes_tree),
      .trials_key =
          fmt::format("{} {}", writing,
                      writing == Writing::kNone
                          ? KeyOf(ager, unpaced, shapes_tree)
                          : KeyOf(ager,
                                  paced ? unpaced
                                              .With(flag::kBenchmarkWriteRateLimit,
                                                    settings[flag::kBenchmarkWriteRateLimit])
                                              .With(flag::kRate, settings[flag::kRate])
                                        : unpaced,
                                  shapes_debt)),
      .ageing_seconds = std::max(1.5 * raw, 3 * cycle.bytes) / kAgeingBytesPerSecond,
      .trial_seconds = writing_seconds +
                       (HasOwnLength(benchmark, settings) ? RoughSeconds(benchmark, settings) : 1),
      .turnover_ops = settings[flag::kNum],
      .span_bytes = static_cast<int64_t>(span)};
}

Assessment AssessOne(const Benchmark& benchmark, const Invocation& invocation) {
  const TextMap flags =
      !invocation.own_options
          ? invocation.flags
          : WithOwnData(invocation.flags, *invocation.own_options, std::string(kKeySampleFile));
  const Settings given(flags);
  Validate(benchmark, given);
  const Settings for_benchmark = SettingsFor(benchmark, given);
  const Configuration& config = PlannedConfiguration(for_benchmark);
  const rocksdb::ColumnFamilyOptions& family = config.families[0].options;
  const Cycle cycle(config);
  const bool seeks_steady =
      invocation.regime == Regime::kSteady && invocation.purpose == Purpose::kMeasure &&
      !benchmark.info.aged_by.empty() && !given[flag::kReadonly] && given[flag::kNumMultiDb] <= 1;
  const bool steady = seeks_steady && cycle.compacts;
  const TextMap defaults = DefaultsFor(benchmark, invocation, steady && Writes(benchmark, given));
  const Settings settings = SettingsFor(benchmark, given.With(defaults));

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
  const auto memory = static_cast<int64_t>(kProgramBytes + cached + raw * kIndexAndFilterShare +
                                           (only_reads ? 0 : std::min(memtables, 2 * raw)));
  constexpr double kWarmedBytesPerSecond = 1e9;
  Assessment assessment{
      .defaults = defaults,
      .files_key = KeyOf(benchmark, settings,
                         [&](const Flag& flag) { return ShapesWhatIsLeft(benchmark, flag); }),
      .work_key = KeyOf(benchmark, settings, [](const Flag&) { return true; }),
      .why_no_turns = WhyNoTurns(benchmark, settings, config),
      .turn_seconds = !only_reads                                       ? kWritersTurnSeconds
                      : ThreadCount(benchmark.foreground, settings) > 1 ? kContendingTurnSeconds
                                                                        : kReadersTurnSeconds,
      .only_reads = only_reads,
      .stretches = only_reads && benchmark.info.timed && settings[flag::kDuration] > 0,
      .fixed_rate = KeepsSchedule(benchmark, settings),
      .evicts = settings[flag::kEvictPageCache],
      .readers = benchmark.info.reads_only ? benchmark.foreground.name : "",
      .threads = ThreadCount(benchmark.foreground, settings),
      .disk_bytes = static_cast<int64_t>(raw * stored),
      .rewrites = !benchmark.info.reads_only || (!only_reads && !light_writer),
      .repeatable = IsRepeatable(benchmark, settings, family),
      .memory_bytes = memory,
      .seconds = RoughSeconds(benchmark, settings),
      .warm_seconds =
          settings[flag::kWarmCache]
              ? std::min<double>(memory, 1.1 * raw + kProgramBytes) / kWarmedBytesPerSecond
              : 0};
  if (steady) assessment.steady = RouteFor(benchmark, invocation, settings, cycle);
  if (steady && assessment.steady->writing == Writing::kFullSpeed)
    assessment.turn_seconds = kRacingTurnSeconds;
  if (seeks_steady && !steady) {
    assessment.never_steady = {
        .reason = "automatic compactions are off, so the tree can only grow",
        .remedy = "Use --regime settled, or name a fill before a step that only reads."};
  }
  return assessment;
}

Assessment Guarded(const std::function<Assessment()>& assess) try {
  return assess();
} catch (const Unsupported& error) {
  return {.error = error.what(), .unsupported = true};
} catch (const InputError& error) {
  return {.error = error.what()};
}

// One process, with the needs of the most demanding of its benchmarks.
Assessment AssessPasted(Invocation invocation) {
  TextMap pasted = GivenFlags(invocation.arguments);
  const Settings command = ParseCommandLine(invocation.arguments);
  const bool keeps_data = command[flag::kUseExistingDb];
  std::erase_if(pasted, [](const auto& flag) { return FindFlag(flag.first).traits.managed; });
  // The one default in which the driver otherwise departs from db_bench.
  pasted.try_emplace(flag::kMultireadBatched, "0");
  invocation.flags.merge(pasted);
  RequireTraceIsReplayed(command);
  Assessment all{
      .defaults = invocation.flags,
      .pasted = PastedCommand{command[flag::kBenchmarks], {}, command[flag::kDb], keeps_data},
      .only_reads = true,
      .fixed_rate = true};
  std::vector<std::string>& parts = all.pasted->parts;
  for (const ListedBenchmark& listed : ParseBenchmarkList(all.pasted->benchmarks)) {
    const Benchmark& benchmark = *listed.benchmark;
    if (keeps_data && benchmark.info.starts_empty) continue;
    const Assessment one = Guarded([&] { return AssessOne(benchmark, invocation); });
    if (!all.error) std::tie(all.error, all.unsupported) = std::tie(one.error, one.unsupported);
    const std::string& name = benchmark.info.name;
    const auto earlier = std::ranges::count_if(parts, [&](const std::string& part) {
      return part == name || part.starts_with(name + " #");
    });
    parts.push_back(!benchmark.info.measured ? ""
                    : earlier == 0           ? name
                                             : fmt::format("{} #{}", name, earlier + 1));
    all.defaults.insert(one.defaults.begin(), one.defaults.end());
    all.work_key += one.work_key;
    if (!benchmark.info.measured) continue;
    if (all.why_no_turns.empty() && !benchmark.single_action) all.why_no_turns = one.why_no_turns;
    all.turn_seconds = std::max(all.turn_seconds, one.turn_seconds);
    all.only_reads &= one.only_reads;
    all.fixed_rate &= one.fixed_rate;
    all.evicts |= one.evicts;
    if (all.readers.empty())
      std::tie(all.readers, all.threads) = std::tie(one.readers, one.threads);
    all.disk_bytes = std::max(all.disk_bytes, one.disk_bytes);
    all.rewrites |= one.rewrites;
    all.memory_bytes = std::max(all.memory_bytes, one.memory_bytes);
    all.seconds += one.seconds * (listed.warmups + listed.repeats);
  }
  return all;
}

}  // namespace

Assessment Assess(const Invocation& invocation) {
  return Guarded([&] {
    return invocation.purpose == Purpose::kPasted
               ? AssessPasted(invocation)
               : AssessOne(FindBenchmark(invocation.benchmark), invocation);
  });
}

}  // namespace rocksbench::driver
