#include "driver/db/store.h"

#include <rocksdb/listener.h>
#include <rocksdb/utilities/optimistic_transaction_db.h>
#include <rocksdb/utilities/transaction_db.h>

#include <array>

#include "driver/db/objects.h"
#include "driver/db/options_file.h"
#include "driver/db/release.h"
#include "driver/db/status.h"

namespace rocksbench::driver {
namespace {

std::atomic<bool> compactions_held = false;

class JobCounter : public rocksdb::EventListener {
 public:
  JobCounter(JobCounts& counts, StallTimer& stalls, int levels)
      : counts_(counts), stalls_(stalls), last_level_(levels - 1) {}

  void OnMemTableSealed(const rocksdb::MemTableInfo& /*memtable*/) override { ++counts_.sealed; }
  void OnFlushCompleted(rocksdb::DB* /*db*/, const rocksdb::FlushJobInfo& job) override {
    counts_.output_bytes += job.table_properties.data_size;
    for (const auto& blobs : job.blob_file_addition_infos)
      counts_.output_bytes += blobs.total_blob_bytes;
    ++counts_.flushes;
  }
  void OnCompactionBegin(rocksdb::DB* /*db*/, const rocksdb::CompactionJobInfo& /*job*/) override {
    compactions_held.wait(true);
  }
  void OnCompactionCompleted(rocksdb::DB* /*db*/, const rocksdb::CompactionJobInfo& job) override {
    counts_.output_bytes += job.stats.total_output_bytes + job.stats.total_output_bytes_blob;
    if (job.base_input_level == 0 && job.output_level > 0) ++counts_.compactions_of_l0;
    if (last_level_ > 0 ? job.output_level == last_level_ : job.stats.is_full_compaction)
      ++counts_.compactions_of_all;
    ++counts_.compactions;
    if (job.output_level == 0) {
      counts_.l0_compaction_bytes +=
          job.stats.total_output_bytes + job.stats.total_output_bytes_blob;
    }
  }
  void OnStallConditionsChanged(const rocksdb::WriteStallInfo& stall) override {
    constexpr auto kNormal = rocksdb::WriteStallCondition::kNormal;
    stalls_.Change(int{stall.condition.prev == kNormal} - int{stall.condition.cur == kNormal});
  }

