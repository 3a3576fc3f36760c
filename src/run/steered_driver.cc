#include "run/steered_driver.h"

#include <algorithm>
#include <csignal>
#include <cstring>

#include "base/error.h"
#include "base/stopwatch.h"
#include "base/units.h"
#include "databases/workspace.h"
#include "os/proc.h"
#include "releases/driver_catalog.h"

namespace rocksbench {
namespace {

// Changes while a process loads, warms or compacts, but not while it sleeps or spins.
std::string IoActivity(pid_t pid) {
  const std::string folder = fmt::format("/proc/{}/", pid);
  return fmt::format("{} {} {} {}", ProcText(folder + "io", "rchar").value_or(""),
                     ProcText(folder + "io", "read_bytes").value_or(""),
                     ProcText(folder + "io", "write_bytes").value_or(""),
                     ProcText(folder + "status", "VmRSS").value_or(""));
}

}  // namespace

SteeredDriver::SteeredDriver(const Command& command, const std::string& release,
                             std::filesystem::path database, double patience_seconds,
                             PointSink sink)
    : process_(command),
      program_(command.argv[0]),
      database_(std::move(database)),
      patience_seconds_(patience_seconds),
      sink_(std::move(sink)),
      pid_(process_.pid()) {
  const Hello hello = Ask("", {std::string(Hello::kType)});
  RequireProtocol(hello.protocol, release);
  pid_ = hello.pid;
}

void SteeredDriver::OpenAndWarm() { process_.Write("open\nwarm\n"); }

Context SteeredDriver::AwaitWarm() {
  Ask("", {"opened"});
  return Ask("", {std::string(Context::kType)});
}

TurnEnd SteeredDriver::Run(double seconds) {
  return Ask(fmt::format("run {}\n", seconds), Words<TurnEnd>())["type"];
}

Result SteeredDriver::Finish(Ending ending) {
  return Ask(fmt::format("finish {}\n", ending), {std::string(Result::kType)});
}

int SteeredDriver::ExitStatus() {
  constexpr double kLookEvery = 0.01;
  std::string rest;
  for (const Stopwatch waited; waited.Seconds() < patience_seconds_;) {
    // A wrapper that prints more than a pipe holds could not end.
    const bool has_more = process_.ReadLine(rest, 0) == Process::Read::kLine;
    if (const auto status = process_.WaitFor(has_more ? 0 : kLookEvery)) return *status;
  }
  throw RunError(
      "'{}' was still running {} after the driver had ended its work, and was killed. A wrapper "
      "must exit when the driver does; if it is only slow, raise --hang-timeout",
      program_, FormatSeconds(patience_seconds_));
}

void SteeredDriver::AwaitExit() {
  if (ExitStatus() != 0) ExplainEnd();
}

void SteeredDriver::Freeze() { process_.Signal(SIGSTOP); }
void SteeredDriver::Thaw() { process_.Signal(SIGCONT); }

Json SteeredDriver::Ask(const std::string& command, const std::vector<std::string>& replies) {
  process_.Write(command);
  idle_seconds_ = 0;
  while (true) {
    // A wrapper may print lines of its own.
    Json message = Json::parse(ReadLiveLine(), nullptr, false);
    if (!message.is_object()) continue;
    const std::string type = message.value("type", "");
    if (std::ranges::contains(replies, type)) return message;
    if (type == kHeartbeat) {
      idle_seconds_ = 0;
    } else if (type == TimelinePoint::kType) {
      sink_(message);
    } else {
      throw RunError("the driver said '{}' out of turn", type);
    }
  }
}

std::string SteeredDriver::ReadLiveLine() {
  const double look_every = std::min(1.0, patience_seconds_ / 4);
  for (std::string line;;) {
    if (idle_seconds_ >= look_every) {
      if (std::string activity = IoActivity(pid_); activity != activity_) {
        activity_ = std::move(activity);
        idle_seconds_ = 0;
      }
    }
    if (idle_seconds_ > patience_seconds_) {
      throw RunError(
          "the driver hung: it did no operation and no IO for {}, and was killed. If it is only "
          "slow, raise --hang-timeout",
          FormatSeconds(patience_seconds_));
    }
    const Stopwatch waited;
    const Process::Read read = process_.ReadLine(line, look_every);
    // Time for which this process was itself stopped is not the driver's fault.
    idle_seconds_ += std::min(waited.Seconds(), look_every);
    if (read == Process::Read::kLine) return line;
    if (read == Process::Read::kEnd) ExplainEnd();
  }
}

void SteeredDriver::ExplainEnd() {
  const int status = ExitStatus();
  const std::string errors = process_.Errors();
  // Some builds of RocksDB abort on a full disk without saying so.
  if (constexpr int64_t kNextToNothing = 1 << 20; FreeBytes(database_) < kNextToNothing) {
    throw RunError("No space left on the disk of {}. Free some, or name another with --db-dir",
                   database_.parent_path().parent_path().string());
  }
  if (const size_t own = errors.rfind(kDriverPrefix); own != std::string::npos) {
    throw RunError("{}", errors.substr(own + kDriverPrefix.size()));
  }
  const std::string how = status > 128 ? fmt::format("was ended by signal {} ({})", status - 128,
                                                     strsignal(status - 128))
                                       : fmt::format("exited with status {}", status);
  throw RunError("the driver {}{}{}", how, errors.empty() ? "" : ": ", errors);
}

}  // namespace rocksbench
