#include "driver/loop/execution.h"

#include "base/text.h"
#include "driver/db/maintenance.h"
#include "driver/db/release.h"
#include "driver/loop/review.h"

namespace rocksbench::driver {

Settings SettingsFor(const Benchmark& benchmark, const Settings& settings) {
  Settings own = settings.WithDefaults(benchmark.defaults);
  if (benchmark.adjust != nullptr) own = benchmark.adjust(own);
  if (!benchmark.info.measured || benchmark.single_action) return own.With(flag::kRate, 0);
  if (!benchmark.info.reads_only || own[flag::kBenchmarkReadRateLimit] == 0) return own;
  return own.With(flag::kRate, own[flag::kBenchmarkReadRateLimit]);
}

Execution::Execution(Store& store, const Benchmark& benchmark, const Settings& settings,
                     int position, IntervalSink sink)
    : benchmark_(benchmark),
      shared_(store, SettingsFor(benchmark, settings),
              StableHash(
                  fmt::format("{} {} {}", settings[flag::kSeed], benchmark.info.name, position))),
      sink_(std::move(sink)),
      perf_(benchmark.info.measured ? settings[flag::kPerfControl] : ""),
      interval_(ToNanos(settings[flag::kReportIntervalSeconds])) {
  if (interval_ == 0) interval_ = ToNanos(1);
  if (benchmark.prepare != nullptr) benchmark.prepare(shared_);
  prepared_ = benchmark.prepare != nullptr;
  if (benchmark.info.measured) WarmUp();
  const Nanos duration = benchmark.info.timed ? ToNanos(shared_.settings[flag::kDuration]) : 0;
  threads_.emplace(shared_, benchmark.foreground, benchmark.background, duration);
}

void Execution::WarmUp() {
  const Settings& settings = shared_.settings;
  if (benchmark_.info.reads && settings[flag::kWarmCache]) {
    prepared_ = true;
    WarmCaches(shared_.store, settings);
  }
  if (settings[flag::kEvictPageCache]) evictor_.emplace(shared_.store.db().GetName());
  if (!benchmark_.info.reads_only || settings[flag::kWarmup] == 0) return;
  prepared_ = true;
  // Other keys than the measured ones, which would otherwise be found in the caches.
  SharedState shared(shared_.store, settings.With(flag::kRate, 0), shared_.seed + 1);
  if (benchmark_.prepare != nullptr) benchmark_.prepare(shared);
  ThreadGroup threads(shared, benchmark_.foreground, {}, ToNanos(settings[flag::kWarmup]));
  threads.Start();
  while (!threads.WaitUntil(kNever)) continue;
  threads.Join();
}

void Execution::Start() {
  // Back to back, one benchmark's count goes on from the last one's, so that no job falls between.
  if (prepared_ || shared_.store.counted().empty())
    shared_.store.counted() = ReadLsmCounters(shared_.store);
  mark_ = MarkAt(0);
  next_interval_ = interval_;
  perf_.Switch(true);
  process_.emplace();
  threads_->Start();
}

bool Execution::RunFor(Nanos slice) {
  if (!process_) Start();
  const Nanos begin = threads_->begin();
  const Nanos slice_end = Clock::Now() - begin + std::min(slice, kNever / 2);
  while (!threads_->WaitUntil(begin + std::min({slice_end, next_interval_, drift_.next_due()}))) {
    const Nanos now = Clock::Now() - begin;
    if (now >= drift_.next_due()) drift_.Add(now, threads_->Ops());
    if (now >= next_interval_) {
      EndInterval(now);
      next_interval_ = (now / interval_ + 1) * interval_;
    }
    if (now >= slice_end) return false;
  }
  perf_.Switch(false);
  return true;
}

Execution::Mark Execution::MarkAt(Nanos time) const {
  return {time,
          threads_->Ops(),
          threads_->WriterOps().value_or(0),
          shared_.store.jobs().flushes,
          shared_.store.jobs().compactions,
          ReadWriteCounters(shared_.store),
          threads_->Latencies()};
}

void Execution::EndInterval(Nanos time) {
  const Mark before = std::exchange(mark_, MarkAt(time));
  const Histogram latencies = mark_.latencies.Since(before.latencies);
  const double seconds = ToSeconds(time - before.time);
  sink_(
      {.benchmark = benchmark_.info.name,
       .end_seconds = ToSeconds(time),
       .seconds = seconds,
       .ops = mark_.ops - before.ops,
       .ops_per_sec = (mark_.ops - before.ops) / seconds,
       .writer_ops = benchmark_.background.empty() ? Count() : mark_.writer_ops - before.writer_ops,
       .p50_ns = latencies.Percentile(0.5),
       .p99_ns = latencies.Percentile(0.99),
       .p999_ns = latencies.Percentile(0.999),
       .stall_seconds = StallSecondsBetween(before.writes, mark_.writes),
       .flushes = mark_.flushes - before.flushes,
       .compactions = mark_.compactions - before.compactions});
}

Result Execution::Finish() {
  threads_->Join();
  const Nanos length = threads_->Ended() - threads_->begin();
  // A last sliver would show a wild rate.
  if (benchmark_.info.measured && (mark_.time == 0 || length - mark_.time > interval_ / 10)) {
    EndInterval(std::max<Nanos>(length, mark_.time + 1));
  }
  if (benchmark_.info.measured && shared_.settings[flag::kSettleAfter]) {
    Flush(shared_.store);
    WaitForCompactions(shared_.store, shared_.settings);
  }
  const ProcessStats process = process_->Read();
  const Nanos harness_cpu = threads_->SpinNanos() + (evictor_ ? evictor_->cpu_nanos() : 0);
  evictor_.reset();

  Result result = threads_->Summary();
  result.benchmark = benchmark_.info.name;
  result.process = process;
  result.drift = drift_.Drift(length, *result.ops);
  LsmCounters& counted = shared_.store.counted();
  const LsmCounters before = std::exchange(counted, ReadLsmCounters(shared_.store));
  result.lsm = LsmStatsBetween(shared_.store, before, counted);
  if (!benchmark_.single_action) result.lsm->wal_bytes = threads_->FileBytesWritten();
  if (result.ops > 0) {
    const Nanos cpu = ToNanos(process.user_seconds + process.system_seconds) - harness_cpu;
    result.cpu_ns_per_op = static_cast<double>(std::max<Nanos>(cpu, 0)) / *result.ops;
  }
  AddCacheFigures(*result.reads);
  AddWarnings(result);
  Review(benchmark_, shared_, result);
  if (benchmark_.check != nullptr) benchmark_.check(shared_);
  shared_.AddNotesTo(result);
  return result;
}

void Execution::AddCacheFigures(ReadStats& reads) const {
  const Configuration& config = shared_.store.config();
  // RocksDB verifies a block each time that it fetches one from a file, and at no other time.
  const auto* table = TableOptions(config.families[0].options);
  const bool has_checksum = table != nullptr && table->checksum != rocksdb::kNoChecksum;
  reads.checksums_verified = config.read.verify_checksums && has_checksum ? reads.cache_misses : 0;
  if (!config.cache) return;
  reads.cache_usage_bytes = CacheUsage(*config.cache);
  reads.cache_capacity_bytes = CacheCapacity(*config.cache);
}

void Execution::AddWarnings(Result& result) const {
  const Configuration& config = shared_.store.config();
  if (config.db.allow_mmap_reads && config.cache && result.reads->data_block_hits == 0 &&
      result.reads->data_block_misses > 100) {
    result.warnings.push_back({"mmap-bypasses-cache",
                               "With mmap_read=1, uncompressed blocks bypass the block cache, so "
                               "cache_size does not apply and every read fetches its block anew.",
                               "Compress the files to use the cache, or try verify_checksum=0."});
  }
}

}  // namespace rocksbench::driver
