#include "sandbox.h"

namespace rocksbench::test {
namespace {

// The script in a checkout of its own, where nothing is really built.
class Quickstart : public Sandbox {
 protected:
  Quickstart() {
    Script("scripts/packages.sh", "");
    Script("tools/cmake", "");
    Script("build/bin/rocksbench", R"(
      [[ $* == releases ]] && exec echo "${LISTING:-}"
      echo "$*" >>calls
      [[ $1 == run ]] || exit "${STATUS:-0}")");
    fs::copy_file(SourceDir() / "scripts/quickstart.sh", dir_ / "scripts/quickstart.sh");
  }

  std::string Calls(const Args& variables) const {
    WriteFile(dir_ / "calls", "");
    Here(Args{"ROCKSDB_ROOT="} + variables + Args{"scripts/quickstart.sh", "--dry-run"});
    return ReadFile(dir_ / "calls");
  }
};

TEST_F(Quickstart, AddsAReleaseBuildOnce) {
  EXPECT_EQ(Calls({}), "releases add 8.5.3\nrun --dry-run\n");
  EXPECT_EQ(Calls({"LISTING=8.5.3 8.5.3 default"}), "run --dry-run\n");
  EXPECT_EQ(Calls({"LISTING=8.5.3 8.5.3 outdated"}), "releases refresh 8.5.3\nrun --dry-run\n");
  EXPECT_EQ(Calls({"ROCKSDB_ROOT=mine"}), "run --dry-run\n");
}

TEST_F(Quickstart, GoesOnAfterAFailedDownloadButNotAnInterrupt) {
  EXPECT_EQ(Calls({"STATUS=1"}), "releases add 8.5.3\nrun --dry-run\n");
  EXPECT_EQ(Calls({"STATUS=130"}), "releases add 8.5.3\n");
}

TEST_F(Quickstart, WorksWithoutMicromamba) {
  fs::remove(dir_ / "tools/micromamba");
  Here({"bash", "-c", "ln -s $(command -v bash dirname nproc awk) tools"});
  EXPECT_EQ(Calls({"PATH=" + dir_ / "tools"}), "run --dry-run\n");
}

}  // namespace
}  // namespace rocksbench::test
