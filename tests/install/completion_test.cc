#include "sandbox.h"

namespace rocksbench::test {
namespace {

class Completion : public Sandbox {
 protected:
  // What bash would offer at the end of `line`, separated by spaces.
  std::string After(const std::string& line) const {
    const Ran ran = Here({"bash", "-uc", R"(
      source "$1"
      compopt() { :; } # It works only at a prompt.
      COMP_LINE=$2 COMP_POINT=${#2}
      read -r _ _ function program < <(complete -p "${2%% *}")
      "$function" "$program" "${2##*[ =:]}"
      printf %s "${COMPREPLY[*]}")",
                          "-", fs::path(BUILD_DIR) / "generated/rocksbench.bash", line});
    EXPECT_EQ(ran.err, "") << line;
    return ran.out;
  }
};

TEST_F(Completion, CommandsAndOptions) {
  EXPECT_EQ(After("rocksbench re"), "releases report");
  EXPECT_EQ(After("rocksbench releases "), "list add remove default refresh");
  EXPECT_EQ(After("rocksbench releases add x --f"), "--from");
  EXPECT_EQ(After("rocksbench run --keep-db --sh"), "--shard");
  EXPECT_EQ(After("rocksbench report --format t"), "text tsv");
  EXPECT_EQ(After("rocksbench parse --format=j"), "json jsonl");
  EXPECT_EQ(After("rocksbench run --fail-on "), "slower");
  EXPECT_EQ(After("rocksbench run --trials "), "");
}

TEST_F(Completion, StudiesStepsAndFiles) {
  WriteFile(dir_ / "quiet.toml", "");
  fs::create_directory(dir_ / "quiz");
  EXPECT_EQ(After("rocksbench studies qui"), "quick");
  EXPECT_EQ(After("rocksbench run --out x quie"), "quiet.toml");
  EXPECT_EQ(After("rocksbench run --out qui"), "quiz");
  EXPECT_EQ(After("rocksbench run --steps fillseq,overwrit"), "fillseq,overwrite");
}

TEST_F(Completion, FlagsAndTheirChoices) {
  for (const std::string& option : Args{"--set ", "--vary ", "--across="}) {
    EXPECT_EQ(After("rocksbench run " + option + "bloom_bi"), "bloom_bits=");
  }
  EXPECT_EQ(After("rocksbench run --set use_existing_d"), "");
  EXPECT_EQ(After("rocksbench run --vary mmap_read="), "0 1");
  EXPECT_EQ(After("rocksbench run --vary compression_type=none,zs"), "none,zstd");
  EXPECT_EQ(After("rocksbench run --set compression_per_level=none:zs"), "zstd");
  EXPECT_EQ(After("rocksbench-driver --use_existing_d"), "--use_existing_db=");
  EXPECT_EQ(After("rocksbench-driver --num=1 --benchmarks=flush,overwrit"), "flush,overwrite");
}

TEST_F(Completion, Releases) {
  WriteFile(releases_ / "mine/release.json", R"({"schema": 1, "type": "release", "driver": "x"})");
  EXPECT_EQ(After("rocksbench releases remove "), "mine");
  EXPECT_EQ(After("rocksbench releases default "), ROCKSDB_VERSION " mine");
  EXPECT_EQ(After("rocksbench run --release "), ROCKSDB_VERSION " mine all");
}

}  // namespace
}  // namespace rocksbench::test
