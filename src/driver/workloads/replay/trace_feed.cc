#include "driver/workloads/replay/trace_feed.h"

#include <pthread.h>

#include "driver/db/status.h"
#include "driver/workloads/mixes/mix.h"
#include "driver/workloads/replay/trace_file.h"

namespace rocksbench::driver {
namespace {

constexpr size_t kChunkCalls = 4096, kChunkBytes = 1 << 20, kChunksAhead = 16;
constexpr uint32_t kBatchKind = Mix::kKinds;
static_assert(kOperationKinds[kBatchKind] == "batch");

uint32_t KindOfWrite(const rocksdb::WriteBatch& batch) {
  if (batch.Count() != 1) return kBatchKind;
  if (batch.HasMerge()) return Mix::kMerge;
  if (batch.HasDeleteRange()) return Mix::kDeleteRange;
  return batch.HasDelete() || batch.HasSingleDelete() ? Mix::kDelete : Mix::kPut;
}

}  // namespace

void RefuseTracedFamily() {
  throw InputError(
      "the trace uses a column family that the database lacks. Replay it on the database that it "
      "was recorded on, with --from-db, or raise num_column_families.");
}

TraceFeed::TraceFeed(SharedState& shared)
    : path_(shared.settings[flag::kTraceFile]), first_micros_(SummariseTrace(path_).first_micros) {
  for (rocksdb::ColumnFamilyHandle* family : shared.store.families())
    families_[family->GetID()] = family;
  Check(shared.store.db().NewDefaultReplayer(shared.store.families(), OpenTrace(path_), &replayer_),
        "make a replayer");
  if (const rocksdb::Status status = replayer_->Prepare(); !status.ok())
    throw InputError("RocksDB cannot read the trace '{}': {}", path_, status.ToString());
  while (ready_.size() < kChunksAhead) {
    std::shared_ptr<TraceChunk> chunk = Decode();
    if (!chunk) break;
    ready_.push_back(std::move(chunk));
  }
  decoder_ = std::thread([this] { KeepAhead(); });
}

TraceFeed::~TraceFeed() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  has_room_.notify_one();
  decoder_.join();
}

void TraceFeed::AddKey(uint32_t family, const rocksdb::Slice& key, TraceChunk& chunk) const {
  const auto found = families_.find(family);
  if (found == families_.end()) RefuseTracedFamily();
  chunk.families.push_back(found->second);
  chunk.keys.emplace_back(nullptr, key.size());
  chunk.key_bytes.append(key.data(), key.size());
}

size_t TraceFeed::Add(const rocksdb::TraceRecord& record, TraceChunk& chunk) const {
  TracedCall& call = chunk.calls.emplace_back(
      TracedCall{.type = record.GetTraceType(),
                 .micros = static_cast<int64_t>(record.GetTimestamp() - first_micros_),
                 .first = static_cast<uint32_t>(chunk.keys.size())});
  const size_t bytes_before = chunk.key_bytes.size();
  if (call.type == rocksdb::kTraceWrite) {
    constexpr size_t kBatchHeaderBytes = 12;
    const rocksdb::Slice bytes =
        static_cast<const rocksdb::WriteQueryTraceRecord&>(record).GetWriteBatchRep();
    if (bytes.size() < kBatchHeaderBytes)
      throw InputError("the trace '{}' has a damaged write. Record it again.", path_);
    call.first = chunk.batches.size();
    call.kind = KindOfWrite(chunk.batches.emplace_back(bytes.ToString()));
    return bytes.size();
  }
  if (call.type == rocksdb::kTraceGet) {
    const auto& get = static_cast<const rocksdb::GetQueryTraceRecord&>(record);
    call.kind = Mix::kGet;
    AddKey(get.GetColumnFamilyID(), get.GetKey(), chunk);
  } else if (call.type == rocksdb::kTraceMultiGet) {
    const auto& get = static_cast<const rocksdb::MultiGetQueryTraceRecord&>(record);
    const std::vector<uint32_t> families = get.GetColumnFamilyIDs();
    const std::vector<rocksdb::Slice> keys = get.GetKeys();
    call.kind = Mix::kMultiGet;
    call.lookups = keys.size();
    for (size_t i = 0; i < keys.size(); ++i) AddKey(families[i], keys[i], chunk);
  } else {
    const auto& seek = static_cast<const rocksdb::IteratorSeekQueryTraceRecord&>(record);
    call.kind = Mix::kScan;
    for (const rocksdb::Slice& key : {seek.GetKey(), seek.GetLowerBound(), seek.GetUpperBound()})
      AddKey(seek.GetColumnFamilyID(), key, chunk);
  }
  return chunk.key_bytes.size() - bytes_before;
}

std::shared_ptr<TraceChunk> TraceFeed::Decode() {
  auto chunk = std::make_shared<TraceChunk>();
  chunk->calls.reserve(kChunkCalls);
  std::unique_ptr<rocksdb::TraceRecord> record;
  for (size_t bytes = 0; bytes < kChunkBytes && chunk->calls.size() < kChunkCalls;) {
    const rocksdb::Status status = replayer_->Next(&record);
    if (status.IsIncomplete()) break;
    if (!status.ok())
      throw InputError("RocksDB cannot decode the trace '{}': {}", path_, status.ToString());
    bytes += Add(*record, *chunk);
  }
  // The keys' bytes have now stopped moving.
  const char* next = chunk->key_bytes.data();
  for (rocksdb::Slice& key : chunk->keys) {
    key = {next, key.size()};
    next += key.size();
  }
  return chunk->calls.empty() ? nullptr : chunk;
}

void TraceFeed::KeepAhead() {
  pthread_setname_np(pthread_self(), "decoder");
  std::unique_lock lock(mutex_);
  while (!decoded_) {
    has_room_.wait(lock, [this] { return closing_ || ready_.size() < kChunksAhead; });
    if (closing_) return;
    std::vector<std::shared_ptr<TraceChunk>> spent = std::exchange(spent_, {});
    lock.unlock();
    spent.clear();
    std::shared_ptr<TraceChunk> chunk;
    std::exception_ptr failure;
    try {
      chunk = Decode();
    } catch (...) {
      failure = std::current_exception();
    }
    cpu_nanos_ = ReadSystemClock(CLOCK_THREAD_CPUTIME_ID);
    lock.lock();
    failure_ = failure;
    decoded_ = !chunk;
    if (chunk) ready_.push_back(std::move(chunk));
    has_chunk_.notify_all();
  }
}

void TraceFeed::Advance(std::shared_ptr<TraceChunk>& chunk) {
  std::unique_lock lock(mutex_);
  if (!ready_.empty() && ready_.front() == chunk) {
    spent_.push_back(std::move(ready_.front()));
    ready_.pop_front();
    has_room_.notify_one();
  }
  chunk.reset();
  if (ready_.empty() && !decoded_) {
    const Nanos since = Clock::Now();
    has_chunk_.wait(lock, [this] { return decoded_ || !ready_.empty(); });
    waited_nanos_ += Clock::Now() - since;
  }
  if (failure_) std::rethrow_exception(failure_);
  if (!ready_.empty()) chunk = ready_.front();
}

}  // namespace rocksbench::driver
