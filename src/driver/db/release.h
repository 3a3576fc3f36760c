#pragma once

#include <rocksdb/db.h>
#include <rocksdb/table.h>

#include <memory>
#include <optional>

#include "base/error.h"
#include "base/fields.h"
#include "driver/flags/flags.h"

// Every difference between RocksDB releases, but for their options, lives behind this header. A
// commit between two releases already has the later one's number, so features are detected.
namespace rocksbench::driver {

// The user asked for something that this release, or this build of it, lacks.
class Unsupported : public InputError {
 public:
  using InputError::InputError;
};

// By number, so only for what the library cannot show, such as a change in db_bench.
bool ReleaseHas(Version since);
std::string VersionText(Version version);
// Throws Unsupported. `since` is the first release that has it, or 0 where that is unknown.
[[noreturn]] void RefuseAsMissing(std::string_view what, Version since = 0);

struct Features {
  bool hyper_clock_cache;
  bool auto_hyper_clock_cache;
  bool fast_lru_cache;
  bool low_priority_pool;
  bool blob_cache;
  bool secondary_cache;
  bool secondary_cache_level;
  bool secondary_cache_format_version;
  bool tiered_cache;
  bool cache_charges;
  bool compressed_block_cache;
  bool rate_limiter_burst;
};
const Features& ReleaseFeatures();

struct CacheSpec {
  std::string type;  // A value of cache_type.
  size_t capacity = 0;
  int shard_bits = -1;
  double high_priority_ratio = 0;
  double low_priority_ratio = 0;
  size_t entry_charge = 0;  // For a cache with a table of fixed size.
};

struct SecondaryCacheSpec {
  CacheSpec lru;
  rocksdb::CompressionType codec;
  Count level;
  Count format_version;
  Count tiered_policy;  // With one, the two caches share one budget.
};

// What else takes its memory from the block cache.
struct CacheCharges {
  bool dictionary_buffers, filter_construction, table_readers, file_metadata, blob_cache;
};

struct RateLimiterSpec {
  int64_t bytes_per_second;
  int64_t refill_micros;
  bool limits_reads;  // In place of writes.
  bool auto_tuned;
  int64_t burst_bytes;
};

// The variant that hyper_clock_cache or newest means in this release; other types are unchanged.
std::string ResolveCacheType(const std::string& type);
std::shared_ptr<rocksdb::Cache> MakeCache(const CacheSpec& spec,
                                          const std::optional<SecondaryCacheSpec>& secondary = {});
size_t CacheUsage(const rocksdb::Cache& cache);
size_t CacheCapacity(const rocksdb::Cache& cache);
// An entry without a value, under a key of 16 bytes.
rocksdb::Status CacheInsert(rocksdb::Cache& cache, const rocksdb::Slice& key, size_t charge);
// Looks an entry up and releases it.
bool CacheHolds(rocksdb::Cache& cache, const rocksdb::Slice& key);
TextMap CacheOptions(const rocksdb::Cache& cache);
// Each does nothing where the release lacks the feature.
void SetBlobCache(rocksdb::ColumnFamilyOptions& options,
                  const std::shared_ptr<rocksdb::Cache>& cache);
void SetCompressedBlockCache(rocksdb::BlockBasedTableOptions& options,
                             const std::shared_ptr<rocksdb::Cache>& cache);
void SetCacheCharges(rocksdb::BlockBasedTableOptions& options, const CacheCharges& charges);
std::shared_ptr<rocksdb::RateLimiter> MakeRateLimiter(const RateLimiterSpec& spec);

// For files that are opened from now on.
void SetIoUringEnabled(bool enabled);
void RequireIoUring();  // Throws Unsupported.

rocksdb::Status OpenDb(const rocksdb::DBOptions& options, const std::string& path,
                       const std::vector<rocksdb::ColumnFamilyDescriptor>& families,
                       std::vector<rocksdb::ColumnFamilyHandle*>& handles,
                       std::unique_ptr<rocksdb::DB>& db, bool read_only = false);

// Empty where the release has no WaitForCompact with a timeout, which counts on the database's
// clock.
std::optional<rocksdb::Status> WaitForCompact(rocksdb::DB& db, double timeout_seconds);

// "lz4", from a table's compression_name in any format version.
std::string CodecName(const std::string& compression_name);
rocksdb::CompressionType CodecNamed(const std::string& name);  // A value of compression_type.
void RequireCodec(rocksdb::CompressionType codec);             // Throws Unsupported.

// The function that the library checksums blocks with, which no public header declares. Null when
// the library does not export it.
using ChecksumFunction = uint32_t (*)(rocksdb::ChecksumType, const char*, size_t);
ChecksumFunction BlockChecksumFunction();

bool LibraryHasAssertions();

}  // namespace rocksbench::driver
