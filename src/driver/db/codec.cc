#include "driver/db/codec.h"

#include <dlfcn.h>
#include <rocksdb/version.h>

#include "driver/db/release.h"

#define ROCKSBENCH_HAS_COMPRESSOR (ROCKSDB_MAJOR * 100 + ROCKSDB_MINOR >= 1006)
#if ROCKSBENCH_HAS_COMPRESSOR
#include <rocksdb/advanced_compression.h>
#endif

namespace rocksbench::driver {
namespace {

[[noreturn]] void RefuseCodec() {
  throw Unsupported(
      "compress and uncompress cannot reach this codec in this build of RocksDB. Pick another "
      "compression_type, such as snappy, lz4 or zstd.");
}

#if ROCKSBENCH_HAS_COMPRESSOR

class LibraryCodec : public BlockCodec {
 public:
  LibraryCodec(rocksdb::CompressionType type, const rocksdb::CompressionOptions& options)
      : type_(type),
        compressor_(rocksdb::GetBuiltinV2CompressionManager()->GetCompressor(options, type)),
        decompressor_(rocksdb::GetBuiltinV2CompressionManager()->GetDecompressorOptimizeFor(type)) {
    if (!compressor_) RefuseCodec();
    compressing_ = compressor_->ObtainWorkingArea();
    decompressing_ = decompressor_->ObtainWorkingArea(type);
  }

  size_t Compress(const rocksdb::Slice& input, std::string& output) override {
    size_t size = output.size();
    const bool ok =
        compressor_->CompressBlock(input, output.data(), &size, &type_, &compressing_).ok();
    return ok && type_ != rocksdb::kNoCompression ? size : 0;
  }

  size_t Uncompress(const rocksdb::Slice& input, std::string& output) override {
    rocksdb::Decompressor::Args block;
    block.compression_type = type_;
    block.compressed_data = input;
    block.working_area = &decompressing_;
    const bool ok = decompressor_->ExtractUncompressedSize(block).ok() &&
                    block.uncompressed_size <= output.size() &&
                    decompressor_->DecompressBlock(block, output.data()).ok();
    return ok ? block.uncompressed_size : 0;
  }

 private:
  rocksdb::CompressionType type_;
  std::unique_ptr<rocksdb::Compressor> compressor_;
  std::shared_ptr<rocksdb::Decompressor> decompressor_;
  rocksdb::Compressor::ManagedWorkingArea compressing_;
  rocksdb::Decompressor::ManagedWorkingArea decompressing_;
};

#else

template <class Function>
Function* Loaded(const char* name) {
  void* address = dlsym(RTLD_DEFAULT, name);
  if (address == nullptr) RefuseCodec();
  return reinterpret_cast<Function*>(address);
}

class SnappyCodec : public BlockCodec {
  using Call = int(const char*, size_t, char*, size_t*);

  static size_t Run(Call* call, const rocksdb::Slice& input, std::string& output) {
    size_t size = output.size();
    return call(input.data(), input.size(), output.data(), &size) == 0 ? size : 0;
  }
  size_t Compress(const rocksdb::Slice& input, std::string& output) override {
    return Run(compress_, input, output);
  }
  size_t Uncompress(const rocksdb::Slice& input, std::string& output) override {
    return Run(uncompress_, input, output);
  }

  Call* compress_ = Loaded<Call>("snappy_compress");
  Call* uncompress_ = Loaded<Call>("snappy_uncompress");
};

class Lz4Codec : public BlockCodec {
 public:
  // The two functions take the same arguments: the last is a speed for one, a level for the other.
  Lz4Codec(const char* function, int effort) : compress_(Loaded<Call>(function)), effort_(effort) {}

 private:
  using Call = int(const char*, char*, int, int, int);
  using Reverse = int(const char*, char*, int, int);

  size_t Compress(const rocksdb::Slice& input, std::string& output) override {
    return compress_(input.data(), output.data(), input.size(), output.size(), effort_);
  }
  size_t Uncompress(const rocksdb::Slice& input, std::string& output) override {
    return std::max(0, uncompress_(input.data(), output.data(), input.size(), output.size()));
  }

  Call* compress_;
  Reverse* uncompress_ = Loaded<Reverse>("LZ4_decompress_safe");
  int effort_;
};

class ZlibCodec : public BlockCodec {
 public:
  explicit ZlibCodec(int level) : level_(level) {}

 private:
  using Call = int(char*, size_t*, const char*, size_t, int);
  using Reverse = int(char*, size_t*, const char*, size_t);

  size_t Compress(const rocksdb::Slice& input, std::string& output) override {
    size_t size = output.size();
    return compress_(output.data(), &size, input.data(), input.size(), level_) == 0 ? size : 0;
  }
  size_t Uncompress(const rocksdb::Slice& input, std::string& output) override {
    size_t size = output.size();
    return uncompress_(output.data(), &size, input.data(), input.size()) == 0 ? size : 0;
  }

  Call* compress_ = Loaded<Call>("compress2");
  Reverse* uncompress_ = Loaded<Reverse>("uncompress");
  int level_;
};

class ZstdCodec : public BlockCodec {
 public:
  explicit ZstdCodec(int level) : level_(level) {}

 private:
  using Call = size_t(void*, char*, size_t, const char*, size_t, int);
  using Reverse = size_t(void*, char*, size_t, const char*, size_t);
  using Context = std::unique_ptr<void, size_t (*)(void*)>;

  // An error is a number near the largest.
  static size_t Written(size_t size, const std::string& output) {
    return size <= output.size() ? size : 0;
  }
  size_t Compress(const rocksdb::Slice& input, std::string& output) override {
    return Written(compress_(compressing_.get(), output.data(), output.size(), input.data(),
                             input.size(), level_),
                   output);
  }
  size_t Uncompress(const rocksdb::Slice& input, std::string& output) override {
    return Written(
        uncompress_(uncompressing_.get(), output.data(), output.size(), input.data(), input.size()),
        output);
  }

  Call* compress_ = Loaded<Call>("ZSTD_compressCCtx");
  Reverse* uncompress_ = Loaded<Reverse>("ZSTD_decompressDCtx");
  Context compressing_{Loaded<void*()>("ZSTD_createCCtx")(),
                       Loaded<size_t(void*)>("ZSTD_freeCCtx")};
  Context uncompressing_{Loaded<void*()>("ZSTD_createDCtx")(),
                         Loaded<size_t(void*)>("ZSTD_freeDCtx")};
  int level_;
};

#endif

}  // namespace

std::unique_ptr<BlockCodec> BlockCodec::Make(rocksdb::CompressionType type,
                                             const rocksdb::CompressionOptions& options) {
#if ROCKSBENCH_HAS_COMPRESSOR
  return std::make_unique<LibraryCodec>(type, options);
#else
  const auto level_or = [&](int usual) {
    return options.level == rocksdb::CompressionOptions::kDefaultCompressionLevel ? usual
                                                                                  : options.level;
  };
  switch (type) {
    case rocksdb::kSnappyCompression:
      return std::make_unique<SnappyCodec>();
    case rocksdb::kLZ4Compression:
      return std::make_unique<Lz4Codec>("LZ4_compress_fast", std::max(1, -level_or(0)));
    case rocksdb::kLZ4HCCompression:
      return std::make_unique<Lz4Codec>("LZ4_compress_HC", level_or(0));
    case rocksdb::kZlibCompression:
      return std::make_unique<ZlibCodec>(level_or(-1));
    case rocksdb::kZSTD:
      return std::make_unique<ZstdCodec>(level_or(3));
    default:
      RefuseCodec();
  }
#endif
}

}  // namespace rocksbench::driver
