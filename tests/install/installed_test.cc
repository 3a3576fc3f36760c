#include "releases/build_id.h"
#include "sandbox.h"

namespace rocksbench::test {
namespace {

using Installed = Sandbox;

TEST_F(Installed, AddsAReleaseThatSurvivesAnUpgrade) {
  const Ran installed = Here({"cmake", "--install", BUILD_DIR, "--prefix", dir_ / "first"});
  ASSERT_EQ(installed.status, 0) << installed.err;
  fs::rename(dir_ / "first", dir_ / "a prefix");
  for (const char* file :
       {"man/man1/rocksbench.1", "man/man1/rocksbench-driver.1", "doc/rocksbench/docs/flags.md",
        "bash-completion/completions/rocksbench.bash", "rocksbench/rocksbench.schema.json",
        "rocksbench/scripts/slurm.sbatch"}) {
    EXPECT_TRUE(fs::exists(dir_.path() / "a prefix/share" / file)) << file;
  }
  const std::string program = dir_ / "a prefix/bin/rocksbench";

  // Unoptimised to save time, once it has seen that the user's build type did not get through.
  Script("compiler", R"([[ $* != *rocksbench_* || $* == *-O2* ]] && exec "$@" -O0 -g0)");
  const Ran added =
      Here({"CMAKE_CXX_COMPILER_LAUNCHER=" + dir_ / "compiler", "CMAKE_BUILD_TYPE=Debug",
            "DESTDIR=" + dir_ / "elsewhere", program, "releases", "add", "99.1.0"});
  ASSERT_EQ(added.status, 0) << added.err;
  EXPECT_EQ(Stored(), Args{"99.1.0"});
  EXPECT_THAT(Here({program, "releases"}).out, HasSubstr("conda-forge rocksdb=99.1.0=c_1_default"));

  if (!std::string_view(ROCKSDB_LIBRARY).ends_with(".a")) {
    const Ran loaded = Here({"LD_LIBRARY_PATH=" + fs::path(ROCKSDB_LIBRARY).parent_path().string(),
                             "ldd", releases_ / "99.1.0/bin/rocksbench-driver"});
    EXPECT_THAT(loaded.out, HasSubstr("99.1.0/bin/../lib/rocksbench/librocksdb.so"));
  }

  // As after an upgrade, and with the package out of reach.
  const fs::path entry = releases_ / "99.1.0/release.json",
                 driver = releases_ / "99.1.0/bin/rocksbench-driver";
  const std::string build = BuildIdOf(driver);
  Json release = Json::parse(ReadFile(entry));
  release["driver_sources"] = "those of another version";
  WriteFile(entry, Dump(release));
  Script(driver, "exit 1");
  Script("tools/micromamba", "exit 1");

  const Ran ran = Here(Args{"CMAKE_CXX_COMPILER_LAUNCHER=" + dir_ / "compiler", program, "run",
                            "--release", "all", "--trials", "1", "--out", "out"} +
                       tiny_study_);
  EXPECT_EQ(ran.status, 0) << ran.err;
  EXPECT_EQ(BuildIdOf(driver), build);
  EXPECT_THAT(Here({program, "releases"}).out, Not(HasSubstr("outdated")));
  EXPECT_EQ(Stored(), Args{"99.1.0"});
  EXPECT_THAT(ReadFile(dir_ / "out/report.html"), HasSubstr("99.1.0"));

  EXPECT_EQ(Here({program, "releases", "remove", "99.1.0"}).status, 0);
  EXPECT_EQ(Stored(), Args{});
}

TEST_F(Installed, ManPagesAreCleanAndComplete) {
  const auto rendered = [&](const std::string& page) {
    const Ran ran = Here({"groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=2000n",
                          BUILD_DIR "/generated/" + page});
    EXPECT_EQ(ran.status, 0);
    EXPECT_EQ(ran.err, "");
    return ran.out;
  };
  const std::string front_end = rendered("rocksbench.1");
  for (const char* text : {"rocksbench run [STUDY] [OPTION]...", "--vary FLAG=A,B", "--from DIR",
                           "rocksbench releases remove RELEASE\n", "rocksbench report PATH..."}) {
    EXPECT_THAT(front_end, HasSubstr(text));
  }
  const std::string driver = rendered("rocksbench-driver.1");
  const Json described = Json::parse(Here({"rocksbench-driver", "--describe"}).out);
  for (const char* list : {"flags", "benchmarks"}) {
    ASSERT_FALSE(described[list].empty());
    for (const Json& item : described[list]) {
      EXPECT_TRUE(driver.contains(item["name"].get<std::string>())) << item;
    }
  }
}

}  // namespace
}  // namespace rocksbench::test
