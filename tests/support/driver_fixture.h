#pragma once

#include "records/context.h"
#include "records/result.h"
#include "support/support.h"

namespace rocksbench::test {

struct DriverRun : Ran {
  Context context;
  std::vector<Result> results;
  std::vector<TimelinePoint> intervals;
};

// Runs the built driver on a database of the test's own.
class DriverTest : public testing::Test {
 protected:
  // Flags are separated by spaces.
  DriverRun Try(const std::string& flags, const Args& launcher = {}) const;
  // Throws unless it exits 0.
  DriverRun Drive(const std::string& flags) const;
  std::string Db() const { return dir_ / "db"; }

  TempDir dir_;
};

bool HasWarning(const std::vector<Warning>& warnings, std::string_view id);

}  // namespace rocksbench::test
