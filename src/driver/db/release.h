#pragma once

#include <rocksdb/db.h>
#include <rocksdb/table.h>

#include <memory>
#include <optional>

#include "base/error.h"
#include "base/fields.h"
#include "driver/flags/flags.h"

// Every difference between RocksDB releases lives behind this header.
namespace rocksbench::driver {

// The user asked for something that this release, or this build of it, lacks.
class Unsupported : public InputError {
 public:
  using InputError::InputError;
};

bool ReleaseHas(Version since);
std::string VersionText(Version version);
void RequireRelease(Version since, std::string_view what);  // Throws Unsupported.

struct CacheSpec {
  std::string type;  // A value of cache_type.
  size_t capacity = 0;
  int shard_bits = -1;
  double high_priority_ratio = 0;
  double low_priority_ratio = 0;
  size_t entry_charge = 0;  // For a fixed HyperClockCache.
};

// The variant that the alias hyper_clock_cache means in this release; other types are unchanged.
std::string ResolveCacheType(const std::string& type);
std::shared_ptr<rocksdb::Cache> MakeCache(const CacheSpec& spec);
size_t CacheUsage(const rocksdb::Cache& cache);
size_t CacheCapacity(const rocksdb::Cache& cache);
// An entry without a value, under a key of 16 bytes.
rocksdb::Status CacheInsert(rocksdb::Cache& cache, const rocksdb::Slice& key, size_t charge);
// Looks an entry up and releases it.
bool CacheHolds(rocksdb::Cache& cache, const rocksdb::Slice& key);
TextMap CacheOptions(const rocksdb::Cache& cache);
void SetBlobCache(rocksdb::ColumnFamilyOptions& options, std::shared_ptr<rocksdb::Cache> cache);

// Also turns off what db_bench 8.9 leaves off though later libraries default to on.
rocksdb::ReadOptions MakeReadOptions(bool async_io);
TextMap DescribeReadOptions(const rocksdb::ReadOptions& options);

rocksdb::Status OpenDb(const rocksdb::DBOptions& options, const std::string& path,
                       const std::vector<rocksdb::ColumnFamilyDescriptor>& families,
                       std::vector<rocksdb::ColumnFamilyHandle*>& handles,
                       std::unique_ptr<rocksdb::DB>& db);

// Empty where the release has no WaitForCompact.
std::optional<rocksdb::Status> WaitForCompact(rocksdb::DB& db, double timeout_seconds);

// "lz4", from a table's compression_name in any format version.
std::string CodecName(const std::string& compression_name);

// The function that the library checksums blocks with, which no public header declares. Null when
// the library does not export it.
using ChecksumFunction = uint32_t (*)(rocksdb::ChecksumType, const char*, size_t);
ChecksumFunction BlockChecksumFunction();

bool LibraryHasAssertions();

}  // namespace rocksbench::driver
