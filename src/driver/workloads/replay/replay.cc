#include "driver/workloads/basic/reader.h"
#include "driver/workloads/replay/trace_feed.h"
#include "driver/workloads/replay/trace_file.h"
#include "records/operation_kinds.h"

namespace rocksbench::driver {
namespace {

const TraceSummary& TraceOf(const Settings& settings) {
  return SummariseTrace(settings[flag::kTraceFile]);
}

// The calls a second that the trace's own times offer, or 0 where they are not followed.
double TracedRate(const Settings& settings) {
  // db_bench has no full speed, so its users ask for one that no machine could keep.
  constexpr double kBeyondAnyMachine = 50e6;
  const TraceSummary& trace = TraceOf(settings);
  if (settings[flag::kRate] > 0) return 0;
  const double speed = settings[flag::kTraceReplayFastForward];
  const double rate = trace.seconds > 0 ? speed * trace.calls / trace.seconds : 0;
  return rate < kBeyondAnyMachine ? rate : 0;
}

// RocksDB's replayer would make the calls with default options, and could not read on after a seek.
class ReplayClient {
 public:
  explicit ReplayClient(Worker& worker)
      : worker_(worker),
        feed_(worker.shared.Get<TraceFeed>()),
        db_(worker.store.db()),
        reader_(worker),
        seeker_(worker) {
    const Settings& settings = worker.settings;
    for (size_t kind = 0; kind < kOperationKinds.size(); ++kind)
      latencies_[kind] = &worker.latency_by_kind[kOperationKinds[kind]];
    if (TraceOf(settings).seeks > 0) scan_length_ = settings[flag::kScanLength];
    if (const double rate = TracedRate(settings); rate > 0) {
      worker.pacer.Schedule(rate / worker.threads, false, 0);
      nanos_per_micro_ = 1000 / settings[flag::kTraceReplayFastForward];
    }
    feed_.Advance(chunk_);
  }

  bool Fetch() {
    bool advanced = false;
    for (call_ = nullptr; chunk_; feed_.Advance(chunk_), advanced = true) {
      const size_t index = chunk_->taken.fetch_add(1, std::memory_order_relaxed);
      if (index >= chunk_->calls.size()) continue;
      call_ = &chunk_->calls[index];
      break;
    }
    if (nanos_per_micro_ > 0) worker_.pacer.SetDue(call_ ? call_->micros * nanos_per_micro_ : 0);
    return advanced;
  }

  Outcome Step() {
    if (call_ == nullptr) return kNoWorkLeft;
    switch (call_->type) {
      case rocksdb::kTraceGet:
        return reader_.Get({chunk_->families[call_->first], chunk_->keys[call_->first]});
      case rocksdb::kTraceWrite:
        return Write(chunk_->batches[call_->first]);
      case rocksdb::kTraceMultiGet:
        return MultiGet();
      default:
        return Scan();
    }
  }
  void Record(Nanos latency) { latencies_[call_->kind]->Add(latency); }

 private:
  Outcome Write(rocksdb::WriteBatch& batch) {
    const rocksdb::Status status = db_.Write(worker_.store.config().write, &batch);
    if (status.IsInvalidArgument() && status.ToString().contains("column family"))
      RefuseTracedFamily();
    Check(status, "write");
    return {.bytes = static_cast<int64_t>(batch.GetDataSize())};
  }

  Outcome MultiGet() {
    const size_t count = call_->lookups;
    if (values_.size() < count) {
      values_ = std::vector<rocksdb::PinnableSlice>(count);
      statuses_.resize(count);
    }
    const rocksdb::Slice* keys = &chunk_->keys[call_->first];
    db_.MultiGet(reader_.options, count, &chunk_->families[call_->first], keys, values_.data(),
                 statuses_.data());
    Outcome outcome{.lookups = call_->lookups};
    for (size_t i = 0; i < count; ++i) {
      if (!Found(statuses_[i])) continue;
      ++outcome.found;
      outcome.bytes += keys[i].size() + values_[i].size();
      values_[i].Reset();
    }
    return outcome;
  }

  // An application seeks to prefixes, so a seek is no lookup that could be missed.
  Outcome Scan() {
    const rocksdb::Slice* keys = &chunk_->keys[call_->first];
    seeker_.options.iterate_lower_bound = keys[1].empty() ? nullptr : &keys[1];
    seeker_.options.iterate_upper_bound = keys[2].empty() ? nullptr : &keys[2];
    const auto entry = seeker_.NewIterator(chunk_->families[call_->first]);
    const bool reverse = call_->type == rocksdb::kTraceIteratorSeekForPrev;
    reverse ? entry->SeekForPrev(keys[0]) : entry->Seek(keys[0]);
    return seeker_.ReadOn(*entry, entry->Valid(), scan_length_, reverse, {});
  }

