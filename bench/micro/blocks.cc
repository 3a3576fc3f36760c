#include <rocksdb/env.h>

#include "driver/data/random.h"
#include "driver/data/values.h"
#include "driver/db/release.h"
#include "driver/db/status.h"
#include "micro.h"

namespace rocksbench::micro {
namespace {

// Random blocks of a file that the page cache holds.
void ReadBlocks(State& state, const std::string& path, bool mmap) {
  constexpr size_t kFileBytes = 64 << 20, kCacheLine = 64;
  rocksdb::Env* env = rocksdb::Env::Default();
  if (!std::filesystem::exists(path)) {
    const std::string piece = driver::MakeValuePool(0, 1);
    std::string content;
    while (content.size() < kFileBytes) content += piece;
    driver::Check(rocksdb::WriteStringToFile(env, content, path, true), "write a file");
  }
  rocksdb::EnvOptions options;
  options.use_mmap_reads = mmap;
  std::unique_ptr<rocksdb::RandomAccessFile> file;
  driver::Check(env->NewRandomAccessFile(path, &file, options), "open a file");

  const size_t size = state.range(0);
  std::string scratch(size, '\0');
  // mmap only hands out an address, so both ways go on to touch every cache line.
  const auto read = [&](uint64_t number) {
    rocksdb::Slice block;
    driver::Check(file->Read(number * size, size, &block, scratch.data()), "read a block");
    int sum = 0;
    for (size_t i = 0; i < block.size(); i += kCacheLine) sum += block[i];
    benchmark::DoNotOptimize(sum);
  };
  // Maps every page before the timing.
  for (uint64_t number = 0; number < kFileBytes / size; ++number) read(number);
  driver::Random random(1);
  for ([[maybe_unused]] auto _ : state) read(random.Below(kFileBytes / size));
  state.SetBytesProcessed(state.iterations() * state.range(0));
}

void ChecksumBlocks(State& state, rocksdb::ChecksumType type) {
  const driver::ChecksumFunction checksum = driver::BlockChecksumFunction();
  const std::string block = driver::MakeValuePool(state.range(0), 1);
  for ([[maybe_unused]] auto _ : state)
    benchmark::DoNotOptimize(checksum(type, block.data(), state.range(0)));
  state.SetBytesProcessed(state.iterations() * state.range(0));
}

}  // namespace

void AddBlockBenchmarks(const Environment& environment) {
  for (const bool mmap : {false, true}) {
    AddByBlockSize(mmap ? "block_read/mmap" : "block_read/pread",
                   [&environment, mmap](State& state) {
                     ReadBlocks(state, environment.folder / "blocks", mmap);
                   });
  }
  if (driver::BlockChecksumFunction() == nullptr) {
    benchmark::AddCustomContext("checksums", "left out; this library does not export the function");
    return;
  }
  const auto& types = driver::FindFlag("checksum_type").type.choices;
  for (size_t type = rocksdb::kCRC32c; type < types.size(); ++type) {
    AddByBlockSize(fmt::format("checksum/{}", types[type].name), [type](State& state) {
      ChecksumBlocks(state, static_cast<rocksdb::ChecksumType>(type));
    });
  }
}

}  // namespace rocksbench::micro
