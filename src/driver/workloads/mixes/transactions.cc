#include <rocksdb/utilities/transaction.h>

#include <charconv>
#include <numeric>

#include "driver/workloads/basic/writer.h"

// db_bench's randomtransaction. Each transaction adds one amount to a random key of every set, so
// the sets' totals rise together.
namespace rocksbench::driver {
namespace {

std::string SetPrefix(int64_t set) { return fmt::format("{:04}", set + 1); }

int64_t DecimalValue(const rocksdb::Slice& text) {
  int64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

// How far each set's total lies from the first one's.
std::vector<int64_t> SetDifferences(const SharedState& shared) {
  rocksdb::ReadOptions options;
  options.total_order_seek = true;
  const std::unique_ptr<rocksdb::Iterator> entry(shared.store.db().NewIterator(options));
  std::vector<int64_t> totals(shared.settings[flag::kTransactionSets]);
  for (int64_t set = 0; set < std::ssize(totals); ++set) {
    const std::string prefix = SetPrefix(set);
    for (entry->Seek(prefix); entry->Valid() && entry->key().starts_with(prefix); entry->Next())
      totals[set] += DecimalValue(entry->value());
    Check(entry->status(), "scan");
  }
  const int64_t first = totals[0];
  for (int64_t& total : totals) total -= first;
  return totals;
}

struct SetsBefore {
  explicit SetsBefore(SharedState& shared) : differences(SetDifferences(shared)) {}
  std::vector<int64_t> differences;
};

class SetIncrementer {
 public:
  explicit SetIncrementer(Worker& worker)
      : worker_(worker),
        store_(worker.store),
        options_(store_.config().read),
        random_(worker.seed),
        keys_(worker.settings, worker.settings[flag::kNum], worker.seed + 2),
        sets_(worker.settings[flag::kTransactionSets]),
        lock_timeout_(store_.transactional() ? worker.settings[flag::kTransactionLockTimeout] : 0) {
    // RocksDB's pipelined writes lose the log number of a prepare that shares a write group.
    may_prepare_ = worker.threads == 1 || !store_.config().db.enable_pipelined_write;
    std::iota(sets_.begin(), sets_.end(), 0);
  }
  ~SetIncrementer() {
    if (store_.transactional()) worker_.shared.Count("aborts", static_cast<double>(aborts_));
  }

  Outcome Step() {
    amount_ = 1 + static_cast<int64_t>(random_.Below(100));
    bytes_ = 0;
    std::ranges::shuffle(sets_, random_);
    store_.transactional() ? Transact() : WriteOneBatch();
    return {.bytes = bytes_};
  }

 private:
  static bool Conflicted(const rocksdb::Status& status) {
    if (status.IsBusy() || status.IsTimedOut() || status.IsTryAgain()) return true;
    Check(status, "run a transaction");
    return false;
  }

  void PickKey(int64_t set) { key_ = SetPrefix(set) + std::to_string(keys_.Next()); }

  // Leaves the sum in value_.
  rocksdb::Status AddTo(const rocksdb::Status& read) {
    if (!read.ok() && !read.IsNotFound()) return read;
    value_ = std::to_string(amount_ + (read.ok() ? DecimalValue(value_) : 0));
    bytes_ += std::ssize(key_) + std::ssize(value_);
    return {};
  }

  void WriteOneBatch() {
    rocksdb::WriteBatch batch;
    for (const int64_t set : sets_) {
      PickKey(set);
      Check(AddTo(store_.db().Get(options_, key_, &value_)), "read");
      Check(batch.Put(key_, value_), "write");
    }
    Check(store_.db().Write(store_.config().write, &batch), "write");
  }

  bool Increment(int64_t set) {
    rocksdb::Transaction& own = *transaction_;
    PickKey(set);
    const bool locks = random_.Below(2) == 0;
    return !Conflicted(AddTo(locks ? own.GetForUpdate(options_, key_, &value_)
                                   : own.Get(options_, key_, &value_))) &&
           !Conflicted(set % 4 == 0 ? own.Delete(key_) : own.SingleDelete(key_)) &&
           !Conflicted(own.Put(key_, value_));
  }

  // As in db_bench, nine in ten prepare first where they can, and one in twenty rolls back.
  void Transact() {
    store_.Begin(transaction_);
    rocksdb::Transaction& own = *transaction_;
    own.SetLockTimeout(lock_timeout_);
    own.SetSnapshot();
    options_.snapshot = own.GetSnapshot();
    // Only a pessimistic transaction takes a name, which it needs to prepare.
    const bool prepares = may_prepare_ &&
                          own.SetName(fmt::format("{:x}-{}", worker_.seed, ++begun_)).ok() &&
                          random_.Below(10) > 0;
    bool aborted = !std::ranges::all_of(sets_, [&](int64_t set) { return Increment(set); });
    if (!aborted && prepares) Check(own.Prepare(), "prepare a transaction");
    if (!aborted && random_.Below(20) > 0) {
      aborted = Conflicted(own.Commit());
      if (!aborted) return;
    }
    if (aborted) ++aborts_;
    Check(own.Rollback(), "roll back");
  }

  Worker& worker_;
  const Store& store_;
  rocksdb::ReadOptions options_;
  Random random_;
  KeyChooser keys_;
  std::vector<int64_t> sets_;
  int64_t lock_timeout_;
  bool may_prepare_;
  std::unique_ptr<rocksdb::Transaction> transaction_;
  std::string key_, value_;
  int64_t amount_ = 0, bytes_ = 0, begun_ = 0, aborts_ = 0;
};

// Without transactions, threads overwrite one another's sums.
void NoteSets(SharedState& shared) {
  if (shared.store.transactional()) shared.Get<SetsBefore>();
}

void CheckSets(SharedState& shared) {
  if (shared.store.transactional() &&
      SetDifferences(shared) != shared.Get<SetsBefore>().differences)
    throw RunError("data check failed: the sets' totals did not rise together");
}

}  // namespace

std::vector<Benchmark> TransactionBenchmarks() {
  return {
      {.info = {.name = "randomtransaction",
                .help = "Adds to a key in each of transaction_sets sets: in a transaction with "
                        "transaction_db or optimistic_transaction_db, and otherwise in a batch.",
                .timed = true},
       .foreground = {"client", Drive<SetIncrementer>, LargerOfReadsAndWrites},
       .prepare = NoteSets,
       .check = CheckSets}};
}

}  // namespace rocksbench::driver
