#include "driver/workloads/basic/writer.h"

namespace rocksbench::driver {
namespace {

// Each update adds one to the number that opens its value, so the numbers' sum counts updates.
uint64_t UpdateCount(const rocksdb::Slice& value) {
  uint64_t count = 0;
  if (value.size() >= sizeof count) std::memcpy(&count, value.data(), sizeof count);
  return count;
}

std::unique_ptr<rocksdb::Iterator> ScanAt(const Store& store, rocksdb::ColumnFamilyHandle* family,
                                          const rocksdb::Snapshot* snapshot) {
  rocksdb::ReadOptions options = store.config().scan;
  options.snapshot = snapshot;
  options.fill_cache = false;
  std::unique_ptr<rocksdb::Iterator> entry(store.db().NewIterator(options, family));
  entry->SeekToFirst();
  return entry;
}

// What the latest state and a snapshot hold.
struct Census {
  Census(const Store& store, const rocksdb::Snapshot* snapshot) {
    for (rocksdb::ColumnFamilyHandle* family : store.families()) {
      const auto latest = ScanAt(store, family, nullptr);
      const auto held = snapshot == nullptr ? nullptr : ScanAt(store, family, snapshot);
      for (; latest->Valid(); latest->Next()) {
        latest_sum += UpdateCount(latest->value());
        if (!held || !held->Valid() || held->key() != latest->key()) continue;
        held_sum += UpdateCount(held->value());
        if (held->value() != latest->value()) {
          ++retained_versions;
          retained_bytes += static_cast<int64_t>(held->key().size() + held->value().size());
        }
        held->Next();
      }
      Check(latest->status(), "scan");
      if (held) Check(held->status(), "scan");
    }
  }

  uint64_t latest_sum = 0, held_sum = 0;
  int64_t retained_versions = 0, retained_bytes = 0;  // That only the snapshot can see.
};

struct SnapshotState {
  explicit SnapshotState(SharedState& shared)
      : db(shared.store.db()),
        first_sum(Census(shared.store, nullptr).latest_sum),
        first_sequence(db.GetLatestSequenceNumber()) {}
  ~SnapshotState() { Release(); }

  void Release() {
    if (held != nullptr) db.ReleaseSnapshot(std::exchange(held, nullptr));
  }

  struct alignas(64) RowLock {
    std::mutex mutex;
  };

  rocksdb::DB& db;
  const uint64_t first_sum;
  const rocksdb::SequenceNumber first_sequence;
  const rocksdb::Snapshot* held = nullptr;
  std::atomic<uint64_t> updates = 0;
  std::array<RowLock, 1024> locks;  // Keep two threads from updating one key at once.
};

// Replaces the snapshot every snapshot_hold seconds. The last one stays, to be measured.
class SnapshotHolder {
 public:
  explicit SnapshotHolder(Worker& worker)
      : worker_(worker),
        state_(worker.shared.Get<SnapshotState>()),
        hold_(worker.index == 0 ? ToNanos(worker.settings[flag::kSnapshotHold]) : 0),
        duration_(ToNanos(worker.settings[flag::kDuration])) {}

  ~SnapshotHolder() {
    worker_.shared.Count("snapshots", taken_);
    worker_.shared.Count("snapshot_age_seconds",
                         taken_ > 0 ? ToSeconds(worker_.ended - taken_at_) : 0);
  }

  void RenewIfDue() {
    if (hold_ == 0) return;
    const Nanos now = Clock::Now();
    if (now < due_) return;
    if (taken_++ == 0) end_ = now + duration_;
    state_.Release();
    state_.held = state_.db.GetSnapshot();
    taken_at_ = now;
    // Holds are counted back from the step's end, so that the last has its full age there.
    const Nanos later_holds = (end_ - now - 1) / hold_;
    due_ = duration_ == 0 ? now + hold_ : later_holds > 0 ? end_ - later_holds * hold_ : kNever;
  }

 private:
  Worker& worker_;
  SnapshotState& state_;
  Nanos hold_, duration_;
  Nanos due_ = 0, end_ = 0, taken_at_ = 0;
  int64_t taken_ = 0;
};

class HotUpdater {
 public:
  explicit HotUpdater(Worker& worker)
      : worker_(worker),
        state_(worker.shared.Get<SnapshotState>()),
        holder_(worker),
        keys_(worker.store, worker.settings, worker.seed),
        values_(worker.settings, worker.seed, worker.store.sample()) {}

  ~HotUpdater() { state_.updates += worker_.total.ops; }

  Outcome Step() {
    holder_.RenewIfDue();
    const Key key = keys_.Random();
    const size_t hash = std::hash<std::string_view>()({key.bytes.data(), key.bytes.size()});
    const std::lock_guard lock(state_.locks[hash % state_.locks.size()].mutex);
    Outcome outcome{.lookups = 1};
    const uint64_t count = Read(key, outcome) + 1;
    const rocksdb::Slice text = values_.Next(key.family_index);
    value_.assign(text.data(), text.size());
    if (value_.size() < sizeof count) value_.resize(sizeof count);
    std::memcpy(value_.data(), &count, sizeof count);
    Check(state_.db.Put(worker_.store.config().write, key.family, key.bytes, value_), "write");
    outcome.bytes += static_cast<int64_t>(key.bytes.size() + value_.size());
    return outcome;
  }

 private:
  // Get stops at the newest version. A scan must pass the older ones to reach the next key.
  uint64_t Read(const Key& key, Outcome& outcome) const {
    const std::unique_ptr<rocksdb::Iterator> entry(
        state_.db.NewIterator(worker_.store.config().scan, key.family));
    entry->Seek(key.bytes);
    uint64_t count = 0;
    if (entry->Valid() && entry->key() == key.bytes) {
      count = UpdateCount(entry->value());
      outcome.found = outcome.moves = 1;
      outcome.bytes = static_cast<int64_t>(key.bytes.size() + entry->value().size());
      entry->Next();
    }
    Check(entry->status(), "scan");
    return count;
  }

  Worker& worker_;
  SnapshotState& state_;
  SnapshotHolder holder_;
  Keys keys_;
  Values values_;
  std::string value_;
};

void CheckSnapshot(SharedState& shared) {
  SnapshotState& state = shared.Get<SnapshotState>();
  const Census census(shared.store, state.held);
  if (census.latest_sum - state.first_sum != state.updates) {
    throw RunError("data check failed: the values do not show the {} updates that were made",
                   state.updates.load());
  }
  if (state.held != nullptr) {
    // Each update takes one sequence number.
    const uint64_t before = state.held->GetSequenceNumber() - state.first_sequence;
    if (census.held_sum - state.first_sum != before) {
      throw RunError("data check failed: the snapshot does not show the {} updates before it",
                     before);
    }
  }
  state.Release();
  shared.Count("retained_versions", census.retained_versions);
  shared.Count("retained_bytes", census.retained_bytes);
}

}  // namespace

std::vector<Benchmark> SnapshotBenchmarks() {
  return {{.info = {.name = "snapshot",
                    .help = "Scans past a random key and updates it, while a snapshot is held for "
                            "snapshot_hold seconds at a time.",
                    .timed = true,
                    .reads = true,
                    .needs = "fillseq"},
           .foreground = {"client", Drive<HotUpdater>, LargerOfReadsAndWrites},
           .defaults = {{flag::kKeyDistribution, "hotset"}},
           .prepare = [](SharedState& shared) { shared.Get<SnapshotState>(); },
           .check = CheckSnapshot,
           .seconds =
               [](const Settings& settings) { return LargerOfReadsAndWrites(settings) * 10e-6; }}};
}

}  // namespace rocksbench::driver
