#include <rocksdb/perf_level.h>

#include <cmath>

#include "driver/workloads/basic/reader.h"
#include "driver/workloads/insert/purchases.h"

// The steps of the Insert Benchmark.
namespace rocksbench::driver::purchases {
namespace {

constexpr int64_t kQueueDepth = 8;  // Transactions by which one writer may lead the other.
constexpr int64_t kUsualTransaction = 50;
// The deleter may lead by a full queue, and must leave rows to query.
constexpr int64_t kLeastRows = (kQueueDepth + 2) * kUsualTransaction;

// What one client's writers have to do.
struct Work {
  int64_t rows;
  int64_t transaction_rows;
  int64_t rows_per_second = 0;  // 0 is flat out.
};
using WorkOf = Work (*)(const Worker&);

int64_t ShareOf(const Worker& worker, int64_t total) {
  return total / worker.threads + (worker.index < total % worker.threads ? 1 : 0);
}

int64_t LateRows(const Settings& settings) { return CountOrNum(settings, flag::kReplacedRows) / 5; }
int64_t EarlyRows(const Settings& settings) {
  return CountOrNum(settings, flag::kReplacedRows) - LateRows(settings);
}

Work LoadWork(const Worker& worker) { return {ShareOf(worker, worker.settings[flag::kNum]), 100}; }
Work EarlyWork(const Worker& worker) {
  return {ShareOf(worker, EarlyRows(worker.settings)), kUsualTransaction};
}
Work LateWork(const Worker& worker) { return {ShareOf(worker, LateRows(worker.settings)), 5}; }

// The limit keeps a burst at the step's last instant from raising the rate above its target.
template <int64_t kRate>
Work BackgroundWork(const Worker& worker) {
  const double seconds = worker.settings[flag::kDuration];
  return {seconds > 0 ? static_cast<int64_t>(std::ceil(seconds * kRate)) : INT64_MAX,
          kUsualTransaction, kRate};
}

// Hands one writer its transactions, in step with the table's other writer.
class WorkQueue {
 public:
  WorkQueue(Worker& worker, Lockstep::Side side, Work work)
      : lockstep_(TableOf(worker).lockstep),
        stopping_(worker.shared.stopping),
        side_(side),
        left_(work) {
    if (work.rows_per_second > 0) worker.pacer.Throttle(work.rows_per_second, ToNanos(1));
  }

  // At the end it waits for the other to finish, so that the table keeps its size.
  bool Await() {
    return lockstep_.Await(side_, left_.rows > 0 ? kQueueDepth * left_.transaction_rows : 1,
                           stopping_);
  }
  int64_t NextRows() const { return std::min(left_.rows, left_.transaction_rows); }
  void Done(int64_t rows) {
    left_.rows -= rows;
    lockstep_.Advance(side_, rows);
  }

 private:
  Lockstep& lockstep_;
  const std::atomic<bool>& stopping_;
  Lockstep::Side side_;
  Work left_;
};

template <WorkOf kWork>
struct Filler {
  explicit Filler(Worker& worker)
      : queue(worker, Lockstep::kInserter, kWork(worker)), appender(worker) {}

  Outcome Step() {
    const int64_t rows = queue.NextRows();
    if (rows == 0) return kNoWorkLeft;
    const int64_t bytes = appender.Append(rows);
    queue.Done(rows);
    return {.ops = rows, .bytes = bytes};
  }

  WorkQueue queue;
  Appender appender;
};

template <WorkOf kWork>
struct Inserter : Filler<kWork> {
  using Filler<kWork>::Filler;
  bool Await() { return this->queue.Await(); }
};

class Deleter {
 public:
  Deleter(Worker& worker, Work work)
      : worker_(worker), table_(TableOf(worker)), queue_(worker, Lockstep::kDeleter, work) {
    // A sample would miss its few long walks over tombstones.
    worker.perf_level = rocksdb::kEnableCount;
  }

  // A result's own read figures cover only the foreground.
  ~Deleter() {
    worker_.shared.Count("deleted_rows", worker_.total.ops);
    worker_.shared.Count("deleter_tombstones_skipped", worker_.reads.tombstones_skipped);
  }

  bool Await() { return queue_.Await(); }

