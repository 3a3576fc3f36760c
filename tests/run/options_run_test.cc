#include "run_fixture.h"

namespace rocksbench::test {
namespace {

using OptionsRun = RunTest;

TEST_F(OptionsRun, ArmsThatDifferInOneFamilyOrARateLimiterAreToldApart) {
  const Json report = Measure(kTiny +
                              " --steps readrandom --trials 1 --set num_column_families=2 "
                              "--vary cf.column_family_name_000001.block_size=4096,1024 --vary "
                              "rate_limiter_bytes_per_sec=0,100M");
  std::vector<std::string> differing;
  for (const Json& difference : report["differences"]) differing.push_back(difference["name"]);
  EXPECT_THAT(differing, testing::IsSupersetOf({"cf.column_family_name_000001.table.block_size",
                                                "rate_limiter_bytes_per_sec"}));
  EXPECT_THAT(Dump(report), Not(HasSubstr("arms-identical")));
}

TEST_F(OptionsRun, EachMergeOperatorReadsWhatItLeft) {
  Measure(kTiny +
          " --steps mergerandom,readrandom --trials 1 --vary merge_operator=stringappend,put");
  int seen = 0;
  for (const Json& record : ParseJsonLines(ReadFile(Out() + "/results.jsonl"))) {
    if (record.value("step", "") != "readrandom") continue;
    const double bytes =
        record["result"]["bytes"].get<double>() / record["result"]["ops"].get<double>();
    EXPECT_EQ(bytes == 420, record["arm"] == "merge_operator=put") << bytes;
    ++seen;
  }
  EXPECT_EQ(seen, 2);
}

TEST_F(OptionsRun, ANewerDatabaseIsRefusedWithTheReleaseThatReadsIt) {
  const std::string db = dir_ / "user";
  ASSERT_EQ(Execute({Program("rocksbench-driver"), "--db=" + db, "--num=10"}).status, 0);
  Execute({"sh", "-c",
           R"(sed -i 's/rocksdb_version=/&9/; s/paranoid_checks/future/' "$0"/OPTIONS-*)", db});
  // Stands for a newer release: it sizes any database.
  fs::create_directories(dir_ / "home/releases/newer");
  WriteFile(dir_ / "newer.sh",
            "#!/bin/sh\n[ \"$2\" = --size ] && exec echo '{\"bytes\": 1}'\nexec \"$REAL_DRIVER\" "
            "\"$@\"\n");
  fs::permissions(dir_ / "newer.sh", fs::perms::owner_all);
  WriteFile(dir_ / "home/releases/newer/release.json",
            Dump({{"schema", 1}, {"type", "release"}, {"driver", dir_ / "newer.sh"}}));
  const std::string built_in =
      Json::parse(Execute({Program("rocksbench-driver"), "--describe"}).out)["release"];
  const Ran ran = Try(fmt::format("--steps readrandom --release {} --from-db {}", built_in, db));
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err,
              testing::AllOf(HasSubstr("this older release"), HasSubstr("--release newer")));
}

}  // namespace
}  // namespace rocksbench::test
