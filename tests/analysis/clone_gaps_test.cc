#include "logs/clone_gaps.h"

#include <gmock/gmock.h>

namespace rocksbench::test {
namespace {

using testing::IsEmpty;

ParsedDocument LogWith(const std::string& name, const std::string& value) {
  return {.kind = "log", .options = {{.scope = "db", .name = name, .value = value}}};
}

TEST(CloneGaps, NamesWhatOnlyTheApplicationCouldBuild) {
  for (const auto& [option, present, absent] :
       {std::tuple("rate_limiter", "0x55b83b66b6e0", "(nil)"),
        std::tuple("rate_limiter", "000001F2A0C0", "000000000000"),
        std::tuple("row_cache", "1048576", "None"),
        std::tuple("compaction_filter_factory", "Expiry", "None"),
        std::tuple("prefix_extractor", "TenantPrefix", "rocksdb.FixedPrefix")}) {
    EXPECT_EQ(WhatAClonedDatabaseLacks(LogWith(option, present), {}).size(), 1) << option;
    EXPECT_THAT(WhatAClonedDatabaseLacks(LogWith(option, absent), {}), IsEmpty()) << option;
  }
}

TEST(CloneGaps, LeavesOutWhatAFlagRestoresOrTheLastOpeningDropped) {
  ParsedDocument log = LogWith("rate_limiter", "0x55b83b66b6e0");
  EXPECT_THAT(WhatAClonedDatabaseLacks(log, {"rate_limiter_bytes_per_sec"}), IsEmpty());
  log.options.push_back({.session = 2, .name = "rate_limiter", .value = "(nil)"});
  EXPECT_THAT(WhatAClonedDatabaseLacks(log, {}), IsEmpty());
}

TEST(CloneGaps, SaysHowMuchTheOriginalStalled) {
  ParsedDocument log = LogWith("rate_limiter", "0x55b83b66b6e0");
  log.db_stats = {{.uptime_seconds = 100, .cumulative = {.ingest_bytes = 1, .stall_seconds = 83}}};
  EXPECT_THAT(WhatAClonedDatabaseLacks(log, {}).at(0).finding,
              testing::ContainsRegex("a rate limiter.*stalled 83% of the time"));
}

}  // namespace
}  // namespace rocksbench::test
