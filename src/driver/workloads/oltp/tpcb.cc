#include <rocksdb/utilities/transaction.h>

#include "driver/workloads/basic/reader.h"
#include "driver/workloads/basic/writer.h"
#include "driver/workloads/oltp/tables.h"

namespace rocksbench::driver {
namespace {

enum BankTable : IndexId { kAccounts = kTpcbIndexes, kTellers, kBranches, kHistory };

// An account, a teller or a branch.
struct Balance {
  int64_t amount, number;
};

struct HistoryRow {
  int64_t amount, account, teller, branch;
};

constexpr size_t kBalanceBytes = 100, kHistoryBytes = 50;

struct Bank {
  static constexpr const char* kLoader = "tpcbload";

  explicit Bank(const Settings& settings) : rows(settings) {}

  static int64_t Branches(const Settings& settings) {
    return std::max<int64_t>(1, settings[flag::kNum] / 100'000);
  }
  static int64_t Tellers(const Settings& settings) { return 10 * Branches(settings); }
  static std::vector<TableSize> Tables(const Settings& settings) {
    return {{kAccounts, settings[flag::kNum]},
            {kTellers, Tellers(settings)},
            {kBranches, Branches(settings)}};
  }
  static double DataBytes(const Settings& settings) {
    return settings[flag::kNum] * (kBalanceBytes + 15);
  }
  rocksdb::Slice Row(IndexId /*table*/, int64_t number) {
    return rows.Make<kBalanceBytes>(Balance{0, number});
  }

  RowMaker rows;
};

struct TableTotal {
  int64_t rows = 0, amount = 0;
};

// Every table's rows open with an amount.
TableTotal TotalOf(const Store& store, BankTable table) {
  TableTotal total;
  const IndexScan row(store, table, false);
  for (row->SeekToFirst(); row.Valid(); row->Next()) {
    ++total.rows;
    total.amount += ColumnsOf<int64_t>(row->value());
  }
  return total;
}

struct Ledger {
  explicit Ledger(SharedState& shared)
      : history_end(EndOfTable(shared.store, kHistory)), history(TotalOf(shared.store, kHistory)) {}

  const int64_t history_end;
  const TableTotal history;  // Before the shared.
  std::atomic<int64_t> commits = 0, amount = 0, wrong_reads = 0;
};

// Whether the call went through. A conflict did not, and any other failure throws.
bool Succeeded(const rocksdb::Status& status) {
  if (status.IsBusy() || status.IsTimedOut() || status.IsTryAgain()) return false;
  if (status.IsNotFound()) throw RunError("data check failed: a row of the bank is missing");
  Check(status, "run a transaction");
  return true;
}

class BankClient {
 public:
  explicit BankClient(Worker& worker)
      : worker_(worker),
        ledger_(worker.shared.Get<Ledger>()),
        accounts_(worker.settings, worker.settings[flag::kNum], worker.seed),
        random_(worker.seed + 2),
        tellers_(Bank::Tellers(worker.settings)),
        branches_(Bank::Branches(worker.settings)),
        next_history_(ledger_.history_end + worker.index),
        rows_(worker.settings) {
    worker.shared.Note("concurrency_control", worker.settings[flag::kConcurrencyControl]);
  }

  ~BankClient() {
    ledger_.commits += worker_.total.ops;
    ledger_.amount += amount_;
    worker_.shared.Count("aborts", aborts_);
    worker_.shared.Count("retried_transactions", retried_);
  }

  Outcome Step() {
    constexpr int64_t kLargestAmount = 5000;
    const auto below = [&](int64_t limit) { return static_cast<int64_t>(random_.Below(limit)); };
    const HistoryRow transfer{below(2 * kLargestAmount + 1) - kLargestAmount,
                              static_cast<int64_t>(accounts_.Next()), below(tellers_),
                              below(branches_)};
    for (bool first = true; !Attempt(transfer); first = false) {
      Check(transaction_->Rollback(), "roll back");
      ++aborts_;
      if (worker_.shared.stopping) return kNoWorkLeft;
      if (first) ++retried_;
    }
    amount_ += transfer.amount;
    next_history_ += worker_.threads;
    return {};
  }

 private:
  // pgbench's default script. Every client takes the tables in one order, so none deadlocks.
  bool Attempt(const HistoryRow& transfer) {
    worker_.store.Begin(transaction_);
    const TableKey account = RowKey(kAccounts, transfer.account);
    return Add(account, transfer.amount) &&
           Succeeded(transaction_->Get(worker_.store.config().read, account.bytes(), &value_)) &&
           Add(RowKey(kTellers, transfer.teller), transfer.amount) &&
           Add(RowKey(kBranches, transfer.branch), transfer.amount) &&
           Succeeded(transaction_->Put(RowKey(kHistory, next_history_).bytes(),
                                       rows_.Make<kHistoryBytes>(transfer))) &&
           Succeeded(transaction_->Commit());
  }

