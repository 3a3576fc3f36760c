#include "support/driver_fixture.h"

#include <algorithm>

#include "base/text.h"

namespace rocksbench::test {

DriverRun DriverTest::Try(const std::string& flags, const Args& launcher) const {
  const std::string json = dir_ / "records.jsonl";
  fs::remove(json);
  const Args own = {Program("rocksbench-driver"), "--db=" + Db(), "--json=" + json, "--seed=7"};
  DriverRun run{Execute(launcher + own + Split(flags, ' '))};
  if (!fs::exists(json)) return run;
  for (const Json& record : ParseJsonLines(ReadFile(json))) {
    if (record["type"] == "context") run.context = record.get<Context>();
    if (record["type"] == "result") run.results.push_back(record.get<Result>());
    if (record["type"] == "interval") run.intervals.push_back(record.get<TimelinePoint>());
  }
  return run;
}

DriverRun DriverTest::Drive(const std::string& flags) const {
  DriverRun run = Try(flags);
  if (run.status != 0) throw std::runtime_error(flags + " failed: " + run.err);
  return run;
}

bool HasWarning(const std::vector<Warning>& warnings, std::string_view id) {
  return std::ranges::contains(warnings, id, &Warning::id);
}

}  // namespace rocksbench::test
