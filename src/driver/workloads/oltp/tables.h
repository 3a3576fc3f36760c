#pragma once

#include <endian.h>

#include <array>
#include <cstring>
#include <span>

#include "driver/db/status.h"
#include "driver/loop/worker.h"

// Relational tables in the default column family, laid out as MyRocks would: each key opens with
// the id of its index, and its columns follow in a form whose byte order is their value order.
namespace rocksbench::driver {

using IndexId = uint32_t;

// Each schema takes its ids from its own range.
inline constexpr IndexId kInsertIndexes = 1 << 24;
inline constexpr IndexId kTpcbIndexes = 2 << 24;
inline constexpr IndexId kStarIndexes = 3 << 24;
inline constexpr IndexId kLineItemIndex = 4 << 24;

class TableKey {
 public:
  explicit TableKey(IndexId index = 0) { Append(htobe32(index)); }

  TableKey& Add32(uint32_t column) { return Append(htobe32(column ^ (uint32_t{1} << 31))); }
  TableKey& Add64(uint64_t column) { return Append(htobe64(column ^ kSign64)); }
  rocksdb::Slice bytes() const { return {bytes_.data(), size_}; }

  // The primary key, with which every key ends.
  static int64_t RowNumber(const rocksdb::Slice& key) {
    uint64_t column = 0;
    if (key.size() < sizeof column) throw RunError("a table holds a key that is too short");
    std::memcpy(&column, key.data() + key.size() - sizeof column, sizeof column);
    return static_cast<int64_t>(be64toh(column) ^ kSign64);
  }

 private:
  static constexpr uint64_t kSign64 = uint64_t{1} << 63;

  TableKey& Append(auto bits) {
    std::memcpy(&bytes_[size_], &bits, sizeof bits);
    size_ += sizeof bits;
    return *this;
  }

  std::array<char, 24> bytes_{};
  size_t size_ = 0;
};

inline TableKey RowKey(IndexId table, int64_t number) { return TableKey(table).Add64(number); }

// A row's fixed columns are a plain struct at the start of its value.
template <class Columns>
Columns ColumnsOf(const rocksdb::Slice& value) {
  Columns columns;
  if (value.size() < sizeof columns) throw RunError("a table holds a row that is too short");
  std::memcpy(&columns, value.data(), sizeof columns);
  return columns;
}

// Makes rows of a given size, whose text after the columns follows compression_ratio.
class RowMaker {
 public:
  explicit RowMaker(const Settings& settings);

  // Valid until the next call.
  template <size_t kSize, class Columns>
  rocksdb::Slice Make(const Columns& columns) {
    constexpr size_t kText = kSize - sizeof columns;
    static_assert(sizeof columns <= kSize && kSize <= sizeof row_);
    if (offset_ + kText > pool_.size()) offset_ = 0;
    std::memcpy(row_.data(), &columns, sizeof columns);
    std::memcpy(&row_[sizeof columns], &pool_[offset_], kText);
    offset_ += kText;
    return {row_.data(), kSize};
  }

 private:
  std::string pool_;
  size_t offset_ = 0;
  std::array<char, 128> row_{};
};

// An iterator that ends with one index.
class IndexScan {
 public:
  // A scan outside the timed phase should not fill the cache.
  IndexScan(const Store& store, IndexId index, bool fill_cache = true);
  IndexScan(const IndexScan&) = delete;

  rocksdb::Iterator* operator->() const { return entry_.get(); }
  // Throws where the scan ended in an error.
  bool Valid() const {
    if (entry_->Valid()) return true;
    Check(entry_->status(), "scan");
    return false;
  }

 private:
  TableKey first_, end_;
  rocksdb::Slice lower_bound_, upper_bound_;
  std::unique_ptr<rocksdb::Iterator> entry_;
};

// Fetches ten rows by key, in the way that lookup_api names.
class TenRows {
 public:
  static constexpr size_t kCount = 10;

  explicit TenRows(Worker& worker);

  void Fetch();
  bool found(size_t i) const { return Found(statuses_[i]); }
  const rocksdb::Slice& value(size_t i) const { return values_[i]; }

  std::array<TableKey, kCount> keys;

 private:
  rocksdb::DB& db_;
  rocksdb::ColumnFamilyHandle* family_;
  rocksdb::ReadOptions options_;
  bool multiget_;
  std::array<rocksdb::PinnableSlice, kCount> values_;
  std::array<rocksdb::Status, kCount> statuses_;
};

// One above the table's highest row number, and 0 for an empty table.
int64_t EndOfTable(const Store& store, IndexId table);

// A table whose rows are numbered from 0.
struct TableSize {
  IndexId table;
  int64_t rows;
};

// Throws InputError unless the tables are as large as `loader` makes them.
void RequireLoaded(const Store& store, std::span<const TableSize> tables, std::string_view loader);
// Throws RunError unless the tables hold exactly these rows.
void CheckRowCounts(const Store& store, std::span<const TableSize> tables);

// A schema has Tables(settings), and gives each row's value from its table and number alone.
template <class Schema>
class TableLoader {
 public:
  explicit TableLoader(Worker& worker)
      : store_(worker.store), schema_(worker.settings), tables_(Schema::Tables(worker.settings)) {}

  Outcome Step() {
    constexpr int64_t kBatchRows = 1000;
    if (current_ == tables_.size()) return kNoWorkLeft;
    const auto [table, rows] = tables_[current_];
    Outcome outcome{.ops = std::min(kBatchRows, rows - next_)};
    for (const int64_t end = next_ + outcome.ops; next_ < end; ++next_) {
      const TableKey key = RowKey(table, next_);
      const rocksdb::Slice value = schema_.Row(table, next_);
      Check(batch_.Put(key.bytes(), value), "write");
      outcome.bytes += static_cast<int64_t>(key.bytes().size() + value.size());
    }
    Check(store_.db().Write(store_.config().write, &batch_), "write");
    batch_.Clear();
    if (next_ == rows) {
      ++current_;
      next_ = 0;
    }
    return outcome;
  }

 private:
  const Store& store_;
  Schema schema_;
  std::vector<TableSize> tables_;
  size_t current_ = 0;
  int64_t next_ = 0;
  rocksdb::WriteBatch batch_;
};

// One thread loads, so that every client count shares the load.
template <class Schema>
Benchmark Loading(const char* help) {
  return {.info = {.name = Schema::kLoader,
                   .help = help,
                   .starts_empty = true,
                   .leaves_state = true,
                   .provides = Schema::kLoader},
          .foreground = {"loader", Drive<TableLoader<Schema>>, nullptr, 1},
          .ascending = true,
          .check =
              [](SharedState& shared) {
                CheckRowCounts(shared.store, Schema::Tables(shared.settings));
              },
          .data_bytes = Schema::DataBytes,
          .seconds = [](const Settings& settings) { return settings[flag::kNum] * 1e-6; }};
}

template <class Schema>
void RequireSchema(SharedState& shared) {
  RequireLoaded(shared.store, Schema::Tables(shared.settings), Schema::kLoader);
}

}  // namespace rocksbench::driver
