#include "base/error.h"
#include "driver/data/values.h"
#include "driver/db/codec.h"
#include "driver/loop/worker.h"
#include "driver/workloads/basic/blocks.h"

namespace rocksbench::driver {
namespace {

std::unique_ptr<BlockCodec> CodecOf(const Configuration& config) {
  const rocksdb::ColumnFamilyOptions& family = config.families[0].options;
  return BlockCodec::Make(family.compression, family.compression_opts);
}

// Makes a block, and checks that the codec gives it back.
struct CodecUser {
  explicit CodecUser(Worker& worker)
      : codec(CodecOf(worker.store.config())),
        size(BlockSize(worker.settings)),
        block(MakeValuePool(size, worker.settings[flag::kCompressionRatio]).substr(0, size)),
        packed(2 * size + 1024, '\0'),
        unpacked(size, '\0'),
        packed_size(codec->Compress(block, packed)) {
    if (packed_size == 0)
      throw RunError("the codec declined to compress the block; lower compression_ratio");
    codec->Uncompress({packed.data(), packed_size}, unpacked);
    if (unpacked != block) throw RunError("data check failed: the codec changed the block");
    if (worker.index == 0)
      worker.shared.Count("compressed_share",
                          static_cast<double>(packed_size) / static_cast<double>(size));
  }

  std::unique_ptr<BlockCodec> codec;
  int64_t size;
  std::string block, packed, unpacked;
  size_t packed_size;
};

struct BlockCompressor : CodecUser {
  using CodecUser::CodecUser;
  Outcome Step() {
    codec->Compress(block, packed);
    return {.bytes = size};
  }
};

struct BlockUncompressor : CodecUser {
  using CodecUser::CodecUser;
  Outcome Step() {
    return {.bytes =
                static_cast<int64_t>(codec->Uncompress({packed.data(), packed_size}, unpacked))};
  }
};

Benchmark Coding(const char* name, const char* help, void (*run)(Worker&)) {
  return {.info = {.name = name, .help = help, .timed = true, .reads_only = true},
          .foreground = {"codec", run, BlockQuota<1024>},
          .validate = [](const Settings& settings) { CodecOf(PlannedConfiguration(settings)); }};
}

}  // namespace

std::vector<Benchmark> CodecBenchmarks() {
  return {
      Coding("compress",
             "Compresses a block_size buffer with compression_type, until 1 GiB or reads blocks.",
             Drive<BlockCompressor>),
      Coding("uncompress", "Uncompresses such a block, as often.", Drive<BlockUncompressor>)};
}

}  // namespace rocksbench::driver
