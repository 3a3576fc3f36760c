#include <rocksdb/env.h>
#include <rocksdb/sst_file_reader.h>
#include <rocksdb/sst_file_writer.h>

#include "driver/data/keys.h"
#include "driver/data/values.h"
#include "driver/db/release.h"
#include "driver/db/status.h"
#include "micro.h"

// RocksDB's codecs are public only through its table files, so these write and scan one in memory.
// The codec "none" shows what the table format costs by itself.
namespace rocksbench::micro {
namespace {

Settings WithCodec(const Settings& settings, const std::string& codec) {
  return settings.With({{"compression_type", codec},
                        {flag::kCompressionPerLevel, codec},
                        {"bottommost_compression", codec},
                        {flag::kMinLevelToCompress, "-1"},
                        {"checksum_type", "none"},
                        {flag::kBloomBits, "0"},
                        {flag::kCacheSize, "0"},
                        {"cache_index_and_filter_blocks", "0"},
                        {"mmap_read", "0"}});
}

class MemoryTable {
 public:
  MemoryTable(const Settings& settings, int64_t block_size)
      : env_(rocksdb::NewMemEnv(rocksdb::Env::Default())),
        // Long values keep the work for each entry small beside the codec's.
        values_(settings.WithDefaults({{flag::kValueSize, "1000"}}), 1),
        key_(settings[flag::kKeySize], '0') {
    const driver::Configuration config =
        driver::Configure(settings.With(flag::kBlockSize, block_size));
    options_ = {config.db, config.families[0].options};
    options_.env = env_.get();
  }

  // Returns the key and value bytes.
  int64_t Write() {
    constexpr int64_t kBytes = 1 << 20;
    rocksdb::SstFileWriter writer({}, options_);
    driver::Check(writer.Open(kPath), "create a table");
    int64_t bytes = 0;
    for (uint64_t number = 0; bytes < kBytes; ++number) {
      driver::EncodeKey(number, key_.data(), key_.size());
      const rocksdb::Slice value = values_.Next();
      driver::Check(writer.Put(key_, value), "write a table");
      bytes += static_cast<int64_t>(key_.size() + value.size());
    }
    rocksdb::ExternalSstFileInfo file;
    driver::Check(writer.Finish(&file), "write a table");
    size_ratio_ = static_cast<double>(file.file_size) / bytes;
    return bytes;
  }

  std::unique_ptr<rocksdb::SstFileReader> Open() const {
    auto reader = std::make_unique<rocksdb::SstFileReader>(options_);
    driver::Check(reader->Open(kPath), "open a table");
    return reader;
  }

  double size_ratio() const { return size_ratio_; }

 private:
  static constexpr const char* kPath = "/table.sst";

  std::unique_ptr<rocksdb::Env> env_;
  rocksdb::Options options_;
  driver::Values values_;
  std::string key_;
  double size_ratio_ = 0;
};

void Compress(State& state, const Settings& settings) {
  MemoryTable table(settings, state.range(0));
  int64_t bytes = 0;
  for ([[maybe_unused]] auto _ : state) bytes += table.Write();
  state.SetBytesProcessed(bytes);
  state.counters["size_ratio"] = table.size_ratio();
}

void Decompress(State& state, const Settings& settings) {
  MemoryTable table(settings, state.range(0));
  const int64_t bytes = table.Write();
  const std::unique_ptr<rocksdb::SstFileReader> reader = table.Open();
  for ([[maybe_unused]] auto _ : state) {
    const std::unique_ptr<rocksdb::Iterator> entry(reader->NewIterator({}));
    for (entry->SeekToFirst(); entry->Valid();) entry->Next();
    driver::Check(entry->status(), "scan a table");
  }
  state.SetBytesProcessed(state.iterations() * bytes);
}

}  // namespace

void AddCodecBenchmarks(const Environment& environment) {
  for (const auto& [direction, body] :
       {std::pair("compress", &Compress), std::pair("decompress", &Decompress)}) {
    for (const char* codec : {"none", "snappy", "lz4", "lz4hc", "zstd", "zlib"}) {
      const Settings settings = WithCodec(environment.settings, codec);
      try {
        driver::Configure(settings);
      } catch (const driver::Unsupported&) {
        continue;  // The library was built without it.
      }
      AddByBlockSize(fmt::format("{}/{}", direction, codec),
                     [settings, body = body](State& state) { body(state, settings); });
    }
  }
}

}  // namespace rocksbench::micro