  Worker& worker_;
  TraceFeed& feed_;
  rocksdb::DB& db_;
  PointReader reader_;
  Seeker seeker_;
  int64_t scan_length_ = 0;
  double nanos_per_micro_ = 0;
  std::shared_ptr<TraceChunk> chunk_;
  const TracedCall* call_ = nullptr;
  std::vector<rocksdb::PinnableSlice> values_;
  std::vector<rocksdb::Status> statuses_;
  std::array<LatencyRecorder*, kOperationKinds.size()> latencies_{};
};

void RequireReplayable(const Settings& settings) {
  if (!settings.Has(flag::kTraceFile))
    throw InputError("replay needs a trace of DB::StartTrace; name it with trace_file");
  if (settings[flag::kRate] > 0 && settings.Given(flag::kTraceReplayFastForward) &&
      settings[flag::kTraceReplayFastForward] > 0)
    throw InputError("rate and trace_replay_fast_forward both set the pace; give only one");
  TraceOf(settings);
}

double ReplaySeconds(const Settings& settings) {
  constexpr double kFullSpeed = 250e3;
  const double rate = std::max<double>(TracedRate(settings), settings[flag::kRate]);
  return TraceOf(settings).calls / (rate > 0 ? std::min(rate, kFullSpeed) : kFullSpeed);
}

void ReviewReplay(SharedState& shared, Result& result) {
  const Settings settings = shared.settings.Unwatched();
  const TraceFeed& feed = shared.Get<TraceFeed>();
  result.counters[std::string(kHarnessCpuCounter)] = feed.DecodingCpuSeconds();
  if (const int64_t seeks = TraceOf(settings).seeks; seeks > 0) {
    result.details[std::string(kAssumedScanLength)] = std::to_string(settings[flag::kScanLength]);
    if (!settings.Given(flag::kScanLength)) {
      result.warnings.push_back(
          {"scans-not-traced",
           fmt::format("A trace holds no Next or Prev, so its {} seeks read no entry.", seeks),
           "Set scan_length to the entries that a scan of the application reads on average."});
    }
  }
  const auto counted = result.counters.find("lookups");
  const double lookups = counted != result.counters.end() ? counted->second : *result.ops;
  if (result.found && *result.found < lookups / 2 && shared.store.sample() == nullptr) {
    result.warnings.push_back(
        {"trace-keys-missing",
         fmt::format("The trace's lookups found only {:.0f}% of their keys.",
                     100 * *result.found / lookups),
         "If the application finds more, replay on a copy of its database, with --from-db."});
  }
  constexpr double kLittleWaiting = 0.02, kLeastSeconds = 0.1;
  const double waited = feed.WaitedSeconds() / *result.threads;
  if (waited > std::max(kLeastSeconds, kLittleWaiting * *result.seconds)) {
    result.warnings.push_back(
        {"decoder-behind",
         fmt::format("Calls waited for the trace to be decoded for {:.0f}% of the time, which "
                     "lowers the throughput.",
                     100 * waited / *result.seconds),
         "Leave a core free for the decoder: use fewer threads."});
  }
}

}  // namespace

std::vector<Benchmark> ReplayBenchmarks() {
  return {{
      .info = {.name = "replay",
               .help = "Makes the calls of trace_file, once. Each seek reads scan_length entries, "
                       "or none unless that is given.",
               .reads = true,
               .leaves_state = true,
               .needs = "fillseq",
               .shaped_by = {flag::kTraceFile}},
      .foreground = {.name = "client", .run = Drive<ReplayClient>},
      .defaults = {{flag::kScanLength, "0"}},
      .finds = Finds::kAnyShare,
      .adjust =
          [](const Settings& settings) {
            return settings.With(flag::kThreads, std::max(settings[flag::kThreads],
                                                          settings[flag::kTraceReplayThreads]));
          },
      .validate = RequireReplayable,
      .prepare = [](SharedState& shared) { shared.Get<TraceFeed>(); },
      .seconds = ReplaySeconds,
      .own_rate = TracedRate,
      .review = ReviewReplay,
  }};
}

}  // namespace rocksbench::driver
