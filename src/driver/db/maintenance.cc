#include "driver/db/maintenance.h"

#include <algorithm>
#include <future>

#include "base/units.h"
#include "driver/db/release.h"
#include "driver/db/status.h"
#include "driver/loop/clock.h"
#include "os/machine.h"

namespace rocksbench::driver {
namespace {

rocksdb::Status CompactFamilyLevel(rocksdb::DB& db, rocksdb::ColumnFamilyHandle* family,
                                   bool past_l0) {
  rocksdb::ColumnFamilyMetaData tree;
  db.GetColumnFamilyMetaData(family, &tree);
  std::vector<const rocksdb::LevelMetaData*> populated;
  for (const auto& level : tree.levels) {
    if (!level.files.empty() && !(past_l0 && level.level == 0)) populated.push_back(&level);
  }
  if (populated.size() < 2 || (!past_l0 && populated[0]->level != 0)) return {};
  std::vector<std::string> files;
  for (const auto& file : populated[0]->files) files.push_back(file.name);
  rocksdb::CompactionOptions options;
  options.compression = rocksdb::kDisableCompressionOption;  // Takes the level's own codec.
  options.output_file_size_limit = db.GetOptions(family).target_file_size_base;
  return db.CompactFiles(options, family, files, populated[1]->level);
}

// Before WaitForCompact. Universal compaction can stay "pending" for ever, so work that is pending
// but does not start counts as done.
bool PollUntilIdle(const Store& store, double timeout_seconds) {
  constexpr Nanos kPoll = ToNanos(0.002);
  constexpr Nanos kStartsWithin = ToNanos(0.2);
  const Nanos deadline = Clock::Now() + ToNanos(timeout_seconds);
  Nanos last_progress = Clock::Now();
  int64_t jobs_seen = 0;
  for (; Clock::Now() < deadline; Clock::SleepUntil(Clock::Now() + kPoll)) {
    const auto pending = [&] {
      return store.IntProperty("rocksdb.mem-table-flush-pending") +
                 store.IntProperty("rocksdb.compaction-pending") >
             0;
    };
    // Read on both sides, since a job passes from pending to running and back.
    const bool was_pending = pending();
    const bool running = store.IntProperty("rocksdb.num-running-flushes") +
                             store.IntProperty("rocksdb.num-running-compactions") >
                         0;
    const int64_t jobs = store.jobs().flushes + store.jobs().compactions;
    if (std::exchange(jobs_seen, jobs) != jobs || running) {
      last_progress = Clock::Now();
    } else if (!(was_pending || pending()) || Clock::Now() - last_progress > kStartsWithin) {
      return true;
    }
  }
  return false;
}

// Returns the bytes read, which stop at `limit`. An empty bound is open.
int64_t ScanRange(const Store& store, rocksdb::ColumnFamilyHandle* family, const std::string& from,
                  const std::string& to, int64_t limit) {
  rocksdb::ReadOptions options = store.config().scan;
  const rocksdb::Slice bound(to);
  if (!to.empty()) options.iterate_upper_bound = &bound;
  const std::unique_ptr<rocksdb::Iterator> entry(store.db().NewIterator(options, family));
  int64_t bytes = 0;
  for (from.empty() ? entry->SeekToFirst() : entry->Seek(from); entry->Valid() && bytes < limit;
       entry->Next()) {
    bytes += static_cast<int64_t>(entry->key().size() + entry->value().size());
  }
  Check(entry->status(), "scan");
  return bytes;
}

// At most `parts` + 1 bounds, which cut a family into ranges with about as many files each.
std::vector<std::string> SplitFamily(const Store& store, rocksdb::ColumnFamilyHandle* family,
                                     size_t parts) {
  rocksdb::ColumnFamilyMetaData tree;
  store.db().GetColumnFamilyMetaData(family, &tree);
  std::vector<std::string> starts;
  for (const auto& level : tree.levels) {
    for (const auto& file : level.files) starts.push_back(file.smallestkey);
  }
  std::ranges::sort(starts, [&](const std::string& a, const std::string& b) {
    return family->GetComparator()->Compare(a, b) < 0;
  });
  // Other table formats cannot seek in total order.
  parts =
      TableOptions(store.db().GetOptions(family)) != nullptr ? std::min(parts, starts.size()) : 1;
  std::vector<std::string> bounds = {""};
  for (size_t part = 1; part < parts; ++part)
    bounds.push_back(starts[starts.size() * part / parts]);
  bounds.emplace_back();
  return bounds;
}

void CompactRanges(const Store& store, rocksdb::CompactRangeOptions options) {
  options.bottommost_level_compaction = rocksdb::BottommostLevelCompaction::kForceOptimized;
  for (rocksdb::ColumnFamilyHandle* family : store.families()) {
    Check(store.db().CompactRange(options, family, nullptr, nullptr), "compact");
  }
}

// Only garbage collection rewrites blobs. Returns whether this release can ask for it.
bool ForceBlobCollection(auto& options) {
  if constexpr (requires { options.blob_garbage_collection_policy; }) {
    options.blob_garbage_collection_policy =
        decltype(options.blob_garbage_collection_policy)::kForce;
    options.blob_garbage_collection_age_cutoff = 1;
    return true;
  }
  return false;
}

}  // namespace

void Flush(const Store& store) { Check(store.db().Flush({}, store.families()), "flush"); }

void CompactAll(const Store& store) { CompactRanges(store, {}); }

void RewriteAll(const Store& store) {
  rocksdb::CompactRangeOptions options;
  if (!ForceBlobCollection(options) && store.IntProperty("rocksdb.num-blob-files") > 0) {
    throw InputError(
        "this release cannot rewrite blob files without changing the database's options. Use 7.4 "
        "or later.");
  }
  CompactRanges(store, options);
}

void CompactLevel(const Store& store, bool past_l0, const Settings& settings) {
  for (rocksdb::ColumnFamilyHandle* family : store.families()) {
    if (CompactFamilyLevel(store.db(), family, past_l0).ok()) continue;
    // An automatic compaction may have held the files.
    WaitForCompactions(store, settings);
    Check(CompactFamilyLevel(store.db(), family, past_l0), "compact");
  }
}

void WaitForCompactions(const Store& store, const Settings& settings) {
  const double timeout = settings[flag::kWaitTimeout];
  const std::optional<rocksdb::Status> status = WaitForCompact(store.db(), timeout);
  if (status ? status->IsTimedOut() : !PollUntilIdle(store, timeout)) {
    throw RunError("compactions were still running after {}; raise wait_timeout",
                   FormatSeconds(timeout));
  }
  if (status) Check(*status, "compact");
  if (store.IntProperty("rocksdb.background-errors") > 0) {
    // No property holds the error's text, but the next write returns it.
    rocksdb::WriteBatch nothing;
    Check(store.db().Write({}, &nothing), "flush or compact");
  }
}

void CatchUp(const Store& store, const Settings& settings) {
  if (store.read_only()) return;
  Flush(store);
  WaitForCompactions(store, settings);
}

void Settle(const Store& store, const Settings& settings) {
  if (store.read_only()) return;
  CatchUp(store, settings);
  const bool leveled = std::ranges::all_of(store.config().families, [](const auto& family) {
    return family.options.compaction_style == rocksdb::kCompactionStyleLevel &&
           !family.options.disable_auto_compactions;
  });
  if (!leveled) return;
  CompactLevel(store, false, settings);
  for (rocksdb::ColumnFamilyHandle* family : store.families()) {
    rocksdb::ColumnFamilyMetaData tree;
    store.db().GetColumnFamilyMetaData(family, &tree);
    // No level below L0 holds anything yet.
    if (tree.levels[0].files.size() > 1)
      Check(store.db().CompactRange({}, family, nullptr, nullptr), "compact");
  }
  WaitForCompactions(store, settings);
}

void WarmCaches(const Store& store, const Settings& settings) {
  const Machine machine = ThisMachine();
  const int64_t file_bytes = store.IntProperty("rocksdb.live-sst-files-size") +
                             store.IntProperty("rocksdb.total-blob-file-size");
  const bool page_cache_holds_all = !store.config().db.use_direct_reads &&
                                    !settings[flag::kEvictPageCache] &&
                                    file_bytes < machine.memory_bytes;
  const auto& cache = store.config().cache;
  int64_t limit = page_cache_holds_all ? INT64_MAX : cache ? CacheCapacity(*cache) : 0;
  for (rocksdb::ColumnFamilyHandle* family : store.families()) {
    const std::vector<std::string> bounds = SplitFamily(store, family, machine.cores);
    const int64_t limit_each = limit / (std::ssize(bounds) - 1);
    std::vector<std::future<int64_t>> scans;
    for (size_t i = 0; i + 1 < bounds.size(); ++i) {
      scans.push_back(std::async(std::launch::async, [&, i] {
        return ScanRange(store, family, bounds[i], bounds[i + 1], limit_each);
      }));
    }
    for (std::future<int64_t>& scan : scans) limit -= scan.get();
  }
}

}  // namespace rocksbench::driver
