#include "base/error.h"
#include "driver/db/maintenance.h"
#include "driver/loop/worker.h"
#include "driver/modes/printer.h"

namespace rocksbench::driver {
namespace {

template <auto kAction>
struct Action {
  explicit Action(Worker& worker) : shared(worker.shared) {}

  Outcome Step() {
    kAction(shared);
    return {};
  }

  SharedState& shared;
};

template <auto kAction>
Benchmark Housekeeping(const char* name, const char* help, bool prints = false) {
  return {.info = {.name = name, .help = help, .measured = false},
          .foreground = {"action", Drive<Action<kAction>>,
                         [](const Settings&) { return int64_t{1}; }, 1},
          .single_action = true,
          .prints = prints};
}

void FlushAction(SharedState& shared) { Flush(shared.store); }

void RequireRewriting(const Settings& settings) {
  for (const auto& family : Configure(settings.With(flag::kCacheSize, 0)).families) {
    if (family.options.compaction_style != rocksdb::kCompactionStyleFIFO) continue;
    throw InputError(
        "FIFO compaction never rewrites a file, so this database can be neither compacted nor "
        "given another format. Compare such flags on a generated one.");
  }
}

void CompactAction(SharedState& shared) { CompactAll(shared.store); }
void Compact0Action(SharedState& shared) { CompactLevel(shared.store, false, shared.settings); }
void Compact1Action(SharedState& shared) { CompactLevel(shared.store, true, shared.settings); }
void WaitAction(SharedState& shared) { WaitForCompactions(shared.store, shared.settings); }
void StatsAction(SharedState& shared) { PrintStats(shared.store); }

void LevelStatsAction(SharedState& shared) {
  for (rocksdb::ColumnFamilyHandle* family : shared.store.families()) {
    std::string table;
    shared.store.db().GetProperty(family, "rocksdb.levelstats", &table);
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
  Benchmark compact = Housekeeping<CompactAction>("compact", "Compacts the whole database.");
  compact.info.measured = compact.info.leaves_state = true;
  compact.info.needs = "fillseq";
  compact.validate = RequireRewriting;
  Benchmark sample = Housekeeping<SampleAction>(
      "samplekeys",
      "Writes up to num of the database's own keys, and some values, to the file key_sample.");
  sample.validate = [](const Settings& settings) {
    if (settings[flag::kKeySample].empty()) throw InputError("samplekeys needs --key_sample=FILE");
  };
  return {
      compact,
      Housekeeping<FlushAction>("flush", "Flushes the memtables."),
      Housekeeping<Compact0Action>("compact0", "Compacts L0 into the next populated level."),
      Housekeeping<Compact1Action>("compact1",
                                   "Compacts the first populated level past L0 into the next."),
      Housekeeping<WaitAction>("waitforcompaction",
                               "Waits until no flush or compaction is running or about to."),
      Housekeeping<StatsAction>("stats", "Prints RocksDB's compaction and database statistics.",
                                true),
      Housekeeping<LevelStatsAction>("levelstats", "Prints each level's files and size.", true),
      Housekeeping<MemStatsAction>("memstats", "Prints the memtables' counts and sizes.", true),
      sample,
  };
}

}  // namespace rocksbench::driver
