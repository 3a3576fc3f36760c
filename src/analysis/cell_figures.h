#pragma once

#include <set>

#include "analysis/compare.h"
#include "analysis/result_readers.h"

namespace rocksbench {

// Visits the results that a cell's figures come from: invalid ones only where there are no others.
void ForEachResult(const Cell& cell, auto&& visit) {
  const bool any_valid = cell.trials > cell.invalid_trials;
  for (const Measurement* measurement : cell.measurements) {
    if (measurement->result && measurement->result->valid == any_valid) visit(*measurement->result);
  }
}

// The mean of read(result) over the results that have it.
Real MeanOver(const Cell& cell, auto&& read) {
  double sum = 0;
  int64_t count = 0;
  ForEachResult(cell, [&](const Result& result) {
    if (const Real value = read(result)) {
      sum += *value;
      ++count;
    }
  });
  return Divide(sum, count);
}

Real MeanOf(const Cell& cell, Figure figure);

// Whether no thread of the cell's step wrote.
bool OnlyReads(const Cell& cell);

// Whether some arm has the figure above zero.
bool AnyArmHas(const Comparison& comparison, Figure figure);

// By the end of its name, as in "index_bytes".
Unit UnitOfCounter(std::string_view name);

// The trials in which Role, &Result::writer or &Result::rate, fell short of its target.
template <auto Role>
int64_t MissedTrials(const Cell& cell) {
  int64_t missed = 0;
  ForEachResult(cell, [&](const Result& result) {
    if (result.*Role && !(result.*Role)->sustained) ++missed;
  });
  return missed;
}

// One level's work and contents, as means over a cell's trials or as a LOG's totals.
struct LevelFigures {
  std::string level;
  Real files, size_bytes, read_bytes, write_bytes, moved_bytes, jobs, seconds, cpu_seconds;
  std::map<std::string, double> codec_bytes;
  ROCKSBENCH_FIELDS(level, files, size_bytes, read_bytes, write_bytes, moved_bytes, jobs, seconds,
                    cpu_seconds, codec_bytes)

  bool InUse() const { return size_bytes > 0 || write_bytes > 0 || moved_bytes > 0 || jobs > 0; }
};

// L10 follows L9.
struct LevelOrder {
  bool operator()(const std::string& a, const std::string& b) const {
    return a.size() != b.size() ? a.size() < b.size() : a < b;
  }
};

// From L0 down, without the levels that neither hold nor received anything.
std::vector<LevelFigures> MeanLevels(const Cell& cell);

// The codecs that the cell's files really use.
std::set<std::string> CodecsIn(const Cell& cell);
// Whether some arm's files use other codecs than the baseline's.
bool CodecsDiffer(const Comparison& comparison);
// In codecs, or in the files and bytes of some level.
bool FilesDiffer(const Cell& baseline, const Cell& arm);
bool CacheSizesDiffer(const Comparison& comparison);

std::map<std::string, double> MeanCounters(const Cell& cell);

}  // namespace rocksbench
