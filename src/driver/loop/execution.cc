#include "driver/loop/execution.h"

#include <cmath>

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
                     int position, Timeline::Sink sink, Length length)
    : store_(store),
      benchmark_(benchmark),
      settings_(SettingsFor(benchmark, settings)),
      seed_(StableHash(
          fmt::format("{} {} {}", settings[flag::kSeed], benchmark.info.name, position))),
      perf_(benchmark.info.measured ? settings[flag::kPerfControl] : ""),
      timeline_(store,
                {.benchmark = benchmark.info.name,
                 .writer_ops = benchmark.background.empty() ? Count() : 0},
                ToNanos(settings[flag::kReportIntervalSeconds] > 0
                            ? settings[flag::kReportIntervalSeconds]
                            : 1),
                std::move(sink)) {
  NewSharedState();
  prepared_ = benchmark.prepare != nullptr;
  // A reader that is stopped and started again is warmed before each start.
  if (benchmark.info.measured && (length == Length::kAsFlagsSay || Writes(benchmark, settings)))
    WarmUp();
  Prepare(length);
}

void Execution::NewSharedState() {
  shared_.emplace(store_, settings_, seed_);
  if (benchmark_.prepare != nullptr) benchmark_.prepare(*shared_);
}

void Execution::WarmUp() {
  if (benchmark_.info.reads && settings_[flag::kWarmCache]) {
    prepared_ = true;
    WarmCaches(store_, settings_);
  }
  if (settings_[flag::kEvictPageCache] && !evictor_) evictor_.emplace(store_.db().GetName());
  if (!benchmark_.info.reads_only || settings_[flag::kWarmup] == 0) return;
  prepared_ = true;
  // Other keys than the measured ones, which would otherwise be found in the caches.
  SharedState shared(store_, settings_.With(flag::kRate, 0), seed_ + 1);
  if (benchmark_.prepare != nullptr) benchmark_.prepare(shared);
  ThreadGroup threads(shared, benchmark_.foreground, {}, ToNanos(settings_[flag::kWarmup]));
  threads.Start();
  while (!threads.WaitUntil(kNever)) continue;
  threads.Join();
}

void Execution::Prepare(Length length) {
  if (threads_) {
    if (!in_one_piece_) earlier_windows_.push_back(threads_->Summary());
    threads_.reset();
    seed_ += 2;
    NewSharedState();
  }
  const Nanos duration = length == Length::kUntilStopped ? kUntilStopped
                         : benchmark_.info.timed         ? ToNanos(settings_[flag::kDuration])
                                                         : 0;
  threads_.emplace(*shared_, benchmark_.foreground, benchmark_.background, duration);
}

void Execution::Start(Turns* turns) {
  turns_ = turns;
  // Back to back, one benchmark's count goes on from the last one's, so that no job falls between.
  if (prepared_ || store_.counted().empty()) store_.counted() = ReadLsmCounters(store_);
  timeline_.Start();
  process_.emplace();
  Go();
  begin_ = threads_->begin();
}

void Execution::Go() {
  threads_->Start();
  running_ = true;
}

void Execution::Stop() {
  if (!running_) return;
  threads_->Join();
  stopped_ = Read();
  running_ = false;
}

void Execution::Run(Turns* turns) {
  perf_.Switch(true);
  Start(turns);
  while (Pass(kUntilStopped)) continue;
  perf_.Switch(false);
}

bool Execution::Pass(Nanos time) {
  const Nanos end = Clock::Now() + time;
  while (true) {
    const Nanos turn_end = turns_ != nullptr ? turns_->end() : kNever;
    const Nanos due = begin_ + std::min(timeline_.next_due(), drift_.next_due());
    if (threads_->WaitUntil(std::min({end, turn_end, due}))) return false;
    const Nanos now = Clock::Now();
    if (now - begin_ >= drift_.next_due()) drift_.Add(now - begin_, threads_->Ops());
    if (now - begin_ >= timeline_.next_due()) timeline_.Cut(now - begin_, Read());
    if (now >= turn_end) turns_->Yield(TurnEnd::kPaused);
    if (now >= end) return true;
  }
}

void Execution::AwaitOtherArms() {
  if (turns_ != nullptr) turns_->Yield(TurnEnd::kWaiting);
}

