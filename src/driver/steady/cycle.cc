#include "driver/steady/cycle.h"

#include <utility>

namespace rocksbench::driver {

Cycle::Cycle(const Configuration& config) {
  const rocksdb::CompactionStyle style = config.families[0].options.compaction_style;
  leveled = style == rocksdb::kCompactionStyleLevel;
  universal = style == rocksdb::kCompactionStyleUniversal;
  for (const auto& family : config.families) {
    const rocksdb::ColumnFamilyOptions& options = family.options;
    compacts &= !options.disable_auto_compactions &&
                options.compaction_style != rocksdb::kCompactionStyleNone;
    const int files = leveled || universal ? options.level0_file_num_compaction_trigger : 1;
    const auto memtable = static_cast<double>(options.write_buffer_size);
    memtable_bytes += memtable / config.families.size();
    bytes += memtable * std::max(1, files) * std::max(1, options.min_write_buffer_number_to_merge);
  }
}

CycleWatch::CycleWatch(const Store& store) : store_(store), cycle_(store.config()) {}

double CycleWatch::Position() const {
  // Read on both sides, since the active memtable starts again from nothing when one is sealed.
  for (int64_t before = sealed();;) {
    const int64_t active = store_.IntProperty("rocksdb.cur-size-active-mem-table");
    if (const int64_t after = sealed(); std::exchange(before, after) == after)
      return after * cycle_.memtable_bytes + active;
  }
}

bool CycleWatch::JobsRunning() const {
  return store_.IntProperty("rocksdb.mem-table-flush-pending") +
             store_.IntProperty("rocksdb.num-running-flushes") +
             store_.IntProperty("rocksdb.num-running-compactions") >
         0;
}

int64_t CycleWatch::L0Files() const {
  int64_t files = 0;
  for (rocksdb::ColumnFamilyHandle* family : store_.families()) {
    std::string count;
    if (store_.db().GetProperty(family, "rocksdb.num-files-at-level0", &count))
      files += std::stoll(count);
  }
  return files;
}

int64_t CycleWatch::Cycles() {
  const JobCounts& counts = store_.jobs();
  const int64_t jobs = cycle_.universal ? counts.compactions_of_all
                       : cycle_.leveled ? counts.compactions_of_l0
                                        : counts.flushes;
  // Under skewed keys the oldest run may hardly ever be compacted. Once that is so rare, it
  // matters little.
  const double longest =
      std::max(8 * cycle_.bytes, 4.0 * store_.IntProperty("rocksdb.live-sst-files-size"));
  const double position = Position();
  const bool overdue = cycle_.universal && position - last_end_ > longest;
  if (std::exchange(jobs_seen_, jobs) != jobs || overdue) {
    ++cycles_;
    last_end_ = position;
  }
  return cycles_;
}

}  // namespace rocksbench::driver
