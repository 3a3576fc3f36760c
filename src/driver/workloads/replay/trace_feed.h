#pragma once

#include <rocksdb/trace_record.h>
#include <rocksdb/utilities/replayer.h>
#include <rocksdb/write_batch.h>

#include <condition_variable>
#include <deque>
#include <thread>

#include "driver/loop/shared_state.h"

namespace rocksbench::driver {

// One call of a trace, ready to be made.
struct TracedCall {
  rocksdb::TraceType type = rocksdb::kTraceNone;
  uint32_t kind = 0;   // In kOperationKinds.
  int64_t micros = 0;  // Since the trace's first call.
  uint32_t first = 0;  // Its place among the chunk's batches, or its keys.
  uint32_t lookups = 0;
};

// A stretch of a trace. Threads take its calls in turn.
struct TraceChunk {
  std::vector<TracedCall> calls;
  std::deque<rocksdb::WriteBatch> batches;
  std::vector<rocksdb::Slice> keys;  // A seek's is followed by its lower and its upper bound.
  std::vector<rocksdb::ColumnFamilyHandle*> families;  // One for each key.
  std::string key_bytes;
  alignas(64) std::atomic<size_t> taken = 0;
};

// Decodes a trace through RocksDB's replayer on a thread of its own, a bounded stretch ahead of
// the threads that make the calls.
class TraceFeed {
 public:
  // Decodes the first stretch. Throws InputError.
  explicit TraceFeed(SharedState& shared);
  ~TraceFeed();

  // Replaces a chunk that is used up, or null, by the next; at the trace's end, by null. Throws
  // what decoding threw.
  void Advance(std::shared_ptr<TraceChunk>& chunk);

  // Both count from the end of the constructor.
  double DecodingCpuSeconds() const { return ToSeconds(cpu_nanos_); }
  double WaitedSeconds() const { return ToSeconds(waited_nanos_); }  // Summed over the threads.

 private:
  std::shared_ptr<TraceChunk> Decode();  // Null at the end.
  // Returns the bytes that the call holds.
  size_t Add(const rocksdb::TraceRecord& record, TraceChunk& chunk) const;
  void AddKey(uint32_t family, const rocksdb::Slice& key, TraceChunk& chunk) const;
  void KeepAhead();

  std::string path_;
  uint64_t first_micros_;
  std::map<uint32_t, rocksdb::ColumnFamilyHandle*> families_;  // By id.
  std::unique_ptr<rocksdb::Replayer> replayer_;

  std::mutex mutex_;
  std::condition_variable has_room_, has_chunk_;
  std::deque<std::shared_ptr<TraceChunk>> ready_;
  std::vector<std::shared_ptr<TraceChunk>> spent_;  // So that the decoder frees them.
  bool decoded_ = false, closing_ = false;
  std::exception_ptr failure_;
  std::atomic<Nanos> cpu_nanos_ = 0, waited_nanos_ = 0;
  std::thread decoder_;
};

// Throws InputError.
[[noreturn]] void RefuseTracedFamily();

}  // namespace rocksbench::driver
