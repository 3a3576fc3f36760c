#pragma once

#include <memory>
#include <vector>

#include "records/profile.h"
#include "records/run.h"

namespace rocksbench {

struct Conclusion;

// All that a run left behind, or several shards of one.
struct RunData {
  Manifest manifest;
  std::vector<Measurement> measurements;  // Each cell, trial and attempt at most once.
  std::vector<CellDetail> details;
  std::vector<Overhead> overheads;
  std::vector<Profile> profiles;
  std::vector<Warning> warnings;        // About the run as a whole, or about reading it back.
  int64_t shards_read = 1;              // Of the manifest's.
  std::vector<TimelineEntry> timeline;  // In the order of time.
  std::shared_ptr<const Conclusion> conclusion;  // Only of a search.
};

}  // namespace rocksbench
