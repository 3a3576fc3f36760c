#include "sandbox.h"

namespace rocksbench::test {
namespace {

class Usage : public Sandbox {
 protected:
  std::string Refusal(const Args& arguments) const {
    const Ran ran = Here(Args{"rocksbench", "run", "--dry-run"} + arguments);
    EXPECT_EQ(ran.status, 2) << ran.err;
    return ran.err;
  }

  void CopyStored(const std::string& name, const std::string& to) const {
    fs::create_directories(dir_ / to);
    fs::copy(SourceDir() / "tests/stored/format-1" / name, dir_ / to);
  }
};

TEST_F(Usage, HelpAndListAreCommands) {
  const auto output = [&](const Args& words) {
    const Ran ran = Here(Args{"rocksbench"} + words);
    EXPECT_EQ(ran.status, 0) << ran.err;
    return ran.out;
  };
  EXPECT_EQ(output({"help"}), output({"--help"}));
  EXPECT_EQ(output({"help", "releases", "add"}), output({"releases", "add", "--help"}));
  EXPECT_EQ(output({"releases", "list"}), output({"releases"}));
}

TEST_F(Usage, ABadNumberNamesItsFlag) {
  EXPECT_THAT(Refusal({"--set", "num=1,000"}), HasSubstr("num: '1,000' is not a whole number"));
  EXPECT_THAT(Refusal({"--set", "value_size=big"}), HasSubstr("value_size: 'big'"));
}

TEST_F(Usage, AFormulaTakesNoCommaInANumber) {
  for (const std::string formula : {"= 2,500 * 4", "= 1,5 * 1000", "= max(1,000, 10)"})
    EXPECT_THAT(Refusal({"--set", "num=" + formula}), HasSubstr("comma in a number"));
  EXPECT_THAT(Here({"rocksbench", "run", "--dry-run", "--set", "num== max(2,500) * 4"}).out,
              HasSubstr("num=2000\n"));
}

TEST_F(Usage, AKeyOfEndlessPartsIsRefused) {
  for (const std::string part : {"a.", R"("a,\"".)", "'=#' . "}) {
    std::string key;
    for (int i = 0; i < 50'000; ++i) key += part;
    for (const std::string& line : {key + "z = 1", "[" + key + "z]", "x = {" + key + "z = 1}"}) {
      WriteFile(dir_ / "deep.toml", "title = '''it's''''\n" + line + "\n");
      EXPECT_THAT(Refusal({"deep.toml"}), HasSubstr("line 2: a key has more than 8"));
    }
  }
  WriteFile(dir_ / "dots.toml", "title = 'Well..........' # ..........\nsteps = ['fillseq']\n");
  EXPECT_EQ(Here({"rocksbench", "run", "--dry-run", "dots.toml"}).status, 0);
}

TEST_F(Usage, ALabelReachesEveryRow) {
  const Ran ran =
      Here(Args{"rocksbench", "run", "--trials", "1", "--label", "v1, rc2", "--format", "csv"} +
           tiny_study_);
  EXPECT_THAT(ran.out,
              testing::ContainsRegex(",time,label\n([^\n]*,20[-0-9T:]+,\"v1, rc2\"\n){2}$"))
      << ran.err;
}

TEST_F(Usage, AFolderOfRunsStandsForTheNewest) {
  const auto report = [&](const Args& paths) {
    const Ran ran = Here(Args{"rocksbench", "report", "--format", "json"} + paths);
    EXPECT_EQ(ran.status, 0) << ran.err;
    return Json::parse(ran.out)["cells"];
  };
  CopyStored("finished", "results/z");
  EXPECT_EQ(report({"results/"}), report({"results/z"}));
  CopyStored("shard-1", "results/a");
  CopyStored("shard-2", "results/b");
  EXPECT_EQ(report({"results"}), report({"results/a", "results/b"}));
  EXPECT_THAT(Here({"rocksbench", "report", "results"}).err, HasSubstr("results/a results/b"));
}

}  // namespace
}  // namespace rocksbench::test
