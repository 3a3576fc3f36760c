#include "run_fixture.h"

namespace rocksbench::test {
namespace {

class Pasted : public RunTest {
 protected:
  Ran Paste(const std::string& own, const std::string& command) const {
    fs::remove_all(Out());
    return Try(own + " -- " + command);
  }
  Json CellsOf(const std::string& own, const std::string& command) const {
    const Ran ran = Paste(own + " --format json", command);
    if (ran.status != 0) throw std::runtime_error(ran.err);
    return Json::parse(ran.out)["cells"];
  }
};

TEST_F(Pasted, RunsInOneProcessWithDbBenchsDefaultsAndItsStateCarriedOn) {
  CellsOf("--trials 2 --vary bloom_bits=0,10",
          "./db_bench --benchmarks=fillseq,readrandom,flush,stats,readrandom[-X3] -num 500 "
          "--db=scratch");
  const RunData run = Stored();
  EXPECT_THAT(run.manifest.steps, testing::ElementsAre("fillseq", "readrandom", "readrandom #2"));
  ASSERT_EQ(run.measurements.size(), 12);
  for (const Measurement& measurement : run.measurements) {
    const Result& result = *measurement.result;
    const bool flushed = measurement.step == "readrandom #2";
    EXPECT_EQ(result.ops, flushed ? 1500 : 500);
    EXPECT_EQ(result.lsm->size_bytes > 0, flushed);
    EXPECT_FALSE(result.steady);
  }
  EXPECT_EQ(run.details[0].context.options.at("workload.key_size"), "16");
  EXPECT_EQ(run.details[0].context.options.at("workload.warm_cache"), "0");
  EXPECT_TRUE(fs::is_empty(dir_ / "scratch"));
}

// Each Get sorts the whole memtable.
TEST_F(Pasted, ShowsWhatAVectorMemtableCosts) {
  const Json cells = CellsOf("--trials 2 --vary memtablerep=skip_list,vector",
                             "--benchmarks=fillseq,readrandom --num=20000 --reads=100 "
                             "--allow_concurrent_memtable_write=0");
  EXPECT_LT(cells[3]["ratio"], 0.2);
}

TEST_F(Pasted, ClonesAnExistingDatabaseAndSkipsItsFills) {
  ASSERT_EQ(Execute({Program("rocksbench-driver"), "--db=" + dir_ / "user", "--num=300",
                     "--benchmarks=fillseq"})
                .status,
            0);
  const Args list = {"sh", "-c", R"(cd "$0" && cksum *)", dir_ / "user"};
  const std::string before = Execute(list).out;
  CellsOf("--trials 1",
          "--benchmarks=fillseq,readrandom,deleterandom --num=300 --use_existing_db --db=user");
  EXPECT_THAT(Stored().manifest.steps, testing::ElementsAre("readrandom", "deleterandom"));
  EXPECT_EQ(Stored().measurements[0].result->found, 300);
  EXPECT_EQ(Execute(list).out, before);
}

TEST_F(Pasted, WhatCannotRunIsRefusedWithTheCause) {
  const TextMap refusals = {{"--benchmarks=fillseq --nmu=5", "'num'"},
                            {"--benchmarks=nosuch", "nosuch"},
                            {"--benchmarks=stats", "measures anything"},
                            {"--benchmarks=readrandom --use_existing_db", "--db"}};
  for (const auto& [command, cause] : refusals) {
    const Ran ran = Paste("--trials 1", command);
    EXPECT_EQ(ran.status, 2) << command;
    EXPECT_THAT(ran.err, HasSubstr(cause));
  }
  EXPECT_THAT(Paste("--steps readrandom", "--num=5").err, HasSubstr("its own benchmarks"));
}

TEST_F(Pasted, WithoutTheDashesItGetsItsWholeTranslation) {
  EXPECT_THAT(Try("--benchmarks=fillseq,readrandom -num=1000 --trials 2 --threads 4").err,
              HasSubstr(" --trials 2 -- --benchmarks=fillseq,readrandom -num=1000 --threads 4\n"));
}

TEST_F(Pasted, RealProgramsRunWholeAndAreReadByTheParser) {
  if (!FindProgram("db_bench")) GTEST_SKIP() << "db_bench is not installed";
  // Stands for a patched program, with a flag of its own.
  WriteFile(dir_ / "patched",
            "#!/bin/sh\necho \"$@\" >>calls\nexec db_bench --undefok=new_flag \"$@\"\n");
  fs::permissions(dir_ / "patched", fs::perms::owner_all);
  const Json cells =
      CellsOf("--db-bench ./patched,./patched --trials 2 --set key_size=20",
              "--benchmarks=fillseq,flush,readrandom[-X2] --num=500 --new_flag=1 --histogram");
  ASSERT_EQ(cells.size(), 4);
  EXPECT_EQ(cells[3]["step"], "readrandom");
  EXPECT_EQ(cells[3]["pairs"], 2);
  EXPECT_EQ(cells[3]["schedule"], "whole");
  EXPECT_GT(cells[3]["p50_ns"], 0);
  const std::string calls = ReadFile(dir_ / "calls");
  EXPECT_EQ(std::ranges::count(calls, '\n'), 4);
  EXPECT_THAT(calls, testing::AllOf(HasSubstr("--key_size=20"), HasSubstr("/rocksbench-db/")));

  const Ran failed = Paste("--db-bench db_bench,./patched --trials 2",
                           "--benchmarks=fillseq --num=500 --new_flag=1");
  EXPECT_EQ(failed.status, 1);
  EXPECT_THAT(failed.err, HasSubstr("unknown command line flag 'new_flag'"));
}

}  // namespace
}  // namespace rocksbench::test