  Outcome Step() {
    constexpr int64_t kResetsCursorEvery = 1000;
    const int64_t rows = queue_.NextRows();
    if (rows == 0) return kNoWorkLeft;
    const int64_t first = table_.first;
    {
      const IndexScan row(worker_.store, table_.id);
      // Finding the true minimum walks over every tombstone that compaction has not yet dropped.
      ++transactions_ % kResetsCursorEvery == 0 ? row->SeekToFirst()
                                                : row->Seek(RowKey(table_.id, first).bytes());
      for (int64_t number = first; number < first + rows; ++number) {
        if (number > first) row->Next();
        if (!row.Valid() || TableKey::RowNumber(row->key()) != number) {
          throw RunError("data check failed: row {} is not the lowest of table {}", number,
                         worker_.index);
        }
        Delete(number, ColumnsIn(row->value()));
      }
    }
    table_.first = first + rows;
    Check(worker_.store.db().Write(worker_.store.config().write, &batch_), "delete");
    batch_.Clear();
    queue_.Done(rows);
    return {.ops = rows, .moves = rows - 1};
  }

 private:
  void Delete(int64_t number, const Columns& columns) {
    Check(batch_.Delete(RowKey(table_.id, number).bytes()), "delete");
    // Safe, because each entry was put exactly once.
    for (size_t i = 0; i < kIndexes.size(); ++i) {
      Check(batch_.SingleDelete(table_.EntryKey(i, columns, number).bytes()), "delete");
    }
  }

  Worker& worker_;
  Table& table_;
  WorkQueue queue_;
  int64_t transactions_ = 0;
  rocksdb::WriteBatch batch_;
};

template <WorkOf kWork>
void DriveDeleter(Worker& worker) {
  Deleter deleter(worker, kWork(worker));
  worker.Loop(deleter);
}

class RangeQuery {
 public:
  explicit RangeQuery(Worker& worker)
      : store_(worker.store), table_(TableOf(worker)), random_(worker.seed) {}

  Outcome Step() {
    constexpr int kEntries = 10;
    const size_t index = random_.Below(kIndexes.size());
    const Column leading = kIndexes[index].columns[0];
    // The query on registersegment says "greater than"; the others, "at least".
    const uint32_t start = random_.Below(kLimits[leading]) + (leading == kCashRegister ? 1 : 0);
    const IndexScan entry(store_, table_.IndexIdOf(index));
    entry->Seek(TableKey(table_.IndexIdOf(index)).Add32(start).bytes());
    Outcome outcome{.lookups = 1};
    for (; entry.Valid(); entry->Next()) {
      outcome.found = 1;
      outcome.bytes += static_cast<int64_t>(entry->key().size());
      if (outcome.moves == kEntries - 1) break;
      ++outcome.moves;
    }
    return outcome;
  }

 private:
  const Store& store_;
  const Table& table_;
  Random random_;
};

class PointQuery {
 public:
  explicit PointQuery(Worker& worker)
      : table_(TableOf(worker)), random_(worker.seed), rows_(worker) {}

  Outcome Step() {
    constexpr int64_t kRefreshesEvery = 100;
    if (queries_++ % kRefreshesEvery == 0) {
      first_ = table_.first;
      end_ = table_.end;
    }
    for (TableKey& key : rows_.keys) key = RowKey(table_.id, first_ + random_.Below(end_ - first_));
    rows_.Fetch();
    Outcome outcome{.lookups = 1, .found = 1};
    for (size_t i = 0; i < TenRows::kCount; ++i) {
      const rocksdb::Slice key = rows_.keys[i].bytes();
      if (rows_.found(i)) {
        outcome.bytes += static_cast<int64_t>(key.size() + rows_.value(i).size());
      } else if (TableKey::RowNumber(key) < table_.first) {
        outcome.found = 0;  // Deleted since the bounds were read.
      } else {
        throw RunError("data check failed: row {} is missing", TableKey::RowNumber(key));
      }
    }
    return outcome;
  }

