#include "sandbox.h"

namespace rocksbench::test {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::IsEmpty;

class Releases : public Sandbox {
 protected:
  Ran Run(const Args& arguments) const { return Here(Args{"rocksbench", "releases"} + arguments); }

  void ExpectRefused(const Args& arguments, const std::string& message) const {
    const Args before = Stored();
    const Ran ran = Run(arguments);
    EXPECT_EQ(ran.status, 2) << ran.err;
    EXPECT_THAT(ran.err, HasSubstr(message));
    EXPECT_EQ(Stored(), before);
  }

  void Plant(const std::string& name, const std::string& driver) const {
    const Json record = {{"schema", 1}, {"type", "release"}, {"source", "x"}, {"driver", driver}};
    WriteFile(releases_ / name / "release.json", Dump(record));
  }

  // Runs `action` in place of each compilation of the driver.
  std::string Compiler(const std::string& action) const {
    Script("compiler", "[[ $* == *rocksbench_* ]] || exec \"$@\"\n" + action);
    return "CMAKE_CXX_COMPILER_LAUNCHER=" + dir_ / "compiler";
  }

  // Signals an add while it compiles, waits for the compilers to end, and returns its status.
  int StopWhileCompiling(const std::string& signal) const {
    const std::string compiler = Compiler("echo $$ >>'" + dir_ / "pids" + "'; exec sleep 900");
    return Here({compiler, "SIGNAL=" + signal, "bash", "-c", R"(
      rocksbench releases add 99.1.0 &
      until [[ -s pids ]]; do kill -0 $! || exit 99; sleep 0.05; done
      rocksbench releases add other --from . # Must not sweep the draft in use.
      compgen -G 'my home/releases/.rocksbench-draft-*/build' || exit 98
      kill -s "$SIGNAL" $!
      wait $!
      status=$?
      for pid in $(<pids); do
        while grep -qs '^State:.[^Z]' "/proc/$pid/status"; do sleep 0.05; done
      done
      exit $status)"})
        .status;
  }
};

TEST_F(Releases, ListsTheBuiltInOneThenTheRestInVersionOrder) {
  Plant("99.10.0", Program("rocksbench-driver"));
  Plant("99.9.0", "gone");
  const Ran ran = Run({});
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.out, ContainsRegex("\n" ROCKSDB_VERSION " .* built in\n99.9.0 +broken .*\n"
                                     "99.10.0 +" ROCKSDB_VERSION " +(shared|static) "));
  EXPECT_THAT(ran.err, HasSubstr("99.9.0/gone"));
}

TEST_F(Releases, AMissingVersionGetsThoseOnOffer) {
  ExpectRefused({"add", "99.1"}, "On offer: 99.1.0, 99.9.0, 99.10.0.");
  ExpectRefused({"add", "6.8.1"}, "--from DIR");
}

TEST_F(Releases, AMissingMicromambaGetsTheRemedy) {
  const Ran ran = Here({"PATH=/nowhere", Program("rocksbench"), "releases", "add", "8.5.3"});
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, ContainsRegex("micromamba.*Install it.*--from DIR"));
}

TEST_F(Releases, AFailedDownloadLeavesNothing) {
  const Ran ran = Run({"add", "99.10.0"});
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.err, HasSubstr("no route to host"));
  EXPECT_THAT(Stored(), IsEmpty());
  EXPECT_THAT(ReadFile(dir_ / "micromamba.log"),
              HasSubstr("rocksdb=99.10.0=a_0_jemalloc --override-channels --channel conda-forge"));
}

TEST_F(Releases, NamesCannotEscapeOrShadow) {
  WriteFile(dir_ / "my home/release.json", "{}");
  for (const std::string& name :
       Args{"", "..", "../x", "/x", "a/b", ".a", "a,b", "a b", "a\nb", std::string(65, 'a')}) {
    ExpectRefused({"add", name, "--from", "."}, "cannot name a release");
    ExpectRefused({"remove", name}, "cannot name a release");
  }
  ExpectRefused({"add", "all", "--from", "."}, "every release");
  ExpectRefused({"add", ROCKSDB_VERSION, "--from", "."}, "built-in");
  ExpectRefused({"remove", ROCKSDB_VERSION}, "built in");
  Plant("mine", "gone");
  ExpectRefused({"add", "mine", "--from", "."}, "releases remove mine");
  ExpectRefused({"remove", "mien"}, "Did you mean 'mine'?");
}

