#include "driver/modes/printer.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text.h"
#include "base/units.h"
#include "driver/data/values.h"
#include "driver/db/build_info.h"
#include "driver/db/release.h"
#include "driver/loop/worker.h"
#include "os/machine.h"

namespace rocksbench::driver {
namespace {

double Micros(Real nanos) { return nanos.value_or(0) / 1000; }

std::string LatencyText(const Latency& latency) {
  return fmt::format("mean {:.3f} p50 {:.3f} p99 {:.3f} p99.9 {:.3f} max {:.3f} micros",
                     Micros(latency.mean), Micros(latency.p50), Micros(latency.p99),
                     Micros(latency.p999), Micros(latency.max));
}

std::string TargetText(Real target, bool sustained) {
  if (!target) return "";
  return fmt::format(" (target {:.0f}, {})", *target, sustained ? "sustained" : "NOT sustained");
}

std::vector<std::string> Words(std::string_view line) {
  std::vector<std::string> words = Split(line, ' ');
  std::erase(words, "");
  return words;
}

std::string OldStallLine(const std::string& line) {
  std::map<std::string, std::string, std::less<>> counts;
  for (const std::string& item : Split(line.substr(line.find(':') + 1), ',')) {
    const std::vector<std::string> pair = Split(item, ':');
    if (pair.size() == 2) counts[pair[0]] = pair[1];
  }
  const auto count = [&](size_t cause) {
    const auto found = counts.find(kStallNames.at(cause).second);
    return found == counts.end() ? "0" : found->second;
  };
  return fmt::format(
      "Stalls(count): {} level0_slowdown, {} level0_slowdown_with_compaction, {} level0_numfiles, "
      "{} level0_numfiles_with_compaction, {} stop for pending_compaction_bytes, {} slowdown for "
      "pending_compaction_bytes, {} memtable_compaction, {} memtable_slowdown\n",
      count(0), count(1), count(2), count(3), count(4), count(5), count(6), count(7));
}

}  // namespace

void PrintHeader(const Settings& settings, const std::filesystem::path& database) {
  const Machine machine = ThisMachine();
  const double value = MeanValueSize(settings);
  const double stored = value * settings[flag::kCompressionRatio];
  const auto megabytes = [&](double value_bytes) {
    return (settings[flag::kKeySize] + value_bytes) * settings[flag::kNum] / 0x1p20;
  };
  fmt::print("Set seed to {}\n", settings[flag::kSeed]);
  fmt::print("RocksDB:    version {}\n", LibraryRelease());
  fmt::print("Date:       {:%a %b %e %T %Y}\n", fmt::localtime(std::time(nullptr)));
  fmt::print("CPU:        {} * {}\n", machine.cores, machine.cpu);
  fmt::print("Keys:       {} bytes each (+ {} bytes user-defined timestamp)\n",
             settings[flag::kKeySize],
             PlannedConfiguration(settings).families[0].options.comparator->timestamp_size());
  fmt::print("Values:     {:.0f} bytes each ({:.0f} bytes after compression)\n", value, stored);
  fmt::print("Entries:    {}\n", settings[flag::kNum]);
  fmt::print("RawSize:    {:.1f} MB (estimated)\n", megabytes(value));
  fmt::print("FileSize:   {:.1f} MB (estimated)\n", megabytes(stored));
  fmt::print("Write rate: {} bytes/second\n", settings[flag::kBenchmarkWriteRateLimit]);
  fmt::print("Read rate: {} ops/second\n", settings[flag::kBenchmarkReadRateLimit]);
  fmt::print("Cache type: {}\n", ResolveCacheType(settings[flag::kCacheType]));
  fmt::print("Units:      micros/op is one thread's time; ops/sec is the sum over all threads\n");
  if (LibraryHasAssertions()) {
    fmt::print("WARNING: Assertions are enabled; benchmarks unnecessarily slow\n");
  }
  fmt::print("{:-<48}\nDB path: [{}]\n", "", database.string());
}

void PrintResult(const Result& result) {
  fmt::print("{:<12} : {:11.3f} micros/op {:.0f} ops/sec {:.3f} seconds {} operations;",
             result.benchmark, Micros(result.thread_ns_per_op), *result.ops_per_sec,
             *result.seconds, *result.ops);
  if (result.bytes > 0) fmt::print(" {:6.1f} MB/s", *result.bytes / 0x1p20 / *result.seconds);
  if (result.found) {
    const auto lookups = result.counters.find("lookups");
    fmt::print(" ({} of {} found)", *result.found,
               lookups == result.counters.end() ? *result.ops : std::llround(lookups->second));
  }
  fmt::print("\n");
  if (result.calls > 1) fmt::print("Latency: {}\n", LatencyText(result.latency_ns));
  for (const auto& [kind, stats] : result.operations)
    fmt::print("Operation: {} {} calls; {}\n", kind, stats.ops, LatencyText(stats.latency_ns));
  if (const auto& rate = result.rate) {
    fmt::print("Rate: {:.0f} ops/sec{}; service time {}\n", *result.ops_per_sec,
               TargetText(rate->target_ops_per_sec, rate->sustained),
               LatencyText(rate->service_ns));
  }
  if (const auto& writer = result.writer) {
    fmt::print("Writer: {} operations at {:.0f} ops/sec{}; {}\n", writer->ops, writer->ops_per_sec,
               TargetText(writer->target_ops_per_sec, writer->sustained),
               LatencyText(writer->latency_ns));
  }
  if (const LsmStats lsm = result.lsm.value_or(LsmStats());
      lsm.flush_bytes > 0 || lsm.compaction_bytes > 0) {
    fmt::print("LSM: ingest {}, flush {}, compaction {}, w_amp {}, stalled {}\n",
               FormatBytes(*lsm.ingest_bytes), FormatBytes(*lsm.flush_bytes),
               FormatBytes(*lsm.compaction_bytes),
               lsm.w_amp ? fmt::format("{:.2f}", *lsm.w_amp) : "NA",
               FormatSeconds(*lsm.stall_seconds));
  }
  for (const auto& [name, value] : result.counters) {
    if (name != "lookups") fmt::print("Counter: {} {}\n", name, value);
  }
  if (const auto perf = result.details.find(std::string(kPerfContextDetail));
      perf != result.details.end())
    fmt::print("PERF_CONTEXT:\n{}\n", perf->second);
}

void PrintHistogram(const Benchmark& benchmark, const Histogram& histogram) {
  const Latency latency = histogram.Summary();
  fmt::print("Microseconds per {}:\n", benchmark.info.reads_only ? "read" : "write");
  fmt::print("Count: {} Average: {:.4f}  StdDev: {:.2f}\n", histogram.count(), Micros(latency.mean),
             histogram.StandardDeviation() / 1000);
  fmt::print("Min: {:.0f}  Median: {:.4f}  Max: {:.0f}\n", std::floor(Micros(latency.min)),
             Micros(latency.p50), std::ceil(Micros(latency.max)));
  fmt::print(
      "Percentiles: P50: {:.2f} P75: {:.2f} P99: {:.2f} P99.9: {:.2f} P99.99: {:.2f}\n{:-<54}\n",
      Micros(latency.p50), Micros(latency.p75), Micros(latency.p99), Micros(latency.p999),
      Micros(latency.p9999), "");
  // Two rows for each doubling.
  constexpr int kRow = 1 << (Buckets::kBits - 1);
  int64_t so_far = 0;
  for (int first = 0; first < Buckets::kCount; first += kRow) {
    const auto counts = histogram.counts().begin() + first;
    const int64_t count = std::accumulate(counts, counts + kRow, int64_t{0});
    if (count == 0) continue;
    so_far += count;
    const double percent = 100.0 / histogram.count();
    fmt::print("( {:11.3f}, {:11.3f} ] {:8} {:7.3f}% {:7.3f}% {}\n", Micros(Buckets::Floor(first)),
               Micros(Buckets::Floor(first + kRow)), count, count * percent, so_far * percent,
               std::string(std::lround(count * percent / 5), '#'));
  }
  fmt::print("\n");
}

void PrintWarning(const Warning& warning) {
  std::fflush(stdout);
  fmt::print(stderr, "Warning: {} {}\n", warning.finding, warning.remedy);
}

std::string LinesForBenchmarkScript(const std::string& stats) {
  std::string lines;
  ptrdiff_t added_column = 0;
  for (const std::string& line : Split(stats, '\n')) {
    if (line.starts_with("Write Stall (count):") && line.contains("memtable-limit")) {
      lines += OldStallLine(line);
    }
    std::vector<std::string> words = Words(line);
    if (const auto column = std::ranges::find(words, "WPreComp(GB)"); column != words.end()) {
      added_column = column - words.begin() + 1;  // A size is two words under one heading.
    }
    if (line.starts_with("Sum ") && added_column > 0 && added_column < std::ssize(words)) {
      words.erase(words.begin() + added_column);
      lines += fmt::format("Without the column WPreComp(GB), for benchmark.sh:\n {}\n",
                           fmt::join(words, " "));
    }
  }
  return lines;
}

void PrintStats(const Store& store) {
  for (rocksdb::ColumnFamilyHandle* family : store.families()) {
    std::string stats;
    const bool first = family == store.families()[0];
    store.db().GetProperty(family, first ? "rocksdb.stats" : "rocksdb.cfstats", &stats);
    fmt::print("\n{}\n{}", stats, LinesForBenchmarkScript(stats));
  }
}

}  // namespace rocksbench::driver
