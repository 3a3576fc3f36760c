#pragma once

#include "driver/db/store.h"

namespace rocksbench::driver {

// What the options say of a tree's compaction cycle. Bytes are a memtable's.
struct Cycle {
  explicit Cycle(const Configuration& config);

  bool compacts = true;
  bool leveled = true;
  bool universal = false;     // Its cycle is then longer than `bytes`, by as much as the data.
  double memtable_bytes = 0;  // The mean of the column families'.
  double bytes = 0;           // Written between two compactions of L0, to all families together.
};

// Follows a tree through its cycles while it is written to.
class CycleWatch {
 public:
  explicit CycleWatch(const Store& store);

  const Cycle& cycle() const { return cycle_; }
  int64_t sealed() const { return store_.jobs().sealed; }
  double Position() const;  // The bytes that memtables have taken since the database was opened.
  bool JobsRunning() const;
  int64_t L0Files() const;
  // Those that have ended since the database was opened. Ask at least once for each memtable.
  int64_t Cycles();

 private:
  const Store& store_;
  Cycle cycle_;
  int64_t jobs_seen_ = 0;
  int64_t cycles_ = 0;
  double last_end_ = 0;
};

}  // namespace rocksbench::driver
