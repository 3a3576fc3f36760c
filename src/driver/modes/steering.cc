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
#include "driver/db/status.h"
#include "driver/flags/command_line.h"
#include "driver/loop/private_code.h"
#include "driver/modes/assessment.h"
#include "driver/modes/benchmark_list.h"
#include "driver/modes/purposes.h"
#include "driver/modes/session.h"
#include "driver/steady/methods.h"

namespace rocksbench::driver {
namespace {

void Say(const auto& message) {
  fmt::print("{}\n", Dump(message));
  std::fflush(stdout);
}

void SayState(std::string_view state) { Say(Json{{"type", state}}); }

// The argument of the next command, which must be `verb`.
std::string Expect(std::string_view verb) {
  std::string line;
  // The front end has gone, and nobody wants the result.
  if (!std::getline(std::cin, line)) _exit(1);
  const std::vector<std::string> words = Split(line, ' ');
  if (words.empty() || words[0] != verb) throw InputError("expected '{}' but got '{}'", verb, line);
  return words.size() > 1 ? words[1] : "";
}

class SteeredTurns : public Turns {
 public:
  SteeredTurns() { Await(); }
  Nanos end() const override { return end_; }
  void Yield(TurnEnd why) override {
    Clock::Pause();
    SayState(WordOf(why));
    if (why != TurnEnd::kDone) Await();
  }

 private:
  void Await() {
    const double seconds = std::stod(Expect("run"));
    Clock::Resume();
    end_ = seconds > 0 ? Clock::Now() + ToNanos(seconds) : kNever;
  }

  Nanos end_ = kNever;
};

Settings SettingsOf(const Order& order, const std::vector<std::string>& arguments) {
  const std::filesystem::path folder = order.folder;
  TextMap flags = GivenFlags(arguments);
  if (order.own_data) flags = WithOwnData(flags, folder / kOwnOptionsFile, folder / kKeySampleFile);
  flags[flag::kDb] = folder;
  flags[flag::kUseExistingDb] = std::filesystem::is_empty(folder) ? "0" : "1";
  flags.try_emplace(flag::kReportIntervalSeconds, fmt::format("{:.2f}", order.point_seconds));
  // A seed of the user's moves every trial's keys; it does not make the trials alike.
  flags[flag::kSeed] =
      std::to_string(StableHash(fmt::format("{} {}", order.seed, flags[flag::kSeed])) >> 2 | 1);
  Settings settings(flags);
  if (!order.profile_stretch) return settings;
  // Settling comes after perf has stopped, but would count in the CPU time that scales samples.
  return settings.With(flag::kSettleAfter, false)
      .With(flag::kDuration, settings.Unwatched()[flag::kDuration] * *order.profile_stretch);
}

// The next process starts with empty memtables, and so meets no small file that recovery flushed.
// What a benchmark has overwritten in one family can be dropped; any other data is flushed.
void LeaveAsItStands(const Store& store, const Benchmark& benchmark) {
  if (store.families().size() > 1 || benchmark.check != nullptr || !benchmark.info.measured) {
    rocksdb::FlushOptions options;
    options.allow_write_stall = true;
    Check(store.db().Flush(options, store.families()), "flush");
  }
  for (const auto& file : std::filesystem::directory_iterator(store.db().GetName())) {
    std::error_code gone;
    if (file.path().extension() == ".log") std::filesystem::remove(file.path(), gone);
  }
}

// One process's benchmarks, on the commands of the front end.
class SteeredRun {
 public:
  SteeredRun(const Order& order, const Settings& settings)
      : order_(order), settings_(settings), session_(settings, PausingEnv()) {}

