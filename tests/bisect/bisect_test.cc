#include "bisect/repository.h"
#include "install/sandbox.h"

namespace rocksbench::test {
namespace {

using testing::ElementsAre;

// A small repository whose library is the system's RocksDB, with an object that holds memory. A
// step in memory shows however busy the machine is.
class Bisect : public Sandbox {
 protected:
  Bisect() {
    Shell(R"(
      git init -q -b main 'my repo' && cd 'my repo'
      commit() { git add -A && git -c user.name=a -c user.email=a@b commit -qm "$1" && git tag "$2"; }
      code() { echo "#define MIB $1"$'\n'"int version = $2;" >held.h; }
      code 1 0 && commit Begin base
      git checkout -qb release && echo 1.0 >HISTORY.md && commit Release good && git checkout -q main
      code 1 1 && commit First first
      mkdir docs && echo a >docs/a.html && echo b >db_test.cc && commit 'Only words' words
      code 1 '' && commit Broken broken
      code 1 3 && commit Mend parent
      code 64 4 && commit 'Hold <more> memory' culprit
      code 64 5 && touch new_header && commit Last bad
      echo 'not committed' >>held.h)");
    Script("build.sh", "top='" + dir_.path().string() +
                           "' headers='" ROCKSDB_INCLUDE_DIR "' library='" ROCKSDB_LIBRARY R"sh('
      set -e
      git describe --tags | tee -a "$top/built"
      if [[ -e $top/stall && $(git describe --tags) == culprit ]]; then
        sleep 900 &
        echo $! >"$top/stalled"
        wait
      fi
      mkdir -p include && cp -r "$headers/rocksdb" include
      [[ -e new_header ]] && touch include/rocksdb/new.h || rm -f include/rocksdb/new.h
      c++ -c -fPIC -include held.h -o held.o -xc++ - <<<'static char held[MIB << 20];
        void* filled = __builtin_memset(held, version + 1, sizeof held);'
      echo "INPUT(\"$PWD/held.o\" \"$library\" )" >librocksdb.so)sh");
    // Compiling a driver takes a minute, so the objects that the project has built stand in.
    Script("compiler", "top='" + dir_.path().string() + R"('
      [[ $* == *-o\ src/* ]] || exec "$@"
      [[ $* == *rocksbench-driver.dir* ]] || exec "${@:1:$#-1}" -xc++ /dev/null
      echo driver >>"$top/compiled"
      while [[ $1 != -o ]]; do shift; done
      exec ld -r -o "$2" )" DRIVER_OBJECTS);
  }

  std::string Shell(const std::string& script) const {
    const Ran ran = Here({"GIT_CONFIG_GLOBAL=/dev/null", "bash", "-ec", script});
    EXPECT_EQ(ran.status, 0) << ran.err;
    return ran.out;
  }
  std::string Hash(const std::string& tag) const {
    return Shell("git -C 'my repo' rev-parse " + tag).substr(0, 40);
  }
  std::string RepositoryState() const {
    return Shell("find 'my repo' -type f -printf '%p %s %T@\\n' | sort");
  }

  Args Words(const std::string& good, const Args& more, const char* build = "./build.sh") const {
    return Args{"env",        "CMAKE_CXX_COMPILER_LAUNCHER=" + dir_ / "compiler",
                "rocksbench", "bisect",
                "--repo",     "my repo",
                "--good",     good,
                "--bad",      "bad",
                "--build",    build} +
           more;
  }

  const Args judged_ = {"--metric", "memory", "--threshold", "20%",
                        "--trials", "3",      "--format",    "json"};
};

TEST_F(Bisect, FindsTheCommitAfterAKillAndKeepsItsBuilds) {
  if (!PLAIN_BUILD) GTEST_SKIP() << "Its stand-in driver needs the system's RocksDB, unsanitised.";
  const std::string before = RepositoryState();
  const Args command = Words("good", tiny_study_ + judged_ + Args{"--out", "out"});
  WriteFile(dir_ / "stall", "");
  const Ran killed = Here(Args{"bash", "-c", R"(
    "$@" &
    until [[ -s stalled ]]; do kill -0 $! || exit 99; sleep 0.05; done
    kill -KILL $!
    while grep -qs '^State:.[^Z]' "/proc/$(<stalled)/status"; do sleep 0.05; done
    rm stall)",
                               "-"} +
                          command);
  ASSERT_EQ(killed.status, 0) << killed.err;
  EXPECT_THAT(Here({"rocksbench", "report", "out"}).out, HasSubstr("--resume"));
  const std::string trials = ReadFile(dir_ / "out/results.jsonl");

  const Ran resumed = Here(command + Args{"--resume"});
  ASSERT_EQ(resumed.status, 0) << resumed.err;
  const Json report = Json::parse(resumed.out);
  ASSERT_EQ(report["culprits"].size(), 1) << report["answer"];
  const Json& culprit = report["culprits"][0];
  EXPECT_EQ(culprit["commit"], Hash("culprit"));
  EXPECT_EQ(culprit["subject"], "Hold <more> memory");
  EXPECT_EQ(culprit["against"], Hash("parent"));
  EXPECT_GT(culprit["ratio_low"], 1.2);
  EXPECT_GT(culprit["neighbours_ratio"], 1.2);
  EXPECT_EQ(ReadFile(dir_ / "built"), "good\nbad\nbroken\nbase\nparent\nculprit\nculprit\n");
  EXPECT_EQ(report["builds"], 6);  // The one that was killed never ended.
  EXPECT_EQ(report["bisection"]["probes"][1]["same_as"], Hash("good"));
  // For the first headers, for those of the bad end, and for the first again.
  EXPECT_EQ(ReadFile(dir_ / "compiled"), "driver\ndriver\ndriver\n");
  EXPECT_THAT(ReadFile(dir_ / "out/results.jsonl"), testing::StartsWith(trials));
  for (const Json& cell : report["cells"])
    EXPECT_THAT(cell["trials"].get<int>(), testing::AnyOf(0, 3));
  EXPECT_THAT(ReadFile(dir_ / "out/report.html"),
              testing::AllOf(HasSubstr("data-chart"), HasSubstr("Hold &lt;more&gt; memory")));

  const Ran pasted = Here(Words("parent", judged_ + Args{"--", "--benchmarks=fillseq,readrandom",
                                                         "--num=500", "--cache_size=8388608"}));
  ASSERT_EQ(pasted.status, 0) << pasted.err;
  const Json again = Json::parse(pasted.out);
  EXPECT_EQ(again["builds"], 0);
  EXPECT_EQ(again["bisection"]["step"], "readrandom");
  EXPECT_EQ(again["culprits"].at(0)["commit"], Hash("culprit"));
  EXPECT_EQ(RepositoryState(), before);

  const auto dry_run = [&] { return Here(Words("good", tiny_study_ + Args{"--dry-run"})).out; };
  EXPECT_THAT(dry_run(), HasSubstr("which has 5 of this range"));
  Shell("echo '# -O3' >>build.sh");
  EXPECT_THAT(dry_run(), HasSubstr("which has 0 of this range"));
}

TEST_F(Bisect, GoesByTheMergeBaseAndPassesOverWords) {
  const CommitLine line = Repository(dir_ / "my repo").LineBetween("good", "bad");
  Args subjects;
  for (const Commit& commit : line.commits) subjects.push_back(commit.subject);
  EXPECT_THAT(subjects, ElementsAre("Release", "Begin", "First", "Broken", "Mend",
                                    "Hold <more> memory", "Last"));
  EXPECT_EQ(line.fork, 1);
  EXPECT_EQ(line.passed_over, 1);
  for (const char* path :
       {"db/db_impl.cc", "Makefile", "src.mk", "tools/ldb_cmd.cc", "util/docs/a.h"})
    EXPECT_TRUE(CanChangeLibrary(path)) << path;
}

TEST_F(Bisect, ADryRunCountsBuildsAndMakesNone) {
  const Ran ran = Here(Words("good", tiny_study_ + Args{"--dry-run"}));
  EXPECT_THAT(ran.out, HasSubstr("7 commits, of which 6")) << ran.err;
  EXPECT_THAT(ran.out, HasSubstr("about 5 builds"));
  EXPECT_FALSE(fs::exists(dir_ / "my home"));
}

TEST_F(Bisect, RefusesMistakesBeforeItBuilds) {
  const auto refusal = [&](const std::string& good, const Args& more) {
    const Ran ran = Here(Words(good, more));
    EXPECT_EQ(ran.status, 2) << ran.err;
    return ran.err;
  };
  EXPECT_THAT(refusal("v0", tiny_study_), HasSubstr("--good names 'v0'"));
  EXPECT_THAT(refusal("main", tiny_study_), HasSubstr("the same commit"));
  EXPECT_THAT(refusal("good", {}), HasSubstr("--steps"));
  EXPECT_THAT(refusal("good", {"--steps", "readrandm"}), HasSubstr("readrandom"));
  EXPECT_THAT(refusal("good", {"--steps", "readrandom", "--judge", "fillseq"}),
              HasSubstr("--judge"));
  EXPECT_THAT(refusal("good", {"--vary", "num=1,2"}), HasSubstr("takes no --vary"));
  EXPECT_THAT(refusal("good", {"compression"}), HasSubstr("one setting"));
  EXPECT_FALSE(fs::exists(dir_ / "built"));
}

TEST_F(Bisect, AnEndThatDoesNotBuildShowsItsOutput) {
  const Ran ran = Here(Words("good", tiny_study_, "echo no rule; false"));
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.err, testing::ContainsRegex("but good does not.*exited with 1.*no rule"));
}

}  // namespace
}  // namespace rocksbench::test
