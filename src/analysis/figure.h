#pragma once

#include <span>

#include "records/result.h"

namespace rocksbench {

// A number that reports show. Tables, JSON, CSV and the schema all follow the one list of them.
enum class Figure {
  kOpsPerSec,
  kOps,
  kSeconds,
  kThreads,
  kBytesPerSec,
  kFoundRatio,
  kDrift,
  kThreadNsPerOp,
  kCpuNsPerOp,
  kP50Ns,
  kP75Ns,
  kP99Ns,
  kP999Ns,
  kP9999Ns,
  kMaxNs,
  kTargetOpsPerSec,
  kServiceP50Ns,
  kServiceP99Ns,
  kWriterOpsPerSec,
  kWriterTargetOpsPerSec,
  kWriterP99Ns,
  kWAmp,
  kIngestBytes,
  kFlushBytes,
  kCompactionBytes,
  kJobSeconds,
  kJobCpuSeconds,
  kStalls,
  kStallSeconds,
  kStallRatio,
  kUnstalledRatio,
  kSizeBytes,
  kSpaceBytes,
  kPendingCompactionBytes,
  kKeysWritten,
  kWalBytes,
  kWalBytesPerWrite,
  kCpuNsPerWrite,
  kCacheLookupsPerOp,
  kCacheHitRatio,
  kCacheCapacityBytes,
  kDataBlockHitsPerOp,
  kChecksumsPerOp,
  kVersionsSkipped,
  kVersionsSkippedPerOp,
  kTombstonesSkippedPerOp,
  kStorageReadBytesPerOp,
  kStorageWriteBytesPerOp,
  kContextSwitchesPerOp,
  kPeakRssBytes,
};

enum class Unit { kAmount, kCount, kBytes, kNanoseconds, kSeconds, kShare, kFactor };

struct FigureInfo {
  Figure figure;
  std::string_view name;     // In JSON and CSV.
  std::string_view heading;  // In tables.
  Unit unit;
  Real (*read)(const Result&);
};

std::span<const FigureInfo> Figures();
const FigureInfo& InfoOf(Figure figure);

}  // namespace rocksbench