TEST_F(Releases, DeletesOnlyWhatItMade) {
  WriteFile(releases_ / "notes/todo", "keep");
  WriteFile(releases_ / ".hidden/todo", "keep");
  ExpectRefused({"add", "notes", "--from", "."}, "is in the way");
  ExpectRefused({"remove", "notes"}, "no release 'notes'");
  Plant("../shared", "gone");
  fs::create_directory_symlink(releases_ / "../shared", releases_ / "linked");
  EXPECT_EQ(Run({"remove", "linked"}).status, 0);
  EXPECT_TRUE(fs::exists(releases_ / "../shared/release.json"));
  EXPECT_THAT(Stored(), ElementsAre(".hidden", "notes"));
}

TEST_F(Releases, ADamagedOneCanBeRemoved) {
  WriteFile(releases_ / "torn/release.json", "{\"sch");
  ExpectRefused({}, "releases remove torn");
  EXPECT_EQ(Run({"remove", "torn"}).status, 0);
  EXPECT_THAT(Stored(), IsEmpty());
}

TEST_F(Releases, RefusesFoldersWithoutOneBuiltRocksDB) {
  ExpectRefused({"add", "x", "--from", "absent"}, "is not a folder");
  fs::create_directory(dir_ / "a;b");
  ExpectRefused({"add", "x", "--from", "a;b"}, "symbolic link");
  WriteFile(dir_ / "tree/include/rocksdb/db.h", "");
  ExpectRefused({"add", "x", "--from", "tree"}, "a built librocksdb");
  WriteFile(dir_ / "tree/debug/librocksdb.a", "");
  WriteFile(dir_ / "tree/out/fast/librocksdb.a", "");
  ExpectRefused({"add", "x", "--from", "tree"}, "several builds");
}

TEST_F(Releases, RefusesALibraryThatIsNotOfItsHeaders) {
  fs::create_directories(dir_ / "tree/include/rocksdb");
  fs::create_directory_symlink(fs::path(ROCKSDB_LIBRARY).parent_path(), dir_ / "tree/lib");
  WriteFile(dir_ / "tree/include/rocksdb/db.h", "");
  const auto claim = [&](const std::string& major) {
    WriteFile(dir_ / "tree/include/rocksdb/version.h",
              "#include <string>\n#define ROCKSDB_MAJOR " + major +
                  "\n#define ROCKSDB_MINOR 1\n#define ROCKSDB_PATCH 0\n"
                  "namespace rocksdb { std::string GetRocksVersionAsString(bool = true); }\n");
  };
  claim("99");
  ExpectRefused({"add", "x", "--from", "tree"}, "are 99.1.0. Rebuild the library.");
  claim("5");
  ExpectRefused({"add", "x", "--from", "tree"}, "5.1.0 is too old");
}

TEST_F(Releases, AFailedBuildLeavesNothing) {
  const Ran ran = Here({Compiler("echo 'db.h:1: error: no such API'; exit 1"), "rocksbench",
                        "releases", "add", "99.1.0"});
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.err, HasSubstr("db.h:1: error: no such API"));
  EXPECT_THAT(Stored(), IsEmpty());
}

TEST_F(Releases, AnInterruptedAddLeavesNothing) {
  EXPECT_EQ(StopWhileCompiling("TERM"), 130);
  EXPECT_THAT(Stored(), IsEmpty());
}

TEST_F(Releases, AKilledAddIsNotListedAndIsSweptLater) {
  const std::string before = Run({}).out;
  EXPECT_EQ(StopWhileCompiling("KILL"), 137);
  EXPECT_EQ(Run({}).out, before);
  Plant("mine", "gone");
  EXPECT_EQ(Run({"remove", "mine"}).status, 0);
  EXPECT_THAT(Stored(), IsEmpty());
}

}  // namespace
}  // namespace rocksbench::test
