#include "analysis/idle_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/figures.h"
#include "analysis/wording.h"
#include "base/text.h"

namespace rocksbench {
namespace {

bool UsesCache(const Comparison& comparison) {
  return AnyArmHas(comparison, "cache_lookups_per_op");
}

bool WritesWal(const Comparison& comparison) { return AnyArmHas(comparison, "wal_bytes"); }

bool Compacts(const Comparison& comparison) { return AnyArmHas(comparison, "compaction_bytes"); }

bool ReadsFiles(const Comparison& comparison) {
  return UsesCache(comparison) || AnyArmHas(comparison, "checksums_per_op");
}

// A scan verifies one block for many operations, so the share of blocks counts too.
bool VerifiesChecksums(const Comparison& comparison) {
  static constexpr double kFew = 0.1;
  return std::ranges::any_of(comparison.cells, [](const Cell& cell) {
    const Real verified = MeanOf(cell, "checksums_per_op");
    return verified > kFew || Divide(verified, MeanOf(cell, "cache_lookups_per_op")) > kFew;
  });
}

bool UsesChecksums(const Comparison& comparison) {
  return VerifiesChecksums(comparison) || (!ReadsFiles(comparison) && Compacts(comparison));
}

bool ArmsSpread(const Comparison& comparison, Real (*read)(const Result&)) {
  constexpr double kNoise = 1.05;
  std::set<double> means;
  for (const Cell& cell : comparison.cells) {
    if (const Real mean = MeanOver(cell, read)) means.insert(*mean);
  }
  return !means.empty() && *means.rbegin() > *means.begin() * kNoise;
}

// It shows L0's codec even when compaction has emptied L0 by the end.
Real BytesOfAFlush(const Result& result) {
  if (!result.lsm) return {};
  const auto top = std::ranges::find(result.lsm->levels, "L0", &LevelStats::level);
  return top == result.lsm->levels.end() ? Real() : Divide(top->write_bytes, top->jobs);
}

bool CompressionDiffers(const Comparison& comparison) {
  if (!ReadsFiles(comparison) && !AnyArmHas(comparison, "flush_bytes") && !Compacts(comparison)) {
    return false;
  }
  return CodecsDiffer(comparison) || ArmsSpread(comparison, FindFigure("size_bytes").read) ||
         ArmsSpread(comparison, BytesOfAFlush);
}

struct FlagFamily {
  const char* prefixes;  // A flag belongs to the first family with one of its prefixes.
  bool (*exercised)(const Comparison&);
  const char* reason;
  const char* remedy;
};

constexpr const char* kForceMisses =
    "Checksums are verified only when a block is loaded. Set cache_size well below the data's "
    "size.";

constexpr FlagFamily kFlagFamilies[] = {
    {"verify_checksum", VerifiesChecksums, "almost no checksums were verified", kForceMisses},
    {"checksum_type", UsesChecksums, "almost no checksums were verified", kForceMisses},
    {"compression_,bottommost_compression,min_level_to_compress", CompressionDiffers,
     "nothing was flushed, or the files have the same codecs and sizes in every arm",
     "Write enough to fill the levels whose codecs differ: raise num or duration, or lower "
     "write_buffer_size. Trivial moves keep a file's codec."},
    {"cache_,pin_", UsesCache, "nothing was looked up in the block cache",
     "Add a step that reads flushed data, such as readrandom."},
    {"wal_,disable_wal,manual_wal_flush", WritesWal, "nothing was written to the WAL",
     "Add a step that writes, such as overwrite, and leave the WAL on."},
    {"mmap_read,async_io,use_direct_reads,readahead_size,auto_readahead_size", ReadsFiles,
     "no table file was read", "Add a step that reads flushed data, such as readrandom."},
};

const FlagFamily* FamilyOf(const std::string& flag) {
  for (const FlagFamily& family : kFlagFamilies) {
    for (const std::string& prefix : Split(family.prefixes, ',')) {
      if (flag.starts_with(prefix)) return &family;
    }
  }
  return nullptr;
}

std::set<std::string> VariedFlags(std::span<const Arm> arms) {
  std::vector<std::pair<std::string, std::string>> unshared;
  for (const Arm& arm : arms) {
    std::ranges::set_symmetric_difference(arm.flags, arms.front().flags,
                                          std::back_inserter(unshared));
  }
  std::set<std::string> flags;
  for (const auto& [flag, value] : unshared) flags.insert(flag);
  return flags;
}

// Whether there is evidence that two arms ran alike, and none that they did not.
bool RanAlike(const Manifest& manifest, std::span<const Comparison> comparisons, size_t first,
              size_t second) {
  const Arm &one = manifest.arms[first], &other = manifest.arms[second];
  if (one.release != other.release || one.env != other.env || one.wrapper != other.wrapper) {
    return false;
  }
  bool seen = false;
  for (const Comparison& comparison : comparisons) {
    const CellDetail *left = comparison.cells[first].detail,
                     *right = comparison.cells[second].detail;
    if (left == nullptr || right == nullptr || left->context.options.empty()) continue;
    if (left->context.options != right->context.options) return false;
    seen = true;
  }
  return seen;
}

std::optional<Warning> IdenticalArms(const Manifest& manifest,
                                     std::span<const Comparison> comparisons) {
  std::vector<std::string> twins;
  for (size_t second = 1; second < manifest.arms.size(); ++second) {
    for (size_t first = 0; first < second; ++first) {
      const Arm &one = manifest.arms[first], &other = manifest.arms[second];
      if (one.flags == other.flags || !RanAlike(manifest, comparisons, first, second)) continue;
      twins.push_back(fmt::format("{} ran like {}", other.name, one.name));
      break;
    }
  }
  if (twins.empty()) return {};
  return Warning{"arms-identical",
                 "Different flags gave the same effective options: " + ListOf(twins) + ".",
                 "Check whether the values are synonyms, or whether another flag overrides this "
                 "one, as compression_per_level does compression_type."};
}

}  // namespace

IdleOptions FindIdleOptions(const Manifest& manifest, std::span<const Comparison> comparisons) {
  IdleOptions idle;
  if (auto warning = IdenticalArms(manifest, comparisons)) idle.warnings.push_back(*warning);
  std::map<const FlagFamily*, std::vector<std::string>> varied;
  for (const std::string& flag : VariedFlags(manifest.arms)) {
    if (const FlagFamily* family = FamilyOf(flag)) varied[family].push_back(flag);
  }
  for (const auto& [family, flags] : varied) {
    std::vector<std::string> places;
    bool exercised = false;
    for (const Comparison& comparison : comparisons) {
      // A failed arm may be the one that would have shown the difference.
      const auto compared = [](const Cell& cell) { return cell.verdict.has_value(); };
      if (family->exercised(comparison)) {
        exercised = true;
      } else if (std::ranges::all_of(comparison.cells, compared)) {
        places.push_back(comparison.Name());
      }
    }
    if (places.empty()) continue;
    std::string finding = fmt::format("{} had nothing to act on in {}: {}.", ListOf(flags),
                                      ListOf(places), family->reason);
    if (exercised) {
      idle.notes.push_back(std::move(finding));
    } else {
      idle.warnings.push_back({"option-not-exercised", std::move(finding), family->remedy});
    }
  }
  return idle;
}

}  // namespace rocksbench
