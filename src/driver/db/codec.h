#pragma once

#include <rocksdb/options.h>

#include <memory>

namespace rocksbench::driver {

// Compresses single blocks, for one thread. From RocksDB 10.6 it is the library's own compressor.
// Earlier releases keep theirs private, so it calls the codec's library that RocksDB has loaded.
class BlockCodec {
 public:
  // Throws Unsupported where the codec cannot be reached.
  static std::unique_ptr<BlockCodec> Make(rocksdb::CompressionType type,
                                          const rocksdb::CompressionOptions& options);
  virtual ~BlockCodec() = default;

  // Each returns the bytes that it wrote to `output`, whose size is the room for them, or 0 when
  // it failed.
  virtual size_t Compress(const rocksdb::Slice& input, std::string& output) = 0;
  virtual size_t Uncompress(const rocksdb::Slice& input, std::string& output) = 0;
};

}  // namespace rocksbench::driver
