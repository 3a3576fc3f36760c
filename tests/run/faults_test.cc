#include <csignal>
#include <random>
#include <thread>

#include "os/cpus.h"
#include "os/proc.h"
#include "run_fixture.h"

namespace rocksbench::test {
namespace {

class Faults : public RunTest {
 protected:
  // Returns once the run has its CPUs and has begun to work.
  std::unique_ptr<Process> Start(const std::string& words) const {
    auto run = std::make_unique<Process>(Command{RunCommand(words)});
    WaitFor(*run, " left] ");
    return run;
  }

  static void WaitFor(Process& run, const std::string& message) {
    std::string line;
    while (run.Errors().find(message) == std::string::npos &&
           run.ReadLine(line, 0.005) != Process::Read::kEnd)
      continue;
  }

  void ExpectResumeCompletes(const std::string& words, int trials) const {
    EXPECT_FALSE(HasStrayProcess());
    const Json report = Measure(words + " --resume");
    for (const Json& cell : report["cells"]) EXPECT_EQ(cell["trials"], trials) << cell;
    EXPECT_FALSE(fs::exists(Out() + "/rocksbench-db"));
  }

  // The run meets a small disk that an arm's wrapper fills, and is resumed once there is room.
  Ran RunOnAFillingDisk(const std::string& folders) const {
    WriteFile(dir_ / "s.toml", R"(steps = ["fillseq"]
      trials = 4
      set = {num = 20000}
      arm = [{name = "a", wrapper = ["sh", "-c", 'echo >>starts; [ $(wc -l <starts) = 2 ] && cat /dev/zero >small/filler; exec "$@"', "-"]}])");
    fs::create_directory(dir_ / "small");
    const std::string script = fmt::format(
        R"(cd '{0}' && mount -t tmpfs -o size=32m none small || exit 77
           "$@" {1} >&2; echo $?; rm small/filler; "$@" {1} --resume --format json)",
        dir_.path().string(), folders);
    return Execute(Args{"unshare", "--map-root-user", "--mount", "sh", "-c", script, "-"} +
                   Rocksbench({"run", "s.toml"}));
  }

  void ExpectFullDiskIsSurvived(const std::string& folders) const {
    const Ran mounted = Execute({"env", "unshare", "--map-root-user", "--mount", "mount", "-t",
                                 "tmpfs", "none", dir_.path()});
    if (mounted.status != 0) GTEST_SKIP() << "cannot mount a small disk: " << mounted.err;
    const Ran ran = RunOnAFillingDisk(folders);
    EXPECT_THAT(ran.out, testing::StartsWith("1\n"));
    EXPECT_THAT(ran.err, HasSubstr("No space left"));
    EXPECT_THAT(ran.err, HasSubstr("--resume"));
    EXPECT_EQ(Json::parse(ran.out.substr(2))["cells"][0]["trials"], 4);
    EXPECT_FALSE(HasStrayProcess());
  }

