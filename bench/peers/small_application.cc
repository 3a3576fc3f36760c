// A service's use of RocksDB, written against RocksDB alone: three column families, keys that start
// with a tenant, and 70% Gets, 18% Puts, 2% Deletes and 10% scans of 10 entries.
// Usage: rocksbench-small-application load|serve DB KEYS CALLS CACHE_BYTES [TRACE]
#include <fmt/core.h>
#include <rocksdb/db.h>
#include <rocksdb/filter_policy.h>
#include <rocksdb/table.h>
#include <rocksdb/trace_reader_writer.h>

#include <chrono>
#include <random>

#include "base/units.h"
#include "driver/db/release.h"
#include "driver/db/status.h"

namespace rocksbench::driver {
namespace {

constexpr int kScanned = 10;
constexpr size_t kValueBytes = 200;

class SmallApplication {
 public:
  SmallApplication(const std::string& path, int64_t keys, int64_t cache_bytes) : keys_(keys) {
    rocksdb::BlockBasedTableOptions table;
    table.block_cache = rocksdb::NewLRUCache(cache_bytes);
    table.filter_policy.reset(rocksdb::NewBloomFilterPolicy(10));
    rocksdb::Options options;
    options.create_if_missing = options.create_missing_column_families = true;
    options.compression = rocksdb::kLZ4Compression;
    options.write_buffer_size = options.target_file_size_base = 4 << 20;
    options.max_bytes_for_level_base = 16 << 20;
    options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
    Check(OpenDb(options, path, {{"default", options}, {"orders", options}, {"sessions", options}},
                 families_, db_),
          "open");
    // Values that compress to about half.
    while (text_.size() < 1 << 20) {
      std::string half(50, ' ');
      for (char& c : half) c = static_cast<char>(' ' + random_() % 95);
      text_ += half + half;
    }
  }
  ~SmallApplication() {
    for (rocksdb::ColumnFamilyHandle* family : families_) delete family;
  }

  void Load() {
    for (int64_t id = 0; id < keys_; ++id) Put(id);
    for (int64_t i = 0; i < keys_; ++i) Put(static_cast<int64_t>(random_() % keys_));
    Check(db_->Flush({}, families_), "flush");
  }

  // Fills the caches, as a service that has run for a while has.
  void Warm() {
    for (rocksdb::ColumnFamilyHandle* family : families_) {
      const std::unique_ptr<rocksdb::Iterator> entry(db_->NewIterator({}, family));
      for (entry->SeekToFirst(); entry->Valid();) entry->Next();
      Check(entry->status(), "scan");
    }
  }

  // Returns the calls a second.
  double Serve(int64_t calls, const std::string& trace) {
    if (!trace.empty()) {
      std::unique_ptr<rocksdb::TraceWriter> writer;
      Check(rocksdb::NewFileTraceWriter(db_->GetEnv(), {}, trace, &writer), "write the trace");
      Check(db_->StartTrace({}, std::move(writer)), "start the trace");
    }
    const auto start = std::chrono::steady_clock::now();
    for (int64_t call = 0; call < calls; ++call) ServeOne();
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    if (!trace.empty()) Check(db_->EndTrace(), "end the trace");
    return static_cast<double>(calls) / took.count();
  }

 private:
  static std::string KeyOf(int64_t id) { return fmt::format("tenant{:04}:{:012}", id % 1000, id); }
  rocksdb::ColumnFamilyHandle* FamilyOf(int64_t id) const { return families_[id % 3]; }

  void Put(int64_t id) {
    const rocksdb::Slice value(&text_[random_() % (text_.size() - kValueBytes)], kValueBytes);
    Check(db_->Put({}, FamilyOf(id), KeyOf(id), value), "put");
  }

  void ServeOne() {
    const auto id = static_cast<int64_t>(random_() % keys_);
    const uint64_t percent = random_() % 100;
    if (percent < 70) {
      Found(db_->Get({}, FamilyOf(id), KeyOf(id), &value_));
    } else if (percent < 88) {
      Put(id);
    } else if (percent < 90) {
      Check(db_->Delete({}, FamilyOf(id), KeyOf(id)), "delete");
    } else {
      const std::unique_ptr<rocksdb::Iterator> entry(db_->NewIterator({}, FamilyOf(id)));
      entry->Seek(KeyOf(id));
      for (int i = 0; i < kScanned && entry->Valid(); ++i, entry->Next())
        value_.assign(entry->value().data(), entry->value().size());
      Check(entry->status(), "scan");
    }
  }

  int64_t keys_;
  std::mt19937_64 random_{std::random_device()()};
  std::string text_, value_;
  std::unique_ptr<rocksdb::DB> db_;
  std::vector<rocksdb::ColumnFamilyHandle*> families_;
};

void RunSmallApplication(const std::vector<std::string>& words) {
  if (words.size() < 5 || words.size() > 6 || (words[0] != "load" && words[0] != "serve") ||
      ParseAmount(words[2]) < 1)
    throw InputError("give load or serve, then DB KEYS CALLS CACHE_BYTES and perhaps TRACE");
  SmallApplication application(words[1], ParseAmount(words[2]), ParseAmount(words[4]));
  if (words[0] == "load") return application.Load();
  application.Warm();
  fmt::print("application : {:.0f} ops/sec\n",
             application.Serve(ParseAmount(words[3]), words.size() > 5 ? words[5] : ""));
}

}  // namespace
}  // namespace rocksbench::driver

int main(int argc, char** argv) {
  return rocksbench::RunProgram("rocksbench-small-application", [&] {
    rocksbench::driver::RunSmallApplication({argv + 1, argv + argc});
  });
}
