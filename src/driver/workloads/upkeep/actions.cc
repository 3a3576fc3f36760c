#include "base/error.h"
#include "driver/db/maintenance.h"
#include "driver/db/status.h"
#include "driver/modes/printer.h"
#include "driver/probes/lsm_probe.h"
#include "driver/workloads/upkeep/action.h"

namespace rocksbench::driver {
namespace {

void FlushAction(SharedState& shared) { Flush(shared.store); }

// With a key sample, compact serves to give a user's own files another format.
void RequireRewriting(const Settings& settings) {
  if (!settings.Has(flag::kKeySample)) return;
  for (const auto& family : PlannedConfiguration(settings).families) {
    if (family.options.compaction_style != rocksdb::kCompactionStyleFIFO) continue;
    throw InputError(
        "FIFO compaction never rewrites a file, so this database can be neither compacted nor "
        "given another format. Compare such flags on a generated one.");
  }
}

void RewriteAction(SharedState& shared) { RewriteAll(shared.store); }
void CompactAction(SharedState& shared) { CompactAll(shared.store); }
void Compact0Action(SharedState& shared) { CompactLevel(shared.store, false, shared.settings); }
void Compact1Action(SharedState& shared) { CompactLevel(shared.store, true, shared.settings); }
void WaitAction(SharedState& shared) { WaitForCompactions(shared.store, shared.settings); }
void StatsAction(SharedState& shared) { PrintStats(shared.store); }

void CompactDownAction(SharedState& shared) {
  for (rocksdb::ColumnFamilyHandle* family : shared.store.families())
    Check(shared.store.db().CompactRange({}, family, nullptr, nullptr), "compact");
}

void VerifyBlocksAction(SharedState& shared) {
  Check(shared.store.db().VerifyChecksum(shared.store.config().read), "verify checksums");
}

void VerifyFilesAction(SharedState& shared) {
  Check(shared.store.db().VerifyFileChecksums(shared.store.config().read), "verify checksums");
}

void ResetStatsAction(SharedState& shared) {
  Check(shared.store.db().ResetStats(), "reset its statistics");
  shared.store.counted() = ReadLsmCounters(shared.store);
}

constexpr std::string_view kLevelStats = "rocksdb.levelstats";
constexpr std::string_view kTableFiles = "rocksdb.sstables";
constexpr std::string_view kCacheEntries = "rocksdb.block-cache-entry-stats";

template <const std::string_view& kProperty>
void PropertyAction(SharedState& shared) {
  for (rocksdb::ColumnFamilyHandle* family : shared.store.families()) {
    std::string table;
    shared.store.db().GetProperty(family, std::string(kProperty), &table);
    fmt::print("\n{}\n", table);
  }
}

void MemStatsAction(SharedState& shared) {
  for (const char* name :
       {"num-immutable-mem-table", "cur-size-active-mem-table", "cur-size-all-mem-tables",
        "size-all-mem-tables", "num-entries-active-mem-table", "num-entries-imm-mem-tables"}) {
    fmt::print("rocksdb.{}: {}\n", name, shared.store.IntProperty(fmt::format("rocksdb.{}", name)));
  }
}

void SampleAction(SharedState& shared) {
  shared.Count("sampled_keys",
               KeySample::Write(shared.store.db(), shared.store.families(),
                                shared.settings[flag::kNum], shared.settings[flag::kKeySample]));
}

}  // namespace

std::vector<Benchmark> ActionBenchmarks() {
  Benchmark compact =
      MeasuredAction<CompactAction>("compact", "Compacts the whole database.", true);
  Benchmark compact_all = MeasuredAction<CompactDownAction>(
      "compactall", "Compacts every level into the last, which it does not rewrite by itself.",
      true);
  Benchmark rewrite = Housekeeping<RewriteAction>(
      "rewrite", "Writes every table and blob file anew, in the format that the flags give.");
  compact.validate = rewrite.validate = RequireRewriting;
  Benchmark sample = Housekeeping<SampleAction>(
      "samplekeys",
      "Writes up to num of the database's own keys, and some values, to the file key_sample.");
  sample.foreground.spread = Spread::kRefused;
  sample.validate = [](const Settings& settings) {
    if (settings[flag::kKeySample].empty()) throw InputError("samplekeys needs --key_sample=FILE");
  };
  return {
      compact,
      compact_all,
      rewrite,
      MeasuredAction<VerifyBlocksAction>("verifychecksum", "Verifies the checksum of every block."),
      MeasuredAction<VerifyFilesAction>(
          "verifyfilechecksums", "Verifies the checksum of every file. Needs file_checksum."),
      Housekeeping<FlushAction>("flush", "Flushes the memtables."),
      Housekeeping<Compact0Action>("compact0", "Compacts L0 into the next populated level."),
      Housekeeping<Compact1Action>("compact1",
                                   "Compacts the first populated level past L0 into the next."),
      Housekeeping<WaitAction>("waitforcompaction",
                               "Waits until no flush or compaction is running or about to."),
      Housekeeping<StatsAction>("stats", "Prints RocksDB's compaction and database statistics.",
                                true),
      Housekeeping<PropertyAction<kLevelStats>>("levelstats", "Prints each level's files and size.",
                                                true),
      Housekeeping<PropertyAction<kTableFiles>>("sstables", "Prints each table file.", true),
      Housekeeping<PropertyAction<kCacheEntries>>("block_cache_entry_stats",
                                                  "Prints what the block cache holds.", true),
      Housekeeping<ResetStatsAction>("resetstats", "Resets the statistics that stats prints.",
                                     true),
      Housekeeping<MemStatsAction>("memstats", "Prints the memtables' counts and sizes.", true),
      sample,
  };
}

}  // namespace rocksbench::driver
