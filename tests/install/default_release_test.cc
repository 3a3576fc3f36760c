#include "base/text.h"
#include "records/protocol.h"
#include "releases/build_id.h"
#include "sandbox.h"

namespace rocksbench::test {
namespace {

using testing::ContainsRegex;

// A copy of the front end, so that the built-in driver can be a stand-in too.
class ReleaseList : public Sandbox {
 protected:
  ReleaseList() {
    fs::copy_file(Program("rocksbench"), dir_ / "tools/rocksbench");
    StandIn("tools/rocksbench-driver", true);
  }

  // The real driver, but for what it says of itself.
  void StandIn(const std::string& path, bool assertions, int protocol = kProtocolVersion) const {
    Script(path, fmt::format(R"('{}' "$@" | sed -E 's/"assertions":[a-z]+/"assertions":{}/)"
                             R"(;s/"protocol":[0-9]+/"protocol":{}/')",
                             Program("rocksbench-driver").string(), assertions, protocol));
  }

  void Add(const std::string& name, bool assertions, int protocol = kProtocolVersion) const {
    WriteFile(releases_ / name / "release.json",
              R"({"schema": 1, "type": "release", "source": "/gone/librocksdb.a", "driver": "d"})");
    StandIn(releases_ / name / "d", assertions, protocol);
  }

  Ran Run(const std::string& words) const { return Here(Args{"rocksbench"} + Split(words, ' ')); }

  void ExpectDefault(const std::string& name) const {
    EXPECT_THAT(Run("run --dry-run --steps fillseq").out, HasSubstr("release " + name));
    EXPECT_THAT(Run("releases").out, ContainsRegex("\n" + name + " [^\n]* default "));
  }
};

TEST_F(ReleaseList, ARunPrefersABuildWithoutAssertions) {
  Add("debug", true);
  ExpectDefault(ROCKSDB_VERSION);
  Add("fast", false);
  Add("patched", false);
  ExpectDefault("fast");
  EXPECT_THAT(Run("run --dry-run --steps fillseq --release all").out,
              ContainsRegex("\n  fast.*\n  " ROCKSDB_VERSION ".*\n  debug.*\n  patched"));
  StandIn("tools/rocksbench-driver", false);
  ExpectDefault(ROCKSDB_VERSION);
}

TEST_F(ReleaseList, TheUserMayChooseTheDefault) {
  Add("debug", true);
  Add("fast", false);
  EXPECT_EQ(Run("releases default debug").out, "Runs without --release use debug.\n");
  EXPECT_THAT(Run("releases default fats").err, HasSubstr("Did you mean 'fast'?"));
  ExpectDefault("debug");
  EXPECT_EQ(Run("releases default --auto").out, "Runs without --release use fast.\n");
  Run("releases default debug");
  Run("releases remove debug");
  Add("debug", true);
  ExpectDefault("fast");
}

TEST_F(ReleaseList, AnOldEntryStaysListedAndNamesItsRemedy) {
  Add("old", false, 1);
  EXPECT_THAT(Run("releases").out, ContainsRegex("\nold [^\n]* outdated +/gone/librocksdb.a"));
  ExpectDefault(ROCKSDB_VERSION);
  const Ran ran = Run("run --dry-run --release old");
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("rocksbench releases refresh old"));
  EXPECT_THAT(Run("releases refresh old").err, HasSubstr("releases add old --from DIR"));
  EXPECT_EQ(Stored(), Args{"old"});
}

TEST_F(ReleaseList, AnOldPackageIsFetchedAgain) {
  fs::copy(SourceDir() / "tests/stored/format-1/home", dir_ / "my home",
           fs::copy_options::recursive);
  StandIn(releases_ / "8.5.3/bin/rocksbench-driver", false, 1);
  fs::rename(releases_ / "8.5.3", releases_ / "packaged");
  EXPECT_THAT(Run("run --dry-run --release packaged").err, HasSubstr("no route to host"));
  EXPECT_THAT(ReadFile(dir_ / "micromamba.log"), HasSubstr(" rocksdb=8.5.3=h699acb7_1 "));
  EXPECT_EQ(Stored(), (Args{"packaged", "patched"}));
}

TEST_F(ReleaseList, ABuildIsKnownByItsCodeAndItsLibrary) {
  WriteFile(dir_ / "library.cc", "int Answer() { return ANSWER; }");
  WriteFile(dir_ / "driver.cc", "int Answer(); int main() { return Answer() + ANSWER; }");
  const auto build = [&](const std::string& folder, int driver, int library, const char* hash) {
    const Ran built = Here(
        {"sh", "-c",
         fmt::format("mkdir -p {0} && c++ -shared -fPIC -DANSWER={2} -Wl,--build-id={3} library.cc "
                     "-o {0}/librocksdb.so && c++ -DANSWER={1} driver.cc -o {0}/driver -L{0} "
                     "-lrocksdb -Wl,-rpath,$PWD/{0}",
                     folder, driver, library, hash)});
    EXPECT_EQ(built.status, 0) << built.err;
    return BuildIdOf(dir_.path() / folder / "driver");
  };
  for (const char* hash : {"sha1", "none"}) {
    const std::string first = build("a", 1, 1, hash);
    EXPECT_EQ(build("elsewhere", 1, 1, hash), first);
    EXPECT_NE(build("a", 2, 1, hash), first);
    EXPECT_NE(build("a", 1, 2, hash), first);
  }
}

}  // namespace
}  // namespace rocksbench::test