 private:
  JobCounts& counts_;
  StallTimer& stalls_;
  int last_level_;
};

// RocksDB opens a database only with all its families. A new one has none to list.
std::vector<std::string> FamiliesIn(const std::string& path, rocksdb::Env* env) {
  rocksdb::DBOptions options;
  options.env = env;
  std::vector<std::string> names;
  rocksdb::DB::ListColumnFamilies(options, path, &names).PermitUncheckedError();
  return names;
}

}  // namespace

CompactionHold::CompactionHold() { compactions_held = true; }

CompactionHold::~CompactionHold() {
  compactions_held = false;
  compactions_held.notify_all();
}

void StallTimer::Change(int stalled_families) {
  const std::lock_guard lock(mutex_);
  const Nanos now = Clock::Now();
  if (stalled_ > 0) total_ += now - since_;
  stalled_ += stalled_families;
  since_ = now;
}

double StallTimer::Seconds() const {
  const std::lock_guard lock(mutex_);
  return ToSeconds(total_ + (stalled_ > 0 ? Clock::Now() - since_ : 0));
}

Store::Kind Store::KindFor(const Settings& settings, bool transactional) {
  if (settings[flag::kReadonly]) return Kind::kReadOnly;
  if (settings[flag::kOptimisticTransactionDb]) return Kind::kOptimistic;
  if (settings[flag::kTransactionDb]) return Kind::kPessimistic;
  if (!transactional) return Kind::kPlain;
  return settings[flag::kConcurrencyControl] == "optimistic" ? Kind::kOptimistic
                                                             : Kind::kPessimistic;
}

Store::Store(const Settings& settings, const std::string& path, rocksdb::Env* env,
             bool transactional)
    : kind_(KindFor(settings, transactional)), config_(Configure(settings, FamiliesIn(path, env))) {
  RequireNoPrivateCode(path);
  config_.db.env = env;
  config_.db.listeners.push_back(
      std::make_shared<JobCounter>(jobs_, stalls_, config_.families[0].options.num_levels));
  PrepareThreadPools(settings, config_);
  constexpr std::array kKindNames = {"DB", "read-only DB", "TransactionDB",
                                     "OptimisticTransactionDB"};
  config_.objects["opened_as"] = kKindNames.at(static_cast<size_t>(kind_));
  const rocksdb::Status status = Open(path);
  RequireOptionsAccepted(status);
  Check(status, "open the database");
  // db_bench sends its plain calls past the wrapper, which refuses some of them.
  used_ = kind_ == Kind::kOptimistic && !transactional ? db_->GetRootDB() : db_.get();
}

void Store::OpenAnother(const std::string& path, const std::string& wal_dir) {
  Store& other = *others_.emplace_back(new Store(kind_, config_));
  other.config_.db.wal_dir = wal_dir;
  Check(other.Open(path), "open the database");
  other.used_ = used_ == db_.get() ? other.db_.get() : other.db_->GetRootDB();
}

std::vector<Store*> Store::Databases() {
  std::vector<Store*> all = {this};
  for (const auto& other : others_) all.push_back(other.get());
  return all;
}

rocksdb::Status Store::Open(const std::string& path) {
  if (!transactional())
    return OpenDb(config_.db, path, config_.families, families_, db_, read_only());
  rocksdb::Status status;
  if (kind_ == Kind::kPessimistic) {
    rocksdb::TransactionDBOptions options;
    // The one way in which RocksDB combines the two, and db_bench's.
    if (config_.db.unordered_write) {
      config_.db.two_write_queues = true;
      options.skip_concurrency_control = true;
      options.write_policy = rocksdb::WRITE_PREPARED;
    }
    rocksdb::TransactionDB* opened = nullptr;
    status = rocksdb::TransactionDB::Open(config_.db, options, path, config_.families, &families_,
                                          &opened);
    db_.reset(opened);
  } else {
    rocksdb::OptimisticTransactionDB* opened = nullptr;
    status = rocksdb::OptimisticTransactionDB::Open(config_.db, path, config_.families, &families_,
                                                    &opened);
    db_.reset(opened);
  }
  return status;
}

void Store::Begin(std::unique_ptr<rocksdb::Transaction>& transaction) const {
  if (!transactional()) throw RunError("only a transactional benchmark can begin a transaction");
  const auto begin = [&](auto& db) {
    return db.BeginTransaction(config_.write, {}, transaction.get());
  };
  rocksdb::Transaction* begun = kind_ == Kind::kPessimistic
                                    ? begin(static_cast<rocksdb::TransactionDB&>(*db_))
                                    : begin(static_cast<rocksdb::OptimisticTransactionDB&>(*db_));
  if (!transaction) transaction.reset(begun);
}

Store::~Store() {
  for (rocksdb::ColumnFamilyHandle* family : families_) {
    if (family == db_->DefaultColumnFamily()) continue;  // That one is the database's own.
    db_->DestroyColumnFamilyHandle(family).PermitUncheckedError();
  }
}

int64_t Store::IntProperty(const std::string& name) const {
  int64_t total = 0;
  for (rocksdb::ColumnFamilyHandle* family : families_) {
    uint64_t value = 0;
    if (db_->GetIntProperty(family, name, &value)) total += static_cast<int64_t>(value);
  }
  return total;
}

TextMap Store::MapProperty(rocksdb::ColumnFamilyHandle* family, const std::string& name) const {
  TextMap values;
  if (!db_->GetMapProperty(family, name, &values))
    throw RunError("RocksDB lacks the property {}", name);
  return values;
}

}  // namespace rocksbench::driver

// The thread sanitizer cannot see the atomics of a RocksDB that was built without it. The string
// is a write batch, which the leader of a write group copies for another thread.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" const char* __tsan_default_suppressions() {
  return "race:librocksdb.so\nrace:std::__cxx11::basic_string*::_M_append\n";
}