  bool Add(const TableKey& key, int64_t amount) {
    if (!Succeeded(transaction_->GetForUpdate(worker_.store.config().read, key.bytes(), &value_)))
      return false;
    amount += ColumnsOf<Balance>(value_).amount;
    std::memcpy(value_.data(), &amount, sizeof amount);
    return Succeeded(transaction_->Put(key.bytes(), value_));
  }

  Worker& worker_;
  Ledger& ledger_;
  KeyChooser accounts_;
  Random random_;
  int64_t tellers_, branches_, next_history_;
  int64_t amount_ = 0, aborts_ = 0, retried_ = 0;
  RowMaker rows_;
  std::string value_;
  std::unique_ptr<rocksdb::Transaction> transaction_;
};

// pgbench's select-only script.
class BalanceReader {
 public:
  explicit BalanceReader(Worker& worker)
      : store_(worker.store),
        ledger_(worker.shared.Get<Ledger>()),
        accounts_(worker.settings, worker.settings[flag::kNum], worker.seed) {
    worker.shared.Note("concurrency_control", worker.settings[flag::kConcurrencyControl]);
  }

  Outcome Step() {
    const auto account = static_cast<int64_t>(accounts_.Next());
    store_.Begin(transaction_);
    const bool found =
        Found(transaction_->Get(store_.config().read, RowKey(kAccounts, account).bytes(), &value_));
    if (!found || ColumnsOf<Balance>(value_).number != account) ++ledger_.wrong_reads;
    // Committing would send an empty batch through the write queue.
    Check(transaction_->Rollback(), "end a transaction");
    return {.lookups = 1, .found = found};
  }

 private:
  const Store& store_;
  Ledger& ledger_;
  KeyChooser accounts_;
  std::string value_;
  std::unique_ptr<rocksdb::Transaction> transaction_;
};

void CheckBalances(SharedState& shared) {
  const Ledger& ledger = shared.Get<Ledger>();
  const int64_t rows = ledger.history.rows + ledger.commits;
  const int64_t amount = ledger.history.amount + ledger.amount;
  for (const auto& [table, name] :
       {std::pair(kHistory, "history"), std::pair(kBranches, "branches"),
        std::pair(kTellers, "tellers"), std::pair(kAccounts, "accounts")}) {
    const TableTotal total = TotalOf(shared.store, table);
    if (table == kHistory && total.rows != rows) {
      throw RunError("data check failed: the history has {} rows for {} commits", total.rows, rows);
    }
    if (total.amount != amount) {
      throw RunError("data check failed: the amounts in {} add up to {}, but the commits to {}",
                     name, total.amount, amount);
    }
  }
}

void CheckBalanceReads(SharedState& shared) {
  const int64_t wrong = shared.Get<Ledger>().wrong_reads;
  if (wrong > 0) throw RunError("data check failed: {} reads did not return their account", wrong);
}

}  // namespace

std::vector<Benchmark> TpcbBenchmarks() {
  return {
      Loading<Bank>("Loads num accounts, with a branch and ten tellers for each 100,000."),
      {.info = {.name = "tpcb",
                .help = "TPC-B-like transactions: updates an account, a teller and a branch, and "
                        "appends to the history. Counts commits.",
                .timed = true,
                .reads = true,
                .needs = Bank::kLoader},
       .foreground = {"client", Drive<BankClient>, LargerOfReadsAndWrites},
       .transactional = true,
       .prepare = RequireSchema<Bank>,
       .check = CheckBalances,
       .data_bytes = Bank::DataBytes,
       .seconds =
           [](const Settings& settings) {
             return LargerOfReadsAndWrites(settings) * settings[flag::kThreads] * 25e-6;
           }},
      {.info = {.name = "tpcbread",
                .help = "Its read-only form: each transaction reads one account.",
                .timed = true,
                .reads = true,
                .reads_only = true,
                .needs = Bank::kLoader},
       .foreground = {"client", Drive<BalanceReader>, ReadQuota},
       .transactional = true,
       .prepare = RequireSchema<Bank>,
       .check = CheckBalanceReads,
       .data_bytes = Bank::DataBytes},
  };
}

}  // namespace rocksbench::driver