  const std::string short_run_ = kTiny + " --steps fillseq,readrandom,overwrite --trials 2";
};

// ROCKSBENCH_TEST_KILLS sets how many.
TEST_F(Faults, AKillAtAnyMomentLosesNoFinishedTrial) {
  const char* wanted = std::getenv("ROCKSBENCH_TEST_KILLS");
  std::mt19937 random(1);
  for (int round = 0; round < (wanted != nullptr ? std::stoi(wanted) : 4); ++round) {
    SCOPED_TRACE(round);
    fs::remove_all(Out());
    const auto run = Start(short_run_);
    std::this_thread::sleep_for(std::chrono::milliseconds(random() % 500));
    const std::string children =
        ProcText(fmt::format("/proc/{0}/task/{0}/children", run->pid()), "").value_or("");
    kill(round % 2 == 1 && !children.empty() ? std::stoi(children) : run->pid(), SIGKILL);
    for (std::string line; run->ReadLine(line) == Process::Read::kLine;) continue;
    run->Wait();
    const std::string stored =
        fs::exists(Out() + "/results.jsonl") ? ReadFile(Out() + "/results.jsonl") : "";
    ExpectResumeCompletes(short_run_, 2);
    EXPECT_THAT(ReadFile(Out() + "/results.jsonl"),
                testing::StartsWith(stored.substr(0, stored.rfind('\n') + 1)));
  }
}

TEST_F(Faults, CtrlCCleansUpAndSaysHowToGoOn) {
  const auto run = Start(short_run_);
  kill(run->pid(), SIGINT);
  EXPECT_EQ(run->Wait(), 130);
  EXPECT_THAT(run->Errors(), HasSubstr("--resume"));
  EXPECT_FALSE(fs::exists(Out() + "/rocksbench-db"));
  ExpectResumeCompletes(short_run_, 2);
}

TEST_F(Faults, CtrlZStopsTheDriversAndVoidsTheTrialThatWasUnderWay) {
  const auto run = Start(
      "--regime settled --steps readrandom --set num=2000 --set duration=2 --set "
      "cache_type=lru_cache --trials 1");
  std::string line;
  while (!fs::exists(Out() + "/timeline.jsonl") || fs::is_empty(Out() + "/timeline.jsonl"))
    ASSERT_NE(run->ReadLine(line, 0.005), Process::Read::kEnd) << run->Errors();
  kill(run->pid(), SIGTSTP);
  const auto stops = [](const std::string& pid) {
    for (int tries = 0; tries < 1000; ++tries, usleep(5000)) {
      if (ProcText("/proc/" + pid + "/status", "State").value_or("").starts_with('T')) return true;
    }
    return false;
  };
  ASSERT_TRUE(stops(std::to_string(run->pid())));
  EXPECT_TRUE(
      stops(Split(*ProcText(fmt::format("/proc/{0}/task/{0}/children", run->pid()), ""), ' ')[0]));

  const Ran second = Execute(
      Rocksbench(Args{"run", "--out", "other", "--hang-timeout", "0.3"} + Split(short_run_, ' ')));
  EXPECT_EQ(second.status, 1);
  EXPECT_THAT(second.err, HasSubstr(fmt::format("is stopped (process {}: ", run->pid())));

  kill(run->pid(), SIGCONT);
  while (run->ReadLine(line) == Process::Read::kLine) continue;
  EXPECT_EQ(run->Wait(), 0);
  EXPECT_THAT(run->Errors(), HasSubstr("starts again"));
  EXPECT_NE(Stored().measurements.at(0).attempt,
            ParseJsonLines(ReadFile(Out() + "/timeline.jsonl"))[0].value("attempt", ""));
}

TEST_F(Faults, AClosedPipeOrAFullOutputStillLeavesTheReportAndNoDatabase) {
  for (const std::string output : {"2>&1 | head -1", ">/dev/full"}) {
    fs::remove_all(Out());
    const Ran ran = Execute(Args{"sh", "-c", "\"$@\" " + output, "-"} + RunCommand(short_run_));
    EXPECT_TRUE(fs::exists(Out() + "/report.html")) << output;
    EXPECT_FALSE(fs::exists(Out() + "/rocksbench-db")) << output;
    if (output.starts_with('>')) {
      EXPECT_THAT(ran.err, HasSubstr("standard output: No space left"));
    }
  }
}

TEST_F(Faults, TooFewFileDescriptorsEndTheRunWithTheCause) {
  for (const char* limit : {"8", "12", "16"}) {
    fs::remove_all(Out());
    const Ran ran =
        Execute(Args{"sh", "-c", R"(ulimit -n "$0" && exec "$@")", limit} + RunCommand(short_run_));
    EXPECT_EQ(ran.status, 1) << limit;
    EXPECT_THAT(ran.err, HasSubstr("Too many open files")) << limit;
    EXPECT_FALSE(HasStrayProcess());
  }
}

TEST_F(Faults, ADriverThatWarmsUpOrReportsSeldomIsNotTakenForHung) {
  Measure(
      "--regime settled --steps readrandom --set num=2000 --set cache_type=lru_cache --set "
      "warmup=2.5 --set duration=2.5 --set report_interval_seconds=60 --hang-timeout 1s --trials "
      "1");
  EXPECT_GT(Stored().measurements.at(0).result->seconds, 2);
}

TEST_F(Faults, AFullDiskForTheDatabase) { ExpectFullDiskIsSurvived("--out out --db-dir small"); }
TEST_F(Faults, AFullDiskForTheResults) { ExpectFullDiskIsSurvived("--out small/out --db-dir ."); }

TEST_F(Faults, ASecondRunWaitsForTheCpusAndMayShareNoFolder) {
  if (!fs::exists("/sys/devices/system/cpu")) GTEST_SKIP() << "no /sys";
  auto held = ReserveCpus([](int /*cpu*/, const std::string& /*holder*/) {}, 600);
  ASSERT_FALSE(held.empty());
  Process first({RunCommand(short_run_ + " --db-dir shared")});
  WaitFor(first, "Waiting for another run");
  EXPECT_THAT(Try(short_run_ + " --resume").err, HasSubstr("another run is writing to"));
  const Ran second = Execute(Rocksbench({"run", "--out", "other", "--db-dir", "shared"}));
  EXPECT_EQ(second.status, 2);
  EXPECT_THAT(second.err, HasSubstr("another run is using"));
  EXPECT_FALSE(fs::exists(dir_ / "other"));
  EXPECT_THAT(Stored().measurements, testing::IsEmpty());
  held.clear();
  EXPECT_EQ(first.Wait(), 0);
}

TEST_F(Faults, OddPathsWorkAndOnlyItsOwnFilesAreDeleted) {
  const std::string odd = dir_ / R"(a "b" 'c' $(touch x);=,é)";
  fs::create_directory(odd);
  fs::create_directory_symlink(odd, dir_ / "link");
  WriteFile(odd + "/000001.sst", "mine");
  const Ran ran = Execute(
      Rocksbench(Args{"run", "--out", odd + "/out", "--db-dir", "link", "--set", "wal_dir=" + odd} +
                 Split(short_run_, ' ')));
  ASSERT_EQ(ran.status, 0) << ran.err;
  EXPECT_THAT(std::vector<fs::path>(fs::directory_iterator(odd), {}),
              testing::UnorderedElementsAre(odd + "/out", odd + "/000001.sst"));

  fs::create_directories(odd + "/rocksbench-db/scratch");
  EXPECT_THAT(Try("--db-dir link").err, HasSubstr("did not make"));
  EXPECT_THAT(Execute(Rocksbench({"run", "--out", odd})).err, HasSubstr("holds other files"));
  EXPECT_TRUE(fs::exists(odd + "/rocksbench-db/scratch"));
}

}  // namespace
}  // namespace rocksbench::test
