#include <set>

#include "support/support.h"

namespace rocksbench::test {
namespace {

Ran Micro(const Args& flags) { return Execute(Args{Program("rocksbench-micro")} + flags); }

TEST(Microbenchmarks, EachRunsAndLeavesNoFiles) {
  const TempDir dir;
  const Ran run = Micro({"--benchmark_min_time=0.001", "--benchmark_format=json", "--num=2000",
                         "--cache_size=8MiB", "--db=" + dir.path().string()});
  ASSERT_EQ(run.status, 0) << run.err;
  const Json output = Json::parse(run.out);
  EXPECT_TRUE(output["context"].contains("rocksdb"));
  std::set<std::string> families;
  for (const Json& result : output["benchmarks"]) {
    const std::string name = result["name"];
    families.insert(name.substr(0, name.find('/')));
    EXPECT_THAT(name, testing::MatchesRegex("[a-z0-9_/:]+"));
    EXPECT_GT(result.value("items_per_second", 0.0) + result.value("bytes_per_second", 0.0), 0)
        << name;
    if (name.starts_with("cache_lookup")) {
      EXPECT_EQ(result["hit_ratio"], 1.0) << name;
    }
    if (name.starts_with("compress/")) {
      EXPECT_EQ(result["size_ratio"].get<double>() < 0.8, !name.starts_with("compress/none"))
          << name;
    }
  }
  EXPECT_THAT(families, testing::IsSupersetOf({"cache_lookup", "cache_insert", "block_read",
                                               "compress", "decompress", "get", "multiget", "seek",
                                               "next", "write_batch"}));
  EXPECT_TRUE(fs::is_empty(dir.path()));
}

TEST(Microbenchmarks, RefusesAnUnknownFlagAndAFilterThatMatchesNothing) {
  const Ran misspelt = Micro({"--cache_sise=1MiB"});
  EXPECT_EQ(misspelt.status, 2);
  EXPECT_THAT(misspelt.err, HasSubstr("cache_size"));
  EXPECT_EQ(Micro({"--benchmark_filter=nosuch"}).status, 2);
}

}  // namespace
}  // namespace rocksbench::test
