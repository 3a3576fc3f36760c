#pragma once

#include <rocksdb/trace_reader_writer.h>

#include <memory>

// The files that DB::StartTrace writes. Each function throws InputError for one that cannot be
// read, is cut, or is something else.
namespace rocksbench::driver {

struct TraceSummary {
  int64_t calls = 0;
  int64_t seeks = 0;
  uint64_t first_micros = 0;  // The time of the first call.
  double seconds = 0;         // From there to the last.
};

// Reads the whole file, once in a process.
const TraceSummary& SummariseTrace(const std::string& path);
// A hash of its content, likewise.
const std::string& TraceFingerprint(const std::string& path);

// RocksDB's own reader makes two system calls for each record; this one buffers.
std::unique_ptr<rocksdb::TraceReader> OpenTrace(const std::string& path);

}  // namespace rocksbench::driver
