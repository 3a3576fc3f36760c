#include "driver/db/release.h"

#include <rocksdb/cache.h>
#include <rocksdb/version.h>

#include <boost/algorithm/string/case_conv.hpp>

#include "base/text.h"

#define ROCKSDB_RELEASE (ROCKSDB_MAJOR * 100 + ROCKSDB_MINOR)
#if ROCKSDB_RELEASE < 629
#error "rocksbench needs RocksDB 6.29 or later"
#endif
#if ROCKSDB_RELEASE >= 800
#include <rocksdb/advanced_cache.h>
#endif

// Weak, so that a library without them still links. Sync points exist only beside assertions.
extern "C" {
[[gnu::weak]] void* SyncPointInstance() asm("_ZN7rocksdb9SyncPoint11GetInstanceEv");
[[gnu::weak]] uint32_t BuiltinChecksum(rocksdb::ChecksumType, const char*, size_t) asm(
    "_ZN7rocksdb22ComputeBuiltinChecksumENS_12ChecksumTypeEPKcm");
}

namespace rocksbench::driver {

bool ReleaseHas(Version since) { return ROCKSDB_RELEASE >= since; }

std::string VersionText(Version version) {
  return fmt::format("{}.{}", version / 100, version % 100);
}

void RequireRelease(Version since, std::string_view what) {
  if (ReleaseHas(since)) return;
  throw Unsupported(
      "{} needs RocksDB {} or later, and this is {}. Leave it out, or add a newer release with "
      "'rocksbench releases add'.",
      what, VersionText(since), rocksdb::GetRocksVersionAsString());
}

std::string ResolveCacheType(const std::string& type) {
  if (type != "hyper_clock_cache") return type;
  return ReleaseHas(1009) ? "auto_hyper_clock_cache" : "fixed_hyper_clock_cache";
}

std::shared_ptr<rocksdb::Cache> MakeCache(const CacheSpec& spec) {
#if ROCKSDB_RELEASE >= 707
  if (spec.type != "lru_cache") {
    const bool automatic = ResolveCacheType(spec.type) == "auto_hyper_clock_cache";
    return rocksdb::HyperClockCacheOptions(spec.capacity, automatic ? 0 : spec.entry_charge,
                                           spec.shard_bits)
        .MakeSharedCache();
  }
#endif
  rocksdb::LRUCacheOptions options(spec.capacity, spec.shard_bits, false, spec.high_priority_ratio);
#if ROCKSDB_RELEASE >= 706
  options.low_pri_pool_ratio = spec.low_priority_ratio;
#endif
  return rocksdb::NewLRUCache(options);
}

size_t CacheUsage(const rocksdb::Cache& cache) { return cache.GetUsage(); }
size_t CacheCapacity(const rocksdb::Cache& cache) { return cache.GetCapacity(); }

rocksdb::Status CacheInsert(rocksdb::Cache& cache, const rocksdb::Slice& key, size_t charge) {
#if ROCKSDB_RELEASE >= 710
  static const rocksdb::Cache::CacheItemHelper nothing_to_free;
  return cache.Insert(key, nullptr, &nothing_to_free, charge);
#else
  return cache.Insert(key, nullptr, charge, [](const rocksdb::Slice&, void*) {});
#endif
}

bool CacheHolds(rocksdb::Cache& cache, const rocksdb::Slice& key) {
  rocksdb::Cache::Handle* entry = cache.Lookup(key);
  if (entry != nullptr) cache.Release(entry);
  return entry != nullptr;
}

TextMap CacheOptions(const rocksdb::Cache& cache) {
  TextMap options;
  for (const std::string& line : Split(cache.GetPrintableOptions(), '\n')) {
    const std::vector<std::string> pair = Split(line, ':');
    if (pair.size() == 2) options[pair[0]] = pair[1];
  }
  return options;
}

void SetBlobCache([[maybe_unused]] rocksdb::ColumnFamilyOptions& options,
                  [[maybe_unused]] std::shared_ptr<rocksdb::Cache> cache) {
#if ROCKSDB_RELEASE >= 704
  options.blob_cache = std::move(cache);
#endif
}

rocksdb::ReadOptions MakeReadOptions([[maybe_unused]] bool async_io) {
  rocksdb::ReadOptions options;
#if ROCKSDB_RELEASE >= 702
  options.async_io = async_io;
#endif
#if ROCKSDB_RELEASE >= 806
  options.auto_readahead_size = false;
#endif
  return options;
}

TextMap DescribeReadOptions(const rocksdb::ReadOptions& options) {
  TextMap described = {{"verify_checksums", fmt::to_string(options.verify_checksums)}};
#if ROCKSDB_RELEASE >= 702
  described["async_io"] = fmt::to_string(options.async_io);
#endif
#if ROCKSDB_RELEASE >= 806
  described["auto_readahead_size"] = fmt::to_string(options.auto_readahead_size);
#endif
  return described;
}

rocksdb::Status OpenDb(const rocksdb::DBOptions& options, const std::string& path,
                       const std::vector<rocksdb::ColumnFamilyDescriptor>& families,
                       std::vector<rocksdb::ColumnFamilyHandle*>& handles,
                       std::unique_ptr<rocksdb::DB>& db) {
#if ROCKSDB_RELEASE >= 911
  return rocksdb::DB::Open(options, path, families, &handles, &db);
#else
  rocksdb::DB* opened = nullptr;
  rocksdb::Status status = rocksdb::DB::Open(options, path, families, &handles, &opened);
  db.reset(opened);
  return status;
#endif
}

std::optional<rocksdb::Status> WaitForCompact([[maybe_unused]] rocksdb::DB& db,
                                              [[maybe_unused]] double timeout_seconds) {
#if ROCKSDB_RELEASE >= 807
  rocksdb::WaitForCompactOptions options;
  options.timeout = std::chrono::microseconds(std::max<int64_t>(1, timeout_seconds * 1e6));
  return db.WaitForCompact(options);
#else
  return std::nullopt;
#endif
}

std::string CodecName(const std::string& compression_name) {
  // From format_version 7 it is "MANAGER;TYPES;", with two hex digits for each type in use.
  const std::vector<std::string> parts = Split(compression_name, ';');
  if (parts.size() < 2) {
    const bool none = compression_name.empty() || compression_name == "NoCompression";
    return none ? "none" : boost::to_lower_copy(compression_name);
  }
  static const TextMap names = {{"01", "snappy"}, {"02", "zlib"},  {"03", "bzip2"},
                                {"04", "lz4"},    {"05", "lz4hc"}, {"07", "zstd"}};
  std::string codecs;
  for (size_t i = 0; i < parts[1].size(); i += 2) {
    const std::string type = parts[1].substr(i, 2);
    codecs += (i > 0 ? "+" : "") + (names.contains(type) ? names.at(type) : type);
  }
  return codecs.empty() ? "none" : codecs;
}

ChecksumFunction BlockChecksumFunction() { return &BuiltinChecksum; }

bool LibraryHasAssertions() { return &SyncPointInstance != nullptr; }

}  // namespace rocksbench::driver
