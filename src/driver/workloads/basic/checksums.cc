#include "driver/data/values.h"
#include "driver/db/release.h"
#include "driver/loop/worker.h"
#include "driver/workloads/basic/blocks.h"

namespace rocksbench::driver {
namespace {

void RequireChecksumFunction(const Settings& /*settings*/) {
  if (BlockChecksumFunction() != nullptr) return;
  throw Unsupported(
      "this RocksDB library does not export its checksum function. Add a release that does, or "
      "compare checksum_type on readrandom.");
}

template <rocksdb::ChecksumType kType>
struct Checksummer {
  explicit Checksummer(Worker& worker)
      : size(BlockSize(worker.settings)), block(MakeValuePool(size, 1)) {}

  Outcome Step() {
    checksum(kType, block.data(), size);
    return {.bytes = size};
  }

  ChecksumFunction checksum = BlockChecksumFunction();
  int64_t size;
  std::string block;
};

template <rocksdb::ChecksumType kType>
Benchmark Checksumming(const char* name) {
  return {.info = {.name = name,
                   .help = "Checksums a block_size buffer with the library's own code, until 5,000 "
                           "MiB or reads blocks.",
                   .timed = true,
                   .reads_only = true},
          .foreground = {"checksum", Drive<Checksummer<kType>>, BlockQuota<5000>},
          .validate = RequireChecksumFunction};
}

}  // namespace

std::vector<Benchmark> ChecksumBenchmarks() {
  return {Checksumming<rocksdb::kCRC32c>("crc32c"), Checksumming<rocksdb::kxxHash>("xxhash"),
          Checksumming<rocksdb::kxxHash64>("xxhash64"), Checksumming<rocksdb::kXXH3>("xxh3")};
}

}  // namespace rocksbench::driver
