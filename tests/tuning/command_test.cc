#include <regex>

#include "../run/run_fixture.h"

namespace rocksbench::test {
namespace {

using testing::AllOf;

// Space is the aim wherever a winner is expected, since a loaded machine does not change it.
class Tune : public RunTest {
 protected:
  Args TuneCommand(const std::string& words) const {
    return Rocksbench(Args{"tune", "--out", Out()} + Split(words, ' '));
  }
  Json Tuned(const std::string& words) const {
    const Ran ran = Execute(TuneCommand(words + " --format json"));
    if (ran.status != 0) throw std::runtime_error(words + " failed: " + ran.err);
    return Json::parse(ran.out);
  }
  std::string Report(const char* format) const {
    return Execute(Rocksbench({"report", Out(), "--format", format})).out;
  }
  std::string TunedFile() const { return Out() + "/OPTIONS.tuned"; }

  const std::string quick_ = kTiny + " --steps readrandom --metric space --trials 2 ";
};

TEST_F(Tune, ChangesAUsersOwnFileAndRocksDbOpensTheDatabaseWithIt) {
  const std::string db = dir_ / "user";
  ASSERT_EQ(Execute({Program("rocksbench-driver"), "--db=" + db, "--benchmarks=fillseq,flush",
                     "--num=4000", "--compression_type=none", "--num_column_families=2"})
                .status,
            0);
  fs::path own;
  for (const auto& file : fs::directory_iterator(db)) {
    if (file.path().filename().string().starts_with("OPTIONS-")) own = std::max(own, file.path());
  }
  const Json report = Tuned(quick_ + "--from-db " + db +
                            " --search compression_type=none,lz4 --search block_size=65536"
                            " --search max_open_files=500 --search format_version=99");
  const Json& found = report["recommendation"];
  ASSERT_TRUE(found.is_object()) << report["answer"];
  EXPECT_EQ(found["flags"]["compression_type"], "lz4");
  EXPECT_FALSE(found["flags"].contains("max_open_files"));
  EXPECT_LT(found["ratio_high"], 0.8);
  EXPECT_NEAR(found["ratio"], report["cells"][1]["ratio"], 1e-9);
  EXPECT_THAT(Dump(report["tuning"]["left_out"]), HasSubstr("format_version=99"));

  const bool larger_blocks = found["flags"].contains("block_size");
  const Args before = Split(ReadFile(own), '\n'), after = Split(ReadFile(TunedFile()), '\n');
  ASSERT_EQ(before.size(), after.size());
  std::multiset<std::string> changed;
  for (size_t line = 0; line < after.size(); ++line) {
    if (before[line] != after[line]) changed.insert(after[line]);
  }
  EXPECT_EQ(changed.count("compression=kLZ4Compression"), 2U);
  EXPECT_EQ(changed.size(), larger_blocks ? 4U : 2U);

  const Ran with_old = Execute({OPEN_WITH_OPTIONS, own, db});
  const Ran with_new = Execute({OPEN_WITH_OPTIONS, TunedFile(), db});
  ASSERT_EQ(with_new.status, 0) << with_new.err;
  ASSERT_THAT(with_old.out, testing::MatchesRegex("(4096 [1-9][0-9]*\n){2}"));
  EXPECT_EQ(with_new.out, std::regex_replace(with_old.out, std::regex("4096 "),
                                             larger_blocks ? "65536 " : "4096 "));
  EXPECT_THAT(Report("text"), AllOf(HasSubstr("kNoCompression"), HasSubstr("are rewritten")));
  EXPECT_THAT(Report("html"), HasSubstr("Best so far"));
}

TEST_F(Tune, RacesAgedTreesAndTheCachePaysForFilters) {
  WriteFile(dir_ / "space.toml",
            "block_restart_interval = [15]\n"
            "[compression_type]\nvalues = ['lz4']\nwith = { bloom_bits = 10 }\nscreen = true\n");
  const Json report = Tuned(
      "--steps readrandom --metric space --trials 3 --set num=4000 --set duration=0.05 "
      "--set write_buffer_size=128KiB --set target_file_size_base=128KiB --set cache_size=1MiB "
      "--set compression_type=none --set bloom_bits=0 --budget 10m --threshold 20% --space " +
      dir_ / "space.toml");
  ASSERT_TRUE(report["tuning"]["confirmation"].is_object()) << report["answer"];
  EXPECT_EQ(report["tuning"]["confirmation"]["flags"],
            (Json{{"bloom_bits", "10"}, {"cache_size", "1019KiB"}, {"compression_type", "lz4"}}));
  EXPECT_THAT(Dump(report["tuning"]["code"]), HasSubstr("NewLRUCache(1043456,"));
  EXPECT_EQ(report["cells"][1]["steady"], true);
  EXPECT_EQ(report["cells"][1]["pairs"], 3) << "the search's trials are no part of the figure";
  std::set<Regime> regimes;
  for (const Measurement& each : ReadResultFolder(Out() + "/search").measurements)
    regimes.insert(each.regime);
  EXPECT_EQ(regimes.size(), 2U);
}

TEST_F(Tune, KeepsWhatYouHaveWhenNothingIsBetterOrALimitForbidsIt) {
  for (const char* words :
       {"--search max_open_files=500", "--search compression_type=zstd --limit p99=1ns"}) {
    fs::remove_all(Out());
    const Json report = Tuned(quick_ + words);
    EXPECT_TRUE(report["recommendation"].is_null()) << words;
    EXPECT_THAT(Dump(report["answer"]), HasSubstr("Keep what you have"));
    EXPECT_THAT(ReadFile(TunedFile()), HasSubstr("  compression=kLZ4Compression"));
  }
}

TEST_F(Tune, AnInterruptedRunHasAnAnswerAndGoesOn) {
  const std::string words = kTiny +
                            " --steps readrandom --metric space --set compression_type=none "
                            "--search compression_type=lz4 --trials ";
  Process running({TuneCommand(words + "5000")});
  while (!fs::exists(Out() + "/search/race.json")) ASSERT_FALSE(running.WaitFor(0.01));
  kill(running.pid(), SIGINT);
  std::string printed;
  for (std::string line; running.ReadLine(line) == Process::Read::kLine;) printed += line + ' ';
  EXPECT_EQ(running.Wait(), 130);
  EXPECT_THAT(printed, HasSubstr("--resume"));
  const std::string first = ReadFile(Out() + "/search/results.jsonl");
  EXPECT_EQ(Tuned(words + "3 --resume")["recommendation"]["flags"]["compression_type"], "lz4");
  EXPECT_TRUE(ReadFile(Out() + "/search/results.jsonl").starts_with(first));
  EXPECT_THAT(Execute(TuneCommand(words + "3 --resume --limit p99=1s")).err,
              HasSubstr("the plan has changed"));
}

TEST_F(Tune, FitsTheBuiltInSpaceToTheWorkloadAndTheMemory) {
  const std::string plan = Execute(TuneCommand("--steps seekrandom --dry-run")).out;
  const std::string searched = plan.substr(0, plan.find("Left out"));
  EXPECT_THAT(searched,
              AllOf(HasSubstr("block_size=1KiB,4KiB,16KiB"), Not(HasSubstr("write_buffer")),
                    Not(HasSubstr("cache_size")), Not(HasSubstr("lru_cache"))));
  EXPECT_THAT(plan, HasSubstr("bloom_bits: the workload has no lookups"));
  EXPECT_FALSE(fs::exists(Out()));
  EXPECT_THAT(Execute(TuneCommand("--steps seekrandom --dry-run --set cache_size=1GiB "
                                  "--search cache_size=2GiB,4GiB --limit memory=2x"))
                  .out,
              AllOf(HasSubstr("Searching\n  cache_size=2GiB\n"), HasSubstr("4GiB: it takes more")));
}

TEST_F(Tune, RefusesWhatItCannotSearch) {
  for (const auto& [words, message] :
       TextMap{{"--vary bloom_bits=0,10", "--search"},
               {"--search bloom_bits", "flag=a,b,c"},
               {"--search bloom_bit=1", "bloom_bits"},
               {"--search threads=1,2", "none of RocksDB's options"},
               {"--search bloom_bits=10", "nothing to search"},
               {"--across cache_size=1MiB,2MiB", "one set of options"},
               {"--metric w_amp", "no step writes"},
               {"--limit p99=2", "needs a unit"},
               {"--space nowhere", "not a readable file"}}) {
    const Ran ran = Execute(TuneCommand("--steps readrandom " + words));
    EXPECT_EQ(ran.status, 2) << words;
    EXPECT_THAT(ran.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace rocksbench::test
