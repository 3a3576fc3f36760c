#include <rocksdb/sst_file_writer.h>

#include <bit>

#include "driver/workloads/external_sort.h"
#include "driver/workloads/purchases.h"

namespace rocksbench::driver::purchases {
namespace {

// Writes ascending keys to table files of the database's usual size, and ingests them together.
class Ingestion {
 public:
  Ingestion(const Store& store, std::string path_stem)
      : db_(store.db()),
        options_(db_.GetOptions()),
        writer_(rocksdb::EnvOptions(options_), options_, db_.DefaultColumnFamily()),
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

class IndexBuilder {
 public:
  explicit IndexBuilder(Worker& worker)
      : job_(worker.job),
        table_(TableOf(worker)),
        appender_(worker),
        path_stem_(fmt::format("{}/index-build-{}", worker.store.db().GetName(), worker.index)),
        sort_(std::min<size_t>(worker.settings.Int("sort_buffer_size"),
                               2 * sizeof(ExternalSort::Entry) * (Rows() + kRowsBefore)),
              path_stem_) {}

  ~IndexBuilder() { job_.Count("sort_spill_bytes", sort_.spilled_bytes()); }

  Outcome Step() {
    if (table_.indexed) return kNoWorkLeft;
    appender_.Append(kRowsBefore);
    Build<0>();
    Build<1>();
    Build<2>();
    table_.indexed = true;
    return {.ops = Rows(), .moves = Rows() * std::ssize(kIndexes)};
  }

 private:
  static constexpr int64_t kRowsBefore = 100;

  int64_t Rows() const { return table_.end - table_.first; }

  // An entry's columns are packed into one number. Rows arrive in order and the sort is stable,
  // so that number alone orders the entries.
  template <size_t kIndex>
  void Build() {
    constexpr Column kHigh = kIndexes[kIndex].columns[0];
    constexpr Column kMiddle = kIndexes[kIndex].columns[1];
    constexpr Column kLow = kIndexes[kIndex].columns[2];
    constexpr uint64_t kMiddleValues = std::bit_ceil(kLimits[kMiddle]);
    constexpr uint64_t kLowValues = std::bit_ceil(kLimits[kLow]);
    {
      const IndexScan row(job_.store, table_.id);
      for (row->SeekToFirst(); row.Valid(); row->Next()) {
        const Columns columns = ColumnsIn(row->value());
        sort_.Add({(columns[kHigh] * kMiddleValues + columns[kMiddle]) * kLowValues + columns[kLow],
                   TableKey::RowNumber(row->key())});
      }
    }
    Ingestion ingestion(job_.store, path_stem_);
    for (auto sorted = sort_.Next(); !sorted.empty(); sorted = sort_.Next()) {
      for (const auto [key, number] : sorted) {
        Columns columns{};
        columns[kHigh] = key / kLowValues / kMiddleValues;
        columns[kMiddle] = key / kLowValues % kMiddleValues;
        columns[kLow] = key % kLowValues;
        ingestion.Add(table_.EntryKey(kIndex, columns, number).bytes());
      }
    }
    ingestion.Finish();
  }

  Job& job_;
  Table& table_;
  Appender appender_;
  std::string path_stem_;
  ExternalSort sort_;
};

}  // namespace

void BuildIndexes(Worker& worker) { Drive<IndexBuilder>(worker); }

}  // namespace rocksbench::driver::purchases
