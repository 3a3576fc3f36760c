#include "driver/workloads/oltp/tables.h"

#include "driver/data/values.h"

namespace rocksbench::driver {

RowMaker::RowMaker(const Settings& settings)
    : pool_(MakeValuePool(0, settings[flag::kCompressionRatio])) {}

IndexScan::IndexScan(const Store& store, IndexId index, bool fill_cache)
    : first_(index), end_(index + 1), lower_bound_(first_.bytes()), upper_bound_(end_.bytes()) {
  rocksdb::ReadOptions options = store.config().scan;
  options.iterate_lower_bound = &lower_bound_;
  options.iterate_upper_bound = &upper_bound_;
  options.fill_cache = fill_cache;
  entry_.reset(store.db().NewIterator(options, store.families()[0]));
}

TenRows::TenRows(Worker& worker)
    : db_(worker.store.db()),
      family_(worker.store.families()[0]),
      options_(worker.store.config().read),
      multiget_(worker.settings[flag::kLookupApi] == "multiget") {
  worker.shared.Note("lookup_api", worker.settings[flag::kLookupApi]);
}

void TenRows::Fetch() {
  std::array<rocksdb::Slice, kCount> slices;
  for (size_t i = 0; i < kCount; ++i) {
    slices[i] = keys[i].bytes();
    values_[i].Reset();
    if (!multiget_) statuses_[i] = db_.Get(options_, family_, slices[i], &values_[i]);
  }
  if (multiget_) {
    db_.MultiGet(options_, family_, kCount, slices.data(), values_.data(), statuses_.data());
  }
}

int64_t EndOfTable(const Store& store, IndexId table) {
  const IndexScan row(store, table, false);
  row->SeekToLast();
  return row.Valid() ? TableKey::RowNumber(row->key()) + 1 : 0;
}

void RequireLoaded(const Store& store, std::span<const TableSize> tables, std::string_view loader) {
  for (const auto [table, rows] : tables) {
    if (const int64_t held = EndOfTable(store, table); held != rows) {
      throw InputError(
          "a table has {} rows where num calls for {}. Run {} first, with the same num.", held,
          rows, loader);
    }
  }
}

void CheckRowCounts(const Store& store, std::span<const TableSize> tables) {
  for (const auto [table, rows] : tables) {
    const IndexScan row(store, table, false);
    int64_t held = 0;
    for (row->SeekToFirst(); row.Valid(); row->Next()) ++held;
    if (held != rows) throw RunError("data check failed: a table has {} rows, not {}", held, rows);
  }
}

}  // namespace rocksbench::driver