 private:
  const Table& table_;
  Random random_;
  TenRows rows_;
  int64_t queries_ = 0, first_ = 0, end_ = 0;
};

void RequireEnoughRows(const Settings& settings) {
  const int64_t least = kLeastRows * settings[flag::kThreads];
  if (settings[flag::kNum] >= least) return;
  throw InputError("the Insert Benchmark needs {} rows for each client; raise num to {}",
                   kLeastRows, least);
}

template <bool kIndexed>
void RequireTables(SharedState& shared) {
  const Tables& tables = shared.Get<Tables>();
  if (tables.loaded != std::ssize(tables.all)) {
    throw InputError(
        "each client needs a table, but threads is {} and the database has {}. Run l.i0 first, "
        "with the same threads.",
        tables.all.size(), tables.loaded);
  }
  for (const Table& table : tables.all) {
    if (table.indexed == kIndexed) continue;
    if (kIndexed) throw InputError("the tables have no indexes yet. Run l.x first.");
    throw InputError("the tables already have their indexes. Run l.i0 before l.x.");
  }
}

double RowBytes(const Settings& settings) { return settings[flag::kNum] * 55; }
double IndexedBytes(const Settings& settings) { return settings[flag::kNum] * 150; }

// Clients run side by side, but share the write path and the compactions.
double SecondsFor(const Settings& settings, double rows, double seconds_per_row) {
  return rows * seconds_per_row / std::sqrt(settings[flag::kThreads]);
}

// Each step needs the one before it, so that it meets the same tree when it is run alone.
Benchmark StepAfter(const char* needs, const std::string& name, std::string help) {
  return {.info = {.name = name,
                   .help = std::move(help),
                   .reads = true,
                   .leaves_state = true,
                   .needs = needs,
                   .provides = name,
                   .shaped_by = {flag::kThreads, "replaced_rows"}},
          .validate = RequireEnoughRows,
          .prepare = RequireTables<true>,
          .check = CheckTables,
          .data_bytes = IndexedBytes};
}

Benchmark LoadStep() {
  Benchmark step = StepAfter("", "l.i0",
                             "Insert Benchmark: loads num rows in key order, into one table for "
                             "each thread. Counts rows.");
  step.info.reads = false;
  step.info.starts_empty = true;
  step.info.shaped_by = {"threads"};
  step.foreground = {"inserter", Drive<Filler<LoadWork>>};
  step.ascending = true;
  step.prepare = nullptr;
  step.data_bytes = RowBytes;
  step.seconds = [](const Settings& settings) {
    return SecondsFor(settings, settings[flag::kNum], 0.6e-6);
  };
  return step;
}

Benchmark IndexStep() {
  Benchmark step = StepAfter(
      "l.i0", "l.x",
      "Builds each table's three indexes by external sort and ingestion. Counts table rows.");
  step.foreground = {"indexer", BuildIndexes};
  step.single_action = true;
  step.prepare = RequireTables<false>;
  step.seconds = [](const Settings& settings) {
    return SecondsFor(settings, settings[flag::kNum], 1.6e-6);
  };
  return step;
}

template <WorkOf kWork, int64_t (*kRows)(const Settings&)>
Benchmark ReplaceStep(const char* needs, const char* name, const char* help) {
  Benchmark step = StepAfter(needs, name, help);
  step.foreground = {"inserter", Drive<Inserter<kWork>>};
  step.background = {{"deleter", DriveDeleter<kWork>}};
  step.seconds = [](const Settings& settings) {
    return SecondsFor(settings, kRows(settings), 20e-6);
  };
  return step;
}

template <Workload Query, int64_t kRate>
Benchmark QueryStep() {
  constexpr bool kRange = std::is_same_v<Query, RangeQuery>;
  Benchmark step = StepAfter(
      "l.i2", fmt::format("q{}{}", kRange ? 'r' : 'p', kRate),
      fmt::format("{} while each table gains and loses {} rows a second.",
                  kRange ? "Reads ten entries of a random index" : "Fetches ten random rows",
                  kRate));
  step.info.timed = step.info.reads_only = true;
  step.foreground = {"query", Drive<Query>, ReadQuota};
  step.background = {{"inserter", Drive<Inserter<BackgroundWork<kRate>>>},
                     {"deleter", DriveDeleter<BackgroundWork<kRate>>}};
  step.seconds = [](const Settings& settings) {
    return ReadQuota(settings) * (kRange ? 10e-6 : 20e-6);
  };
  return step;
}

std::vector<Benchmark> Steps() {
  return {
      LoadStep(),
      IndexStep(),
      ReplaceStep<EarlyWork, EarlyRows>("l.x", "l.i1",
                                        "Inserts 80% of replaced_rows, 50 at a time, while as many "
                                        "are deleted. Counts inserted rows."),
      ReplaceStep<LateWork, LateRows>("l.i1", "l.i2", "The same for the other 20%, 5 at a time."),
      QueryStep<RangeQuery, 100>(),
      QueryStep<PointQuery, 100>(),
      QueryStep<RangeQuery, 500>(),
      QueryStep<PointQuery, 500>(),
      QueryStep<RangeQuery, 1000>(),
      QueryStep<PointQuery, 1000>(),
  };
}

}  // namespace
}  // namespace rocksbench::driver::purchases

namespace rocksbench::driver {

std::vector<Benchmark> InsertBenchmarks() { return purchases::Steps(); }

}  // namespace rocksbench::driver
