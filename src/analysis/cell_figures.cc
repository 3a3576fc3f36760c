#include "analysis/cell_figures.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace rocksbench {

Real MeanOf(const Cell& cell, Figure figure) { return MeanOver(cell, InfoOf(figure).read); }

bool OnlyReads(const Cell& cell) {
  return !(MeanOf(cell, Figure::kKeysWritten) > 0) && !MeanOf(cell, Figure::kWriterOpsPerSec);
}

bool AnyArmHas(const Comparison& comparison, Figure figure) {
  return std::ranges::any_of(comparison.cells,
                             [&](const Cell& cell) { return MeanOf(cell, figure) > 0; });
}

Unit UnitOfCounter(std::string_view name) {
  using enum Unit;
  if (name.ends_with("bytes") || name.ends_with("bytes_per_sec")) return kBytes;
  if (name.ends_with("seconds")) return kSeconds;
  return name.ends_with("_ns") ? kNanoseconds : kAmount;
}

std::vector<LevelFigures> MeanLevels(const Cell& cell) {
  std::vector<const LsmStats*> trials;
  ForEachResult(cell, [&](const Result& result) {
    if (result.lsm) trials.push_back(&*result.lsm);
  });
  // A trial that lacks a level counts as zero for it.
  std::map<std::string, LevelFigures, LevelOrder> levels;
  const auto add = [&](Real& mean, Real value) {
    if (value) mean = mean.value_or(0) + *value / trials.size();
  };
  for (const LsmStats* trial : trials) {
    for (const LevelStats& level : trial->levels) {
      LevelFigures& means = levels[level.level];
      means.level = level.level;
      add(means.files, level.files);
      add(means.size_bytes, level.size_bytes);
      add(means.read_bytes, level.read_bytes);
      add(means.write_bytes, level.write_bytes);
      add(means.moved_bytes, level.moved_bytes);
      add(means.jobs, level.jobs);
      add(means.seconds, level.seconds);
      add(means.cpu_seconds, level.cpu_seconds);
      for (const auto& [codec, bytes] : level.codec_bytes) {
        means.codec_bytes[codec] += static_cast<double>(bytes) / trials.size();
      }
    }
  }
  std::vector<LevelFigures> used;
  for (auto& [order, means] : levels) {
    if (means.InUse()) used.push_back(std::move(means));
  }
  return used;
}

std::set<std::string> CodecsIn(const Cell& cell) {
  std::set<std::string> codecs;
  for (const LevelFigures& level : MeanLevels(cell)) {
    for (const auto& [codec, bytes] : level.codec_bytes) codecs.insert(codec);
  }
  return codecs;
}

bool CodecsDiffer(const Comparison& comparison) {
  std::set<std::set<std::string>> distinct;
  for (const Cell& cell : comparison.cells) {
    if (auto codecs = CodecsIn(cell); !codecs.empty()) distinct.insert(std::move(codecs));
  }
  return distinct.size() > 1;
}

// Files that were written alike differ in a few bytes, as their keys were drawn anew.
bool FilesDiffer(const Cell& baseline, const Cell& arm) {
  constexpr double kSlack = 0.005;
  const double slack = kSlack * MeanOf(baseline, Figure::kSizeBytes).value_or(0);
  const auto alike = [&](const LevelFigures& one, const LevelFigures& other) {
    return one.level == other.level && one.files == other.files &&
           std::abs(one.size_bytes.value_or(0) - other.size_bytes.value_or(0)) <= slack;
  };
  return CodecsIn(baseline) != CodecsIn(arm) ||
         !std::ranges::equal(MeanLevels(baseline), MeanLevels(arm), alike);
}

bool CacheSizesDiffer(const Comparison& comparison) {
  std::set<double> sizes;
  for (const Cell& cell : comparison.cells) {
    if (const Real size = MeanOf(cell, Figure::kCacheCapacityBytes)) sizes.insert(*size);
  }
  return sizes.size() > 1;
}

std::map<std::string, double> MeanCounters(const Cell& cell) {
  std::map<std::string, double> means;
  int64_t trials = 0;
  ForEachResult(cell, [&](const Result& result) {
    ++trials;
    for (const auto& [name, total] : result.counters) means[name] += total;
  });
  for (auto& [name, sum] : means) sum /= trials;
  return means;
}

}  // namespace rocksbench
