#include <rocksdb/sst_file_writer.h>

#include <bit>
#include <filesystem>

#include "driver/workloads/insert/purchases.h"
#include "driver/workloads/insert/radix_sort.h"

namespace rocksbench::driver::purchases {
namespace {

// Writes ascending keys to table files of the database's usual size, and ingests them together.
class Ingestion {
 public:
  Ingestion(const Store& store, std::string path_stem)
      : db_(store.db()),
        options_(db_.GetOptions()),
        writer_(rocksdb::EnvOptions(options_), options_, db_.DefaultColumnFamily(),
                /*invalidate_page_cache=*/false),
        path_stem_(std::move(path_stem)) {}

  // Files are left only where it failed.
  ~Ingestion() {
    std::error_code ignored;
    for (const std::string& file : files_) std::filesystem::remove(file, ignored);
  }

  void Add(const rocksdb::Slice& key) {
    constexpr int64_t kKeysBetweenLooks = 1024;
    if (keys_in_file_++ == 0) {
      files_.push_back(fmt::format("{}-{}", path_stem_, files_.size()));
      Check(writer_.Open(files_.back()), "create an index file");
    }
    Check(writer_.Put(key, {}), "write an index file");
    if (keys_in_file_ % kKeysBetweenLooks == 0 &&
        writer_.FileSize() >= options_.target_file_size_base) {
      EndFile();
    }
  }

  void Finish() {
    if (keys_in_file_ > 0) EndFile();
    rocksdb::IngestExternalFileOptions options;
    options.move_files = true;
    Check(db_.IngestExternalFile(files_, options), "ingest an index");
  }

 private:
  void EndFile() {
    Check(writer_.Finish(), "write an index file");
    keys_in_file_ = 0;
  }

  rocksdb::DB& db_;
  rocksdb::Options options_;
  rocksdb::SstFileWriter writer_;
  std::string path_stem_;
  std::vector<std::string> files_;
  int64_t keys_in_file_ = 0;
};

// The external half of a sort: a scratch database takes the sorted runs, and its iterator merges
// them. Large blocks keep the runs' indexes, which stay in memory, small.
class SortedRuns {
 public:
  SortedRuns(std::string folder, rocksdb::Env* env) : folder_(std::move(folder)) {
    std::filesystem::remove_all(folder_);
    const Settings settings({{"compression_type", "none"},
                             {flag::kBlockSize, "64KiB"},
                             {flag::kCacheSize, "0"},
                             {"disable_auto_compactions", "1"}});
    store_.emplace(settings, folder_, env);
  }
  ~SortedRuns() {
    store_.reset();
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  const Store& store() const { return *store_; }

 private:
  std::string folder_;
  std::optional<Store> store_;
};

// An entry's columns as one number. Rows arrive in order and the sort is stable, so that number
// alone orders the entries.
template <size_t kIndex>
struct Packing {
  static constexpr Column kHigh = kIndexes[kIndex].columns[0];
  static constexpr Column kMiddle = kIndexes[kIndex].columns[1];
  static constexpr Column kLow = kIndexes[kIndex].columns[2];
  static constexpr uint64_t kMiddleValues = std::bit_ceil(kLimits[kMiddle]);
  static constexpr uint64_t kLowValues = std::bit_ceil(kLimits[kLow]);

  static uint64_t Pack(const Columns& columns) {
    return (columns[kHigh] * kMiddleValues + columns[kMiddle]) * kLowValues + columns[kLow];
  }
  static Columns Unpack(uint64_t key) {
    Columns columns{};
    columns[kHigh] = key / kLowValues / kMiddleValues;
    columns[kMiddle] = key / kLowValues % kMiddleValues;
    columns[kLow] = key % kLowValues;
    return columns;
  }
};

class IndexBuilder {
 public:
  explicit IndexBuilder(Worker& worker)
      : shared_(worker.shared),
        table_(TableOf(worker)),
        appender_(worker),
        path_stem_(fmt::format("{}/index-build-{}", worker.store.db().GetName(), worker.index)),
        run_length_(std::min<int64_t>(
            worker.settings[flag::kSortBufferSize] / 2 / sizeof(SortEntry), Rows() + kRowsBefore)),
        buffer_(2 * run_length_) {
    for (size_t i = 0; i < runs_.size(); ++i) {
      runs_[i].emplace(fmt::format("{}-runs-{}", path_stem_, i), worker.store.db().GetEnv());
    }
  }

  Outcome Step() {
    if (table_.indexed) return kNoWorkLeft;
    appender_.Append(kRowsBefore);
    Build<0>();
    Build<1>();
    Build<2>();
    table_.indexed = true;
    return {.ops = Rows(), .moves = 2 * Rows() * std::ssize(kIndexes)};
  }

 private:
  static constexpr int64_t kRowsBefore = 100;

  int64_t Rows() const { return table_.end - table_.first; }

  // A table that fits the buffer goes the same way, so that every size does the same work.
  template <size_t kIndex>
  void Build() {
    const Store& runs = runs_[kIndex]->store();
    const IndexScan row(shared_.store, table_.id);
    for (row->SeekToFirst(); row.Valid();) WriteRun<kIndex>(row, runs);
    Merge(runs, table_.IndexIdOf(kIndex));
    runs_[kIndex].reset();
  }

  template <size_t kIndex>
  void WriteRun(const IndexScan& row, const Store& runs) {
    size_t length = 0;
    for (; length < run_length_ && row.Valid(); row->Next()) {
      buffer_[length++] = {Packing<kIndex>::Pack(ColumnsIn(row->value())),
                           TableKey::RowNumber(row->key())};
    }
    const std::span<SortEntry> entries(buffer_.data(), length);
    RadixSort(entries, &buffer_[run_length_]);
    Ingestion run(runs, path_stem_);
    for (const auto [key, number] : entries) {
      run.Add(table_.EntryKey(kIndex, Packing<kIndex>::Unpack(key), number).bytes());
    }
    run.Finish();
    shared_.Count("sorted_runs", 1);
  }

  void Merge(const Store& runs, IndexId id) const {
    Ingestion index(shared_.store, path_stem_);
    const IndexScan entry(runs, id);
    for (entry->SeekToFirst(); entry.Valid(); entry->Next()) index.Add(entry->key());
    index.Finish();
  }

  SharedState& shared_;
  Table& table_;
  Appender appender_;
  std::string path_stem_;
  size_t run_length_;
  std::vector<SortEntry> buffer_;  // A run, and the room that sorting it takes.
  std::array<std::optional<SortedRuns>, kIndexes.size()> runs_;
};

}  // namespace

void BuildIndexes(Worker& worker) { Drive<IndexBuilder>(worker); }

}  // namespace rocksbench::driver::purchases
