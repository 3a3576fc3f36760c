#pragma once

#include <fmt/core.h>

#include "base/text.h"
#include "os/process.h"
#include "results/folder_reader.h"
#include "support/support.h"

namespace rocksbench::test {

// Runs the real front end, with a home and a result folder of the test's own.
class RunTest : public testing::Test {
 protected:
  Args Rocksbench(const Args& arguments) const {
    return Args{"env",
                "-C",
                dir_.path(),
                "ROCKSBENCH_HOME=" + dir_ / "home",
                "FAKE_LOG=" + dir_ / "log",
                "REAL_DRIVER=" + Program("rocksbench-driver").string(),
                Program("rocksbench")} +
           arguments;
  }
  Args RunCommand(const std::string& words) const {
    return Rocksbench(Args{"run", "--out", Out()} + Split(words, ' '));
  }
  Ran Try(const std::string& words) const { return Execute(RunCommand(words)); }

  // The report, as JSON. Throws unless the run exits 0.
  Json Measure(const std::string& words) const {
    const Ran ran = Try(words + " --format json");
    if (ran.status != 0) throw std::runtime_error(words + " failed: " + ran.err);
    return Json::parse(ran.out);
  }

  std::string Out() const { return dir_ / "out"; }
  RunData Stored() const { return ReadResultFolder(Out()); }
  Json Cells() const {
    return Json::parse(Execute(Rocksbench({"report", Out(), "--format", "json"})).out)["cells"];
  }

  // Whether any process still names this test's folder, after time for killed ones to go.
  bool HasStrayProcess() const {
    const char* script =
        R"(for try in $(seq 100); do grep -qsFf "$0" /proc/[0-9]*/cmdline || exit 0; sleep 0.05; done; exit 1)";
    const TempDir elsewhere;
    WriteFile(elsewhere / "pattern", dir_.path().string() + "\n");
    return Execute({"sh", "-c", script, elsewhere / "pattern"}).status != 0;
  }

  TempDir dir_;
};

inline const std::string kTiny =
    "--regime settled --set num=2000 --set duration=0.02 --set warmup=0.001";

}  // namespace rocksbench::test
