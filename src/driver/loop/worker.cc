#include "driver/loop/worker.h"

#include <fmt/core.h>
#include <pthread.h>
#include <rocksdb/iostats_context.h>
#include <rocksdb/perf_context.h>

#include "base/text.h"

namespace rocksbench::driver {

Worker::Worker(SharedState& shared, StartLine& line, const Role& role, bool foreground, int index)
    : shared(shared),
      store(shared.store),
      settings(shared.settings),
      role(role),
      foreground(foreground),
      index(index),
      threads(ThreadCount(role, shared.settings)),
      seed(StableHash(fmt::format("{} {} {} {}", shared.seed, role.name, foreground, index))),
      pacer(shared.stopping, seed + 1),
      line_(line) {}

void Worker::Run() {
  pthread_setname_np(pthread_self(), role.name);
  try {
    role.run(*this);
  } catch (...) {
    failure = std::current_exception();
    shared.stopping = true;
    if (!arrived_) line_.ready.count_down();
  }
}

Nanos Worker::Begin() {
  const bool by_time = foreground && line_.duration > 0;
  if (role.quota != nullptr && !by_time) quota_ = role.quota(settings);
  if (foreground) {
    pacer.AddExtraWork(settings[flag::kExtraWork]);
    if (const double rate = settings[flag::kRate]; rate > 0) {
      pacer.Schedule(rate / threads, settings[flag::kArrivals] == "poisson",
                     static_cast<double>(index) / threads);
    }
  }
  rocksdb::get_perf_context()->Reset();
  rocksdb::get_iostats_context()->Reset();
  arrived_ = true;
  line_.ready.count_down();
  line_.go.wait();
  if (by_time) deadline_ = line_.begin + line_.duration;
  // A thread that woke late owes no latency for it, unless it keeps a schedule.
  pacer.Begin(line_.begin);
  return Clock::Now();
}

void Worker::End(const Outcome& sum, Nanos now) {
  total = sum;
  ended = now;
  const rocksdb::PerfContext& perf = *rocksdb::get_perf_context();
  reads.cache_hits = perf.block_cache_hit_count;
  reads.cache_misses = perf.block_read_count;
  reads.data_block_hits = perf.block_cache_hit_count - perf.block_cache_index_hit_count -
                          perf.block_cache_filter_hit_count;
  reads.data_block_misses = perf.block_read_count - perf.index_block_read_count -
                            perf.filter_block_read_count - perf.compression_dict_block_read_count;
  // RocksDB counts the entry that an iterator moves on from as skipped, too.
  const int64_t skipped = perf.internal_key_skipped_count + perf.internal_recent_skipped_count;
  reads.versions_skipped = std::max<int64_t>(0, skipped - sum.moves);
  reads.tombstones_skipped = perf.internal_delete_skipped_count;
  file_bytes_written = rocksdb::get_iostats_context()->bytes_written;
}

}  // namespace rocksbench::driver