void Execution::BeginMeasuring(Phase phase) {
  in_one_piece_ = false;
  base_ = Read();
  timeline_.Cut(elapsed(), base_);
  timeline_.SetPhase(phase);
  store_.counted() = ReadLsmCounters(store_);
  process_.emplace();
}

Totals Execution::Read() const { return running_ ? threads_->Read().Add(stopped_) : stopped_; }

Result Execution::Finish(const std::optional<Totals>& estimate) {
  Stop();
  const Nanos length = threads_->Ended() - begin_;
  if (benchmark_.info.measured) timeline_.End(length, stopped_);
  if (benchmark_.info.measured && settings_[flag::kSettleAfter]) {
    Flush(store_);
    WaitForCompactions(store_, settings_);
  }
  ProcessStats process = process_->Read();
  const Nanos evictor_cpu = evictor_ ? evictor_->cpu_nanos() : 0;
  evictor_.reset();

  Result result = threads_->Summary();
  PoolReads(result, earlier_windows_);
  result.benchmark = benchmark_.info.name;
  LsmCounters& counted = store_.counted();
  const LsmCounters before = std::exchange(counted, ReadLsmCounters(store_));
  result.lsm = LsmStatsBetween(store_, before, counted);
  if (!benchmark_.single_action) result.lsm->wal_bytes = threads_->FileBytesWritten();
  AddCacheFigures(*result.reads);
  AddWarnings(result);
  Review(benchmark_, *shared_, result);
  if (benchmark_.check != nullptr) benchmark_.check(*shared_);
  shared_->AddNotesTo(result);

  const Totals totals = estimate.value_or(Measured());
  double harness_seconds = totals.spin_seconds + ToSeconds(evictor_cpu);
  if (in_one_piece_) {
    result.drift = drift_.Drift(length, *result.ops);
  } else {
    // The threads' own count of these includes their lead-in.
    const double written = benchmark_.info.reads_only ? totals.writer_ops : totals.ops;
    const double all = benchmark_.info.reads_only ? threads_->Read().writer_ops : *result.ops;
    if (result.lsm) {
      result.lsm->wal_bytes = all > 0 ? std::llround(*result.lsm->wal_bytes * written / all) : 0;
      result.lsm->seconds = totals.seconds;
    }
    Restate(result, totals);
    if (totals.ops > 0)
      result.thread_ns_per_op = 1e9 * totals.seconds * *result.threads / totals.ops;
    process.user_seconds = totals.user_seconds;
    process.system_seconds = totals.system_seconds;
    harness_seconds =
        totals.spin_seconds + ToSeconds(evictor_cpu) * totals.seconds / ToSeconds(length);
  }
  if (const auto own = result.counters.extract(std::string(kHarnessCpuCounter)))
    harness_seconds += own.mapped();
  result.process = process;
  if (result.ops > 0) {
    const double cpu_seconds = process.user_seconds + process.system_seconds - harness_seconds;
    result.cpu_ns_per_op = 1e9 * std::max(cpu_seconds, 0.0) / *result.ops;
  }
  return result;
}

void Execution::AddCacheFigures(ReadStats& reads) const {
  const Configuration& config = store_.config();
  // RocksDB verifies a block each time that it fetches one from a file, and at no other time.
  const auto* table = TableOptions(config.families[0].options);
  const bool has_checksum = table != nullptr && table->checksum != rocksdb::kNoChecksum;
  reads.checksums_verified = config.read.verify_checksums && has_checksum ? reads.cache_misses : 0;
  if (!config.cache) return;
  reads.cache_usage_bytes = CacheUsage(*config.cache);
  reads.cache_capacity_bytes = CacheCapacity(*config.cache);
}

void Execution::AddWarnings(Result& result) const {
  const Configuration& config = store_.config();
  if (config.db.allow_mmap_reads && config.cache && result.reads->data_block_hits == 0 &&
      result.reads->data_block_misses > 100) {
    result.warnings.push_back({"mmap-bypasses-cache",
                               "With mmap_read=1, uncompressed blocks bypass the block cache, so "
                               "cache_size does not apply and every read fetches its block anew.",
                               "Compress the files to use the cache, or try verify_checksum=0."});
  }
}

}  // namespace rocksbench::driver
