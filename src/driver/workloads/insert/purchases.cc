#include "driver/workloads/insert/purchases.h"

#include <future>

namespace rocksbench::driver::purchases {
namespace {

IndexId TableId(int64_t client) { return kInsertIndexes + client * (1 + kIndexes.size()); }

// Equal for two sets of keys, in whatever order they come, only if the sets are.
struct Digest {
  void Add(const rocksdb::Slice& key) {
    ++count;
    sum += std::hash<std::string_view>()({key.data(), key.size()});
  }
  bool operator==(const Digest&) const = default;

  int64_t count = 0;
  uint64_t sum = 0;
};

Digest DigestOfIndex(const Store& store, IndexId index) {
  Digest digest;
  const IndexScan entry(store, index, false);
  for (entry->SeekToFirst(); entry.Valid(); entry->Next()) digest.Add(entry->key());
  return digest;
}

void CheckTable(const Store& store, const Table& table, size_t client) {
  const size_t indexes = table.indexed ? kIndexes.size() : 0;
  std::array<std::future<Digest>, kIndexes.size()> held;
  for (size_t i = 0; i < indexes; ++i) {
    held[i] = std::async(std::launch::async, DigestOfIndex, std::cref(store), table.IndexIdOf(i));
  }
  std::array<Digest, kIndexes.size()> expected;
  int64_t number = table.first;
  const IndexScan row(store, table.id, false);
  for (row->SeekToFirst(); row.Valid() && TableKey::RowNumber(row->key()) == number; row->Next()) {
    const Columns columns = ColumnsIn(row->value());
    for (size_t i = 0; i < indexes; ++i)
      expected[i].Add(table.EntryKey(i, columns, number).bytes());
    ++number;
  }
  if (row.Valid() || number != table.end) {
    throw RunError(
        "data check failed: table {} should hold exactly rows {} to {}, but differs at row {}",
        client, table.first.load(), table.end - 1, number);
  }
  for (size_t i = 0; i < indexes; ++i) {
    if (const Digest digest = held[i].get(); digest != expected[i]) {
      throw RunError(
          "data check failed: the {} entries of index {} do not match the {} rows of table {}",
          digest.count, kIndexes[i].name, expected[i].count, client);
    }
  }
}

}  // namespace

bool Lockstep::Await(Side side, int64_t lead, const std::atomic<bool>& stopping) {
  std::unique_lock lock(mutex_);
  const auto ahead = [&] { return rows_[side] - rows_[1 - side]; };
  if (ahead() < lead) return false;
  // Waking as soon as there is room would cost a context switch for each transaction.
  while (ahead() > 0 && !stopping) caught_up_.wait_for(lock, std::chrono::milliseconds(10));
  return true;
}

void Lockstep::Advance(Side side, int64_t rows) {
  std::unique_lock lock(mutex_);
  rows_[side] += rows;
  const bool caught_up = rows_[side] >= rows_[1 - side];
  lock.unlock();
  if (caught_up) caught_up_.notify_one();
}

Tables::Tables(SharedState& shared) : all(shared.settings[flag::kThreads]) {
  while (EndOfTable(shared.store, TableId(loaded)) > 0) ++loaded;
  for (int64_t client = 0; client < std::ssize(all); ++client) {
    Table& table = all[client];
    table.id = TableId(client);
    const IndexScan row(shared.store, table.id, false);
    row->SeekToFirst();
    if (!row.Valid()) continue;
    table.first = TableKey::RowNumber(row->key());
    table.end = EndOfTable(shared.store, table.id);
    table.indexed = EndOfTable(shared.store, table.IndexIdOf(0)) > 0;
  }
}

int64_t Appender::Append(int64_t rows) {
  constexpr std::string_view kBase64 =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  constexpr size_t kLengthAt = 1 + sizeof(Columns), kTextAt = kLengthAt + 2;
  constexpr size_t kShortest = 10, kLongest = 20, kMostRandom = kLongest * 3 / 8;
  constexpr time_t kStartOf2020 = 1'577'836'800;
  Columns columns{static_cast<uint32_t>(std::time(nullptr) - kStartOf2020) % kLimits[kTime]};
  std::array<char, kTextAt + kLongest + kMostRandom> value{};
  const int64_t end = table_.end + rows;
  int64_t bytes = 0;
  for (int64_t number = end - rows; number < end; ++number) {
    for (const Column column : {kCashRegister, kCustomer, kProduct, kPrice}) {
      columns[column] = random_.Below(kLimits[column]);
    }
    std::memcpy(&value[1], columns.data(), sizeof columns);
    const size_t length = kShortest + random_.Below(kLongest - kShortest + 1);
    value[kLengthAt] = static_cast<char>(length);
    // Both fills have a fixed size, which spares a mispredicted branch; the excess is cut off.
    std::memset(&value[kTextAt], 'a', kLongest);
    const uint64_t bits = random_();
    char* tail = &value[kTextAt + length - length * 3 / 8];
    for (size_t i = 0; i < kMostRandom; ++i) tail[i] = kBase64[(bits >> (6 * i)) % 64];

    const auto put = [&](const TableKey& key, const rocksdb::Slice& content) {
      Check(batch_.Put(key.bytes(), content), "write");
      bytes += static_cast<int64_t>(key.bytes().size() + content.size());
    };
    put(RowKey(table_.id, number), {value.data(), kTextAt + length});
    if (!table_.indexed) continue;
    for (size_t i = 0; i < kIndexes.size(); ++i) put(table_.EntryKey(i, columns, number), {});
  }
  Check(store_.db().Write(store_.config().write, &batch_), "write");
  batch_.Clear();
  table_.end = end;
  return bytes;
}

void CheckTables(SharedState& shared) {
  const std::deque<Table>& tables = shared.Get<Tables>().all;
  std::vector<std::future<void>> checks;
  checks.reserve(tables.size());
  for (size_t client = 0; client < tables.size(); ++client) {
    checks.push_back(std::async(std::launch::async, CheckTable, std::cref(shared.store),
                                std::cref(tables[client]), client));
  }
  for (std::future<void>& check : checks) check.get();
}

}  // namespace rocksbench::driver::purchases
