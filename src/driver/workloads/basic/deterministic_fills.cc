#include <set>

#include "driver/db/maintenance.h"
#include "driver/workloads/basic/writer.h"

namespace rocksbench::driver {
namespace {

// Builds a tree whose shape does not depend on timing: it writes and flushes ever smaller runs,
// then compacts each into a level of its own, the first into the last level.
template <class FirstOrder>
class TreeBuilder {
 public:
  explicit TreeBuilder(Worker& worker)
      : worker_(worker),
        db_(worker.store.db()),
        options_(db_.GetOptions()),
        leveled_(options_.compaction_style == rocksdb::kCompactionStyleLevel),
        run_length_(WriteQuota(worker.settings)),
        first_(worker) {}

  Outcome Step() {
    if (built_) return kNoWorkLeft;
    const Outcome outcome = later_ ? later_->Step() : first_.Step();
    if (later_ ? later_->Done() : first_.Done()) EndRun();
    return outcome;
  }

 private:
  void EndRun() {
    Flush(worker_.store);
    rocksdb::ColumnFamilyMetaData tree;
    db_.GetColumnFamilyMetaData(&tree);
    std::vector<std::string>& run = runs_.emplace_back();
    for (const rocksdb::SstFileMetaData& file : tree.levels[0].files) {
      if (seen_.insert(file.name).second) run.push_back(file.name);
    }
    const double growth = leveled_ ? std::floor(options_.max_bytes_for_level_multiplier)
                                   : 2 + options_.compaction_options_universal.size_ratio / 100.0;
    run_length_ = static_cast<int64_t>(static_cast<double>(run_length_) / growth);
    const bool at_level_one = leveled_ && std::ssize(runs_) == options_.num_levels - 1;
    if (run.size() > 1 && run_length_ > 0 && !at_level_one) {
      const int64_t length = std::min(run_length_, worker_.settings[flag::kNum]);
      later_.emplace(worker_, ShuffledOrder(worker_, length));
      return;
    }
    // The newest third stays in L0.
    if (at_level_one) run.erase(run.begin(), run.begin() + std::ssize(run) / 3);
    PlaceRuns();
    built_ = true;
  }

  void PlaceRuns() {
    if (std::ssize(runs_) < options_.num_levels - (leveled_ ? 1 : 0)) {
      throw RunError(
          "num is too small to fill {} levels. Raise it, or lower num_levels or write_buffer_size.",
          options_.num_levels);
    }
    rocksdb::CompactionOptions compaction;
    compaction.compression = options_.compression;
    compaction.output_file_size_limit = options_.target_file_size_base;
    int level = options_.num_levels;
    for (const std::vector<std::string>& run : runs_) {
      level = std::max(0, level - 1);
      Check(db_.CompactFiles(compaction, run, level), "compact");
    }
  }

  Worker& worker_;
  rocksdb::DB& db_;
  rocksdb::Options options_;
  bool leveled_;
  int64_t run_length_;
  Writer<Change::kPut, FirstOrder> first_;
  std::optional<Writer<Change::kPut, ShuffledOrder>> later_;
  std::set<std::string> seen_;
  std::vector<std::vector<std::string>> runs_;  // Each one's files, the newest first.
  bool built_ = false;
};

void RequireManualTree(const Settings& settings) {
  const Configuration& config = PlannedConfiguration(settings);
  const rocksdb::ColumnFamilyOptions& family = config.families[0].options;
  if (!family.disable_auto_compactions)
    throw InputError(
        "a deterministic fill places every file itself; give disable_auto_compactions=1");
  const bool has_levels = family.compaction_style == rocksdb::kCompactionStyleLevel ||
                          family.compaction_style == rocksdb::kCompactionStyleUniversal;
  if (!has_levels || config.families.size() > 1 || WriteQuota(settings) > settings[flag::kNum]) {
    throw InputError(
        "a deterministic fill needs one column family, leveled or universal compaction, and writes "
        "of at most num");
  }
}

template <class FirstOrder>
Benchmark DeterministicFill(const char* name, const char* help) {
  return {.info = FillInfo(name, help),
          .foreground = {"writer", Drive<TreeBuilder<FirstOrder>>, nullptr, 1},
          .validate = RequireManualTree};
}

}  // namespace

std::vector<Benchmark> DeterministicFillBenchmarks() {
  return {DeterministicFill<AscendingOrder>(
              "fillseqdeterministic",
              "fillseq, then ever smaller runs of random keys, each compacted into a level of its "
              "own. Needs disable_auto_compactions."),
          DeterministicFill<ShuffledOrder>("filluniquerandomdeterministic",
                                           "The same, from filluniquerandom.")};
}

}  // namespace rocksbench::driver
