#include "analysis/flag_families.h"

#include <algorithm>

#include "analysis/cell_figures.h"
#include "base/text.h"

namespace rocksbench {
namespace {

template <bool (*Does)(const Cell&)>
bool InEither(const Cell& baseline, const Cell& arm) {
  return Does(baseline) || Does(arm);
}

bool MayHave(const Cell& cell, Figure figure) { return MeanOf(cell, figure) != 0; }

bool Compacts(const Cell& cell) { return MeanOf(cell, Figure::kCompactionBytes) > 0; }

bool WritesFiles(const Cell& cell) {
  return MeanOf(cell, Figure::kFlushBytes) > 0 || Compacts(cell);
}

// The flush that tidies up after a step counts in its bytes, but the step never met it.
bool RunsJobsWhileTimed(const Cell& cell) {
  if (!MeanOf(cell, Figure::kFlushBytes) || MeanOf(cell, Figure::kStalls) > 0) return true;
  if (cell.evidence && cell.evidence->flushes + cell.evidence->compactions > 0) return true;
  if (!WritesFiles(cell)) return false;
  const Real flushes = MeanOver(cell, [](const Result& result) -> Real {
    return result.lsm && !result.lsm->levels.empty() ? result.lsm->levels.front().jobs : Count();
  });
  const auto has_jobs = [](const TimelinePoint* point) {
    return point->flushes != 0 || point->compactions != 0;
  };
  return flushes > 1 || cell.timeline.empty() || std::ranges::any_of(cell.timeline, has_jobs);
}

// A step that writes in the foreground and has no counts of reads makes none.
bool ReadsBlocks(const Cell& cell) {
  if (MeanOf(cell, Figure::kCacheLookupsPerOp)) {
    return MayHave(cell, Figure::kCacheLookupsPerOp) || MayHave(cell, Figure::kChecksumsPerOp);
  }
  return OnlyReads(cell) || MeanOf(cell, Figure::kFoundRatio) ||
         MeanOf(cell, Figure::kWriterOpsPerSec);
}

bool HasOption(const Cell& cell, const std::string& option, std::string_view value) {
  if (cell.detail == nullptr) return false;
  const auto found = cell.detail->context.options.find(option);
  return found != cell.detail->context.options.end() && found->second == value;
}

// A plain table has no blocks to count.
bool ReadsFiles(const Cell& cell) {
  return ReadsBlocks(cell) || Compacts(cell) || HasOption(cell, "table_factory", "PlainTable");
}

bool UsesCache(const Cell& cell) {
  const bool caches_new_files = HasOption(cell, "table.cache_index_and_filter_blocks", "true") ||
                                HasOption(cell, "table.prepopulate_block_cache", "kFlushOnly");
  return ReadsBlocks(cell) || Compacts(cell) || (caches_new_files && WritesFiles(cell));
}

bool WritesWal(const Cell& cell) { return !OnlyReads(cell) && MayHave(cell, Figure::kWalBytes); }

// A scan verifies one block for many operations, so the share of blocks counts too.
bool VerifiesChecksums(const Cell& cell) {
  constexpr double kFew = 0.1;
  const Real verified = MeanOf(cell, Figure::kChecksumsPerOp);
  if (!verified) return ReadsBlocks(cell);
  return verified > kFew || Divide(verified, MeanOf(cell, Figure::kCacheLookupsPerOp)) > kFew;
}

bool UsesChecksums(const Cell& cell) {
  return VerifiesChecksums(cell) || (WritesFiles(cell) && RunsJobsWhileTimed(cell));
}

bool Apart(const Cell& baseline, const Cell& arm, Real (*read)(const Result&)) {
  constexpr double kNoise = 1.05;
  const Real one = MeanOver(baseline, read), other = MeanOver(arm, read);
  return one && other && std::max(*one, *other) > std::min(*one, *other) * kNoise;
}

// It shows L0's codec even when compaction has emptied L0 by the end.
Real BytesOfAFlush(const Result& result) {
  if (!result.lsm) return {};
  const auto top = std::ranges::find(result.lsm->levels, "L0", &LevelStats::level);
  return top == result.lsm->levels.end() ? Real() : Divide(top->write_bytes, top->jobs);
}

bool CompressionDiffers(const Cell& baseline, const Cell& arm) {
  return CodecsIn(baseline).empty() || CodecsIn(baseline) != CodecsIn(arm) ||
         Apart(baseline, arm, InfoOf(Figure::kSpaceBytes).read) ||
         Apart(baseline, arm, BytesOfAFlush);
}

bool ShapesTheTree(const Cell& baseline, const Cell& arm) {
  return InEither<RunsJobsWhileTimed>(baseline, arm) || FilesDiffer(baseline, arm);
}

bool CodecActs(const Cell& baseline, const Cell& arm) {
  return CompressionDiffers(baseline, arm) && ShapesTheTree(baseline, arm);
}

constexpr const char* kForceMisses =
    "Checksums are verified only when a block is loaded. Set cache_size well below the data's "
    "size.";
constexpr const char* kAddReads = "Add a step that reads flushed data, such as readrandom.";

constexpr FlagFamily kFlagFamilies[] = {
    {"verify_checksum", InEither<VerifiesChecksums>, "almost no checksums were verified",
     kForceMisses},
    {"checksum_type", InEither<UsesChecksums>, "almost no checksums were verified", kForceMisses},
    {"compression_type,compression_per_level,min_level_to_compress", CodecActs,
     "the files have the same codecs and sizes as the baseline's",
     "Write enough to fill the levels whose codecs differ: raise num or duration, or lower "
     "write_buffer_size. Trivial moves keep a file's codec."},
    {"cache_,pin_", InEither<UsesCache>, "nothing was looked up in the block cache", kAddReads},
    {"wal_,disable_wal,manual_wal_flush", InEither<WritesWal>, "nothing was written to the WAL",
     "Add a step that writes, such as overwrite, and leave the WAL on."},
    {"mmap_read,async_io,use_direct_reads,readahead_size,auto_readahead_size", InEither<ReadsFiles>,
     "no table file was read", kAddReads},
    {"write_buffer_size,db_write_buffer_size,max_write_buffer_number,min_write_buffer_number,"
     "level0_,level_compaction_,num_levels,max_bytes_for_level_,target_file_size_,compaction_,"
     "universal_,max_compaction_bytes,max_background_,subcompactions,max_subcompactions,"
     "soft_pending_,hard_pending_,delayed_write_rate,disable_auto_compactions,bytes_per_sync,"
     "use_direct_io_for_flush_and_compaction,bottommost_compression,compression_level,"
     "compression_max_dict_,compression_parallel_threads,compression_zstd_,fifo_,rate_limit",
     ShapesTheTree,
     "nothing was flushed or compacted while it was timed, and the files are like the baseline's",
     "Measure a step that writes, with --regime steady. For a shorter run, lower "
     "write_buffer_size or raise duration."},
};

}  // namespace

const FlagFamily* FamilyOf(const std::string& flag) {
  for (const FlagFamily& family : kFlagFamilies) {
    for (const std::string& prefix : Split(family.prefixes, ',')) {
      if (flag.starts_with(prefix)) return &family;
    }
  }
  return nullptr;
}

}  // namespace rocksbench
