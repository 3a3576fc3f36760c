#include "analysis/figures.h"

#include <algorithm>
#include <set>
#include <unordered_map>

namespace rocksbench {
namespace {

template <auto Member>
Real ServiceTime(const Result& result) {
  return result.rate ? result.rate->service_ns.*Member : Real();
}

// A workload whose operations are not one lookup each counts its lookups.
Real KeyLookups(const Result& result) {
  const auto counted = result.counters.find("lookups");
  return counted != result.counters.end() ? Real(counted->second) : Real(result.ops);
}

Real CacheLookups(const Result& result) {
  return result.reads ? Real(result.reads->cache_hits + result.reads->cache_misses) : Real();
}

Real CpuNanoseconds(const Result& result) {
  return result.cpu_ns_per_op && result.ops ? Real(*result.cpu_ns_per_op * *result.ops) : Real();
}

Real WriterP99(const Result& result) {
  return result.writer ? result.writer->latency_ns.p99 : Real();
}

using enum Unit;
constexpr Figure kFigures[] = {
    {"ops_per_sec", "ops/s", kAmount, Own<&Result::ops_per_sec>},
    {"ops", "ops", kAmount, Own<&Result::ops>},
    {"seconds", "time", kSeconds, Own<&Result::seconds>},
    {"threads", "threads", kAmount, Own<&Result::threads>},
    {"bytes_per_sec", "bytes/s", kBytes, Quotient<Own<&Result::bytes>, Own<&Result::seconds>>},
    {"found_ratio", "found", kShare, Quotient<Own<&Result::found>, KeyLookups>},
    {"drift", "drift", kFactor, Own<&Result::drift>},
    {"thread_ns_per_op", "time/op", kNanoseconds, Own<&Result::thread_ns_per_op>},
    {"cpu_ns_per_op", "CPU/op", kNanoseconds, Own<&Result::cpu_ns_per_op>},
    {"p50_ns", "p50", kNanoseconds, CallLatency<&Latency::p50>},
    {"p75_ns", "p75", kNanoseconds, CallLatency<&Latency::p75>},
    {"p99_ns", "p99", kNanoseconds, CallLatency<&Latency::p99>},
    {"p999_ns", "p99.9", kNanoseconds, CallLatency<&Latency::p999>},
    {"p9999_ns", "p99.99", kNanoseconds, CallLatency<&Latency::p9999>},
    {"max_ns", "max", kNanoseconds, CallLatency<&Latency::max>},

    {"target_ops_per_sec", "offered/s", kAmount,
     PartOf<&Result::rate, &RateStats::target_ops_per_sec>},
    {"service_p50_ns", "service p50", kNanoseconds, ServiceTime<&Latency::p50>},
    {"service_p99_ns", "service p99", kNanoseconds, ServiceTime<&Latency::p99>},

    {"writer_ops_per_sec", "writes/s", kAmount, kWriter<&BackgroundStats::ops_per_sec>},
    {"writer_target_ops_per_sec", "target/s", kAmount,
     kWriter<&BackgroundStats::target_ops_per_sec>},
    {"writer_p99_ns", "write p99", kNanoseconds, WriterP99},

    {"w_amp", "w-amp", kFactor, kLsm<&LsmStats::w_amp>},
    {"ingest_bytes", "ingest", kBytes, kLsm<&LsmStats::ingest_bytes>},
    {"flush_bytes", "flush", kBytes, kLsm<&LsmStats::flush_bytes>},
    {"compaction_bytes", "compaction", kBytes, kLsm<&LsmStats::compaction_bytes>},
    {"job_seconds", "job time", kSeconds, SumOfLevels<&LevelStats::seconds>},
    {"job_cpu_seconds", "job CPU", kSeconds, SumOfLevels<&LevelStats::cpu_seconds>},
    {"stalls", "stalls", kAmount, kLsm<&LsmStats::stalls>},
    {"stall_seconds", "stall time", kSeconds, kLsm<&LsmStats::stall_seconds>},
    {"stall_ratio", "stalled", kShare,
     Quotient<kLsm<&LsmStats::stall_seconds>, Own<&Result::seconds>>},
    {"size_bytes", "size", kBytes, kLsm<&LsmStats::size_bytes>},
    {"pending_compaction_bytes", "debt", kBytes, kLsm<&LsmStats::pending_compaction_bytes>},
    {"keys_written", "writes", kAmount, kLsm<&LsmStats::keys_written>},
    {"wal_bytes", "WAL", kBytes, kLsm<&LsmStats::wal_bytes>},
    {"wal_bytes_per_write", "WAL/write", kBytes,
     Quotient<kLsm<&LsmStats::wal_bytes>, kLsm<&LsmStats::keys_written>>},
    {"cpu_ns_per_write", "CPU/write", kNanoseconds,
     Quotient<CpuNanoseconds, kLsm<&LsmStats::keys_written>>},

    {"cache_lookups_per_op", "lookups/op", kAmount, kPerOp<CacheLookups>},
    {"cache_hit_ratio", "cache hits", kShare,
     Quotient<kReads<&ReadStats::cache_hits>, CacheLookups>},
    {"cache_capacity_bytes", "cache", kBytes, kReads<&ReadStats::cache_capacity_bytes>},
    {"data_block_hits_per_op", "data hits/op", kAmount,
     kPerOp<kReads<&ReadStats::data_block_hits>>},
    {"checksums_per_op", "checksums/op", kAmount, kPerOp<kReads<&ReadStats::checksums_verified>>},
    {"versions_skipped", "versions skipped", kAmount, kReads<&ReadStats::versions_skipped>},
    {"versions_skipped_per_op", "versions/op", kAmount,
     kPerOp<kReads<&ReadStats::versions_skipped>>},
    {"tombstones_skipped_per_op", "tombstones/op", kAmount,
     kPerOp<kReads<&ReadStats::tombstones_skipped>>},

    {"storage_read_bytes_per_op", "read/op", kBytes,
     kPerOp<kProcess<&ProcessStats::storage_read_bytes>>},
    {"storage_write_bytes_per_op", "written/op", kBytes,
     kPerOp<kProcess<&ProcessStats::storage_write_bytes>>},
    {"context_switches_per_op", "switches/op", kAmount,
     kPerOp<kProcess<&ProcessStats::context_switches>>},
    {"peak_rss_bytes", "peak RSS", kBytes, kProcess<&ProcessStats::peak_rss_bytes>},
};

}  // namespace

std::span<const Figure> Figures() { return kFigures; }

const Figure& FindFigure(std::string_view name) {
  static const auto by_name = [] {
    std::unordered_map<std::string_view, const Figure*> all;
    for (const Figure& figure : kFigures) all[figure.name] = &figure;
    return all;
  }();
  return *by_name.at(name);
}

Real MeanOf(const Cell& cell, std::string_view figure) {
  return MeanOver(cell, FindFigure(figure).read);
}

bool AnyArmHas(const Comparison& comparison, std::string_view figure) {
  return std::ranges::any_of(comparison.cells,
                             [&](const Cell& cell) { return MeanOf(cell, figure) > 0; });
}

Unit UnitOfCounter(std::string_view name) {
  if (name.ends_with("bytes") || name.ends_with("bytes_per_sec")) return kBytes;
  if (name.ends_with("seconds")) return kSeconds;
  return name.ends_with("_ns") ? kNanoseconds : kAmount;
}

std::vector<LevelFigures> MeanLevels(const Cell& cell) {
  std::vector<const LsmStats*> trials;
  ForEachResult(cell, [&](const Result& result) {
    if (result.lsm) trials.push_back(&*result.lsm);
  });
  // A trial that lacks a level counts as zero for it.
  std::map<std::string, LevelFigures, LevelOrder> levels;
  const auto add = [&](Real& mean, Real value) {
    if (value) mean = mean.value_or(0) + *value / trials.size();
  };
  for (const LsmStats* trial : trials) {
    for (const LevelStats& level : trial->levels) {
      LevelFigures& means = levels[level.level];
      means.level = level.level;
      add(means.files, level.files);
      add(means.size_bytes, level.size_bytes);
      add(means.read_bytes, level.read_bytes);
      add(means.write_bytes, level.write_bytes);
      add(means.moved_bytes, level.moved_bytes);
      add(means.jobs, level.jobs);
      add(means.seconds, level.seconds);
      add(means.cpu_seconds, level.cpu_seconds);
      for (const auto& [codec, bytes] : level.codec_bytes) {
        means.codec_bytes[codec] += static_cast<double>(bytes) / trials.size();
      }
    }
  }
  std::vector<LevelFigures> used;
  for (auto& [order, means] : levels) {
    if (means.InUse()) used.push_back(std::move(means));
  }
  return used;
}

bool CodecsDiffer(const Comparison& comparison) {
  std::set<std::set<std::string>> distinct;
  for (const Cell& cell : comparison.cells) {
    std::set<std::string> codecs;
    for (const LevelFigures& level : MeanLevels(cell)) {
      for (const auto& [codec, bytes] : level.codec_bytes) codecs.insert(codec);
    }
    if (!codecs.empty()) distinct.insert(std::move(codecs));
  }
  return distinct.size() > 1;
}

bool CacheSizesDiffer(const Comparison& comparison) {
  std::set<double> sizes;
  for (const Cell& cell : comparison.cells) {
    if (const Real size = MeanOf(cell, "cache_capacity_bytes")) sizes.insert(*size);
  }
  return sizes.size() > 1;
}

std::map<std::string, double> MeanCounters(const Cell& cell) {
  std::map<std::string, double> means;
  int64_t trials = 0;
  ForEachResult(cell, [&](const Result& result) {
    ++trials;
    for (const auto& [name, total] : result.counters) means[name] += total;
  });
  for (auto& [name, sum] : means) sum /= trials;
  return means;
}

}  // namespace rocksbench
