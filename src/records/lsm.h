#pragma once

#include <vector>

#include "base/fields.h"

namespace rocksbench {

// Flush and compaction work that wrote to one level, and the level's contents at the end.
struct LevelStats {
  std::string level;  // "L0", "L1", ...
  Count files;
  Count size_bytes;
  Count read_bytes;   // Blobs included.
  Count write_bytes;  // Blobs included; flushes count as writes to L0.
  Count moved_bytes;
  Count jobs;
  Real seconds;
  Real cpu_seconds;
  std::map<std::string, int64_t> codec_bytes;  // Size by the codec that the files really use.
  ROCKSBENCH_FIELDS(level, files, size_bytes, read_bytes, write_bytes, moved_bytes, jobs, seconds,
                    cpu_seconds, codec_bytes)
};

// Write-side work during one benchmark, over all column families.
struct LsmStats {
  Count ingest_bytes;
  Count flush_bytes;
  Count compaction_bytes;  // Flushes left out.
  Real w_amp;              // (flush_bytes + compaction_bytes) / ingest_bytes
  Count keys_written;
  Count wal_bytes;  // As stored, so after WAL compression.
  Real seconds;     // The time that these figures cover, settle_after included.
  Real stall_seconds;
  Count stalls;
  std::map<std::string, int64_t> stall_causes;  // Under the names that RocksDB uses from 8.1.
  Count pending_compaction_bytes;               // Debt left at the end.
  Count size_bytes;
  Count blob_size_bytes;
  Count blob_read_bytes;
  Count blob_write_bytes;
  std::vector<LevelStats> levels;
  ROCKSBENCH_FIELDS(ingest_bytes, flush_bytes, compaction_bytes, w_amp, keys_written, wal_bytes,
                    seconds, stall_seconds, stalls, stall_causes, pending_compaction_bytes,
                    size_bytes, blob_size_bytes, blob_read_bytes, blob_write_bytes, levels)
};

// The name that RocksDB 8.1 and later give a stall counter that earlier releases call `name`.
// Other names come back unchanged.
std::string_view CurrentStallName(std::string_view name);

// Whether a counter, under its current name, counts stalls that no other counter does.
bool IsStallCause(std::string_view name);

// RocksDB 8.9 adds the time since 1970 to its stall time whenever writes stop.
inline bool IsCorruptStallTime(double seconds) { return seconds > 1e9; }

// Each counter's name before 8.1, then its current one.
inline constexpr std::array<std::pair<std::string_view, std::string_view>, 10> kStallNames = {{
    {"level0_slowdown", "l0-file-count-limit-delays"},
    {"level0_slowdown_with_compaction", "cf-l0-file-count-limit-delays-with-ongoing-compaction"},
    {"level0_numfiles", "l0-file-count-limit-stops"},
    {"level0_numfiles_with_compaction", "cf-l0-file-count-limit-stops-with-ongoing-compaction"},
    {"stop_for_pending_compaction_bytes", "pending-compaction-bytes-stops"},
    {"slowdown_for_pending_compaction_bytes", "pending-compaction-bytes-delays"},
    {"memtable_compaction", "memtable-limit-stops"},
    {"memtable_slowdown", "memtable-limit-delays"},
    {"total_slowdown", "total-delays"},
    {"total_stop", "total-stops"},
}};

}  // namespace rocksbench