  // The process ends after the last.
  void Serve(const ListedBenchmark& listed, bool last) {
    const Benchmark& benchmark = *listed.benchmark;
    Expect("open");
    // Or debt would be paid while the caches are warmed, or the keys are sampled.
    std::optional<CompactionHold> hold;
    const bool in_cycles = order_.method == Method::kSteady && Writes(benchmark, settings_);
    if (in_cycles || benchmark.info.name == "samplekeys") hold.emplace();
    Store& store = session_.OpenFor(benchmark);
    SayState("opened");

    Expect("warm");
    std::optional<Execution> execution;
    Prepare(execution, store, benchmark);
    Say(DescribeContext(store, execution->settings()));

    SteeredTurns turns;
    if (in_cycles) hold.reset();
    for (int run = 0; run < listed.warmups; ++run) RunAndPrepareNext(execution, turns);
    Totals earlier_repeats;
    for (int run = 1; run < listed.repeats; ++run)
      earlier_repeats.Add(RunAndPrepareNext(execution, turns));
    const std::optional<SteadyOutcome> steady = Run(*execution, turns);
    turns.Yield(TurnEnd::kDone);

    const auto ending = ParseWord<Ending>("ending", Expect("finish"));
    Clock::Resume();
    Result result = execution->Finish(steady ? steady->estimate : std::nullopt);
    if (steady) result.steady = steady->evidence;
    if (listed.repeats > 1) Restate(result, earlier_repeats.Add(execution->Measured()));
    std::ranges::copy(CorrectedOptions(store, settings_), std::back_inserter(result.warnings));
    // Only the last can know, since any benchmark may use a flag.
    if (last)
      result.details[std::string(kIgnoredFlags)] =
          fmt::format("{}", fmt::join(IgnoredFlags(settings_), ","));

    if (ending == Ending::kAsItStands) {
      LeaveAsItStands(store, benchmark);
    } else if (ending != Ending::kDiscarded) {
      hold.reset();
      ending == Ending::kSettled ? Settle(store, settings_) : CatchUp(store, settings_);
    }
    Say(result);
    // Closing would wait for compactions, and free the cache block by block.
    if (last && (ending == Ending::kDiscarded || ending == Ending::kAsItStands)) _exit(0);
  }

  bool Skips(const ListedBenchmark& listed) const { return session_.Skips(*listed.benchmark); }

 private:
  void Prepare(std::optional<Execution>& execution, Store& store, const Benchmark& benchmark) {
    execution.emplace(
        store, benchmark, settings_, position_++, [](const TimelinePoint& point) { Say(point); },
        order_.method == Method::kOnce ? Length::kAsFlagsSay : Length::kUntilStopped);
  }

  Totals RunAndPrepareNext(std::optional<Execution>& execution, Turns& turns) {
    execution->Run(&turns);
    execution->Finish();
    Totals totals = execution->Measured();
    Prepare(execution, execution->store(), execution->benchmark());
    turns.Yield(TurnEnd::kWaiting);
    return totals;
  }

  std::optional<SteadyOutcome> Run(Execution& execution, Turns& turns) const {
    if (order_.method == Method::kAge) return Age(execution, order_, turns);
    if (order_.method == Method::kSteady) {
      return (Writes(execution.benchmark(), settings_) ? MeasureCycles : MeasureAcrossCycle)(
          execution, order_, turns);
    }
    execution.Run(&turns);
    return {};
  }

  const Order& order_;
  const Settings& settings_;
  Session session_;
  int position_ = 0;
};

}  // namespace

void ServeFrontEnd(const Order& order, const std::vector<std::string>& arguments) {
  const Settings settings = SettingsOf(order, arguments);
  if (settings[flag::kPrivateCode]) MakeCodePrivate();
  Clock::Calibrate();
  Say(Hello{kProtocolVersion, getpid()});
  on_progress = [] { SayState(kHeartbeat); };
  SteeredRun run(order, settings);
  std::vector<ListedBenchmark> list = ParseBenchmarkList(order.benchmark);
  std::erase_if(list, [&](const ListedBenchmark& listed) { return run.Skips(listed); });
  for (const ListedBenchmark& listed : list) run.Serve(listed, &listed == &list.back());
}

void ServeChecks() {
  for (std::string line; std::getline(std::cin, line);)
    Say(Assess(Json::parse(line).get<Invocation>()));
}

}  // namespace rocksbench::driver
