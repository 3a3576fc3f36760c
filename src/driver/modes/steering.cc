#include "driver/modes/steering.h"

#include <fmt/format.h>
#include <unistd.h>

#include <iostream>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "driver/db/maintenance.h"
#include "driver/db/option_names.h"
#include "driver/db/pausing_env.h"
#include "driver/loop/execution.h"
#include "driver/modes/assessment.h"
#include "driver/modes/session.h"

namespace rocksbench::driver {
namespace {

void Say(const Json& message) {
  fmt::print("{}\n", Dump(message));
  std::fflush(stdout);
}

void SayState(const char* state) { Say({{"type", state}}); }

// The argument of the next command, which must be `verb`.
std::string Expect(std::string_view verb) {
  std::string line;
  // The front end has gone, and nobody wants the result.
  if (!std::getline(std::cin, line)) _exit(1);
  const std::vector<std::string> words = Split(line, ' ');
  if (words.empty() || words[0] != verb) throw InputError("expected '{}' but got '{}'", verb, line);
  return words.size() > 1 ? words[1] : "";
}

}  // namespace

void ServeFrontEnd(const Settings& settings) {
  Say(Hello{kProtocolVersion, getpid()});
  const Benchmark& benchmark = FindBenchmark(settings[flag::kBenchmarks]);
  Expect("open");
  Session session(settings, PausingEnv());
  Store& store = session.OpenFor(benchmark);
  SayState("opened");

  Expect("warm");
  Execution execution(store, benchmark, settings, 0,
                      [](const TimelinePoint& interval) { Say(interval); });
  Say(DescribeContext(store, execution.settings()));

  for (bool done = false; !done;) {
    const double seconds = std::stod(Expect("run"));
    Clock::Resume();
    done = execution.RunFor(seconds > 0 ? ToNanos(seconds) : kNever);
    Clock::Pause();
    SayState(done ? "done" : "paused");
  }

  const bool keep = Expect("finish") == "keep";
  Clock::Resume();
  Result result = execution.Finish();
  std::ranges::copy(CorrectedOptions(store, settings), std::back_inserter(result.warnings));
  result.details[std::string(kIgnoredFlags)] =
      fmt::format("{}", fmt::join(IgnoredFlags(settings), ","));
  if (keep) Settle(store, settings);
  Say(result);
  // Closing would wait for compactions and free the cache block by block, for a clone that goes.
  if (!keep) _exit(0);
}

void ServeChecks() {
  for (std::string line; std::getline(std::cin, line);) Say(Assess(Json::parse(line)));
}

}  // namespace rocksbench::driver
