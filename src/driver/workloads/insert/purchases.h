#pragma once

#include <condition_variable>
#include <deque>

#include "driver/workloads/oltp/tables.h"

// The Insert Benchmark's tables: one for each client, used as a queue.
namespace rocksbench::driver::purchases {

enum Column { kTime, kCashRegister, kCustomer, kProduct, kPrice };
using Columns = std::array<uint32_t, 5>;

// Each column's values lie below its limit.
inline constexpr Columns kLimits = {uint32_t{1} << 31, 1000, 100'000, 10'000, 500};

struct SecondaryIndex {
  const char* name;
  std::array<Column, 3> columns;
};

inline constexpr std::array<SecondaryIndex, 3> kIndexes = {{
    {"marketsegment", {kProduct, kCustomer, kPrice}},
    {"registersegment", {kCashRegister, kCustomer, kPrice}},
    {"pdc", {kPrice, kTime, kCustomer}},
}};

// Keeps a table's inserter and deleter close, so that the slower sets the pace.
class Lockstep {
 public:
  enum Side { kInserter, kDeleter };

  // Where `side` is `lead` rows ahead, waits until the other has caught up. Returns whether it did.
  bool Await(Side side, int64_t lead, const std::atomic<bool>& stopping);
  void Advance(Side side, int64_t rows);

 private:
  std::mutex mutex_;
  std::condition_variable caught_up_;
  std::array<int64_t, 2> rows_{};
};

struct alignas(64) Table {
  IndexId IndexIdOf(size_t index) const { return id + 1 + index; }
  TableKey EntryKey(size_t index, const Columns& row, int64_t number) const {
    const auto [first, second, third] = kIndexes[index].columns;
    return TableKey(IndexIdOf(index))
        .Add32(row[first])
        .Add32(row[second])
        .Add32(row[third])
        .Add64(number);
  }

  IndexId id = 0;
  bool indexed = false;
  // At any moment the rows from `first` to before `end` can be read.
  std::atomic<int64_t> first = 1;
  std::atomic<int64_t> end = 1;
  Lockstep lockstep;
};

// The clients' tables, as the benchmark finds them in the database.
struct Tables {
  explicit Tables(SharedState& shared);

  std::deque<Table> all;
  int64_t loaded = 0;  // Tables that hold rows, which may be more than the shared has clients.
};

inline Table& TableOf(Worker& worker) { return worker.shared.Get<Tables>().all[worker.index]; }

// A value holds the null bitmap, the columns, the length of the text and the text.
inline Columns ColumnsIn(rocksdb::Slice value) {
  value.remove_prefix(value.empty() ? 0 : 1);
  return ColumnsOf<Columns>(value);
}

// Appends random rows, with their index entries once the table has indexes.
class Appender {
 public:
  explicit Appender(Worker& worker)
      : store_(worker.store), table_(TableOf(worker)), random_(worker.seed) {}

  // One transaction. Returns its key and value bytes.
  int64_t Append(int64_t rows);

 private:
  const Store& store_;
  Table& table_;
  Random random_;
  rocksdb::WriteBatch batch_;
};

// Throws RunError unless each table has the rows that it should, and each index matches them.
void CheckTables(SharedState& shared);

// The step l.x: one call builds all of a table's indexes.
void BuildIndexes(Worker& worker);

}  // namespace rocksbench::driver::purchases
