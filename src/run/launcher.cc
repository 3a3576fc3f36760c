#include "run/launcher.h"

#include "base/error.h"
#include "base/text.h"
#include "databases/source_database.h"
#include "plan/chain.h"
#include "study/sweep.h"

namespace rocksbench {
namespace {

// Enough intervals for a chart, whatever the step's length.
std::string IntervalSeconds(const Work& work) {
  return fmt::format("{:.2g}", std::max(0.1, work.assessment.seconds / 200));
}

}  // namespace

void Launcher::Load(size_t index, uint64_t seed) {
  if (Has(index)) return;
  const State& state = plan_.states[index];
  // Each load draws other keys than the step after it, and than any load of an earlier run.
  seed = StableHash(fmt::format("{} {}", seed, run_salt_));
  if (state.maker.start) Load(*state.maker.start, seed);
  Launched launched = [&] {
    if (!state.imported) return Launch(state.maker, {}, seed);
    ScratchFolder database = workspace_.NewFolder();
    ImportSource(*plan_.source, database.path());
    return Start(std::move(database), state.maker, {}, seed, {});
  }();
  launched.driver->OpenAndWarm();
  launched.driver->AwaitWarm();
  launched.driver->Run(0);
  launched.driver->Finish(true);
  Adopt(index, launched);
}

bool Launcher::Wants(size_t state) const {
  // A kept one may have come from the very keys that a later trial draws.
  return !Has(state) || !used_by_[state].empty() ||
         (plan_.states[state].varies && !made_.contains(state));
}

void Launcher::Adopt(size_t state, const Launched& finished) {
  made_.insert(state);
  workspace_.AddLoad(plan_.states[state].id, finished.database.path());
  // A state has the luck of the one that it was made from.
  const std::optional<size_t> start = plan_.states[state].maker.start;
  used_by_[state] = start ? used_by_[*start] : std::set<const Case*>();
  std::erase_if(used_by_[state], [&](const Case* user) { return !user->renewed.contains(state); });
}

void Launcher::NoteUse(const Case& subject) {
  for (const size_t state : subject.renewed) used_by_[state].insert(&subject);
}

void Launcher::DropUsed(const Case& subject) {
  for (const size_t state : subject.renewed) {
    if (used_by_[state].contains(&subject)) workspace_.DropLoad(plan_.states[state].id);
  }
}

Launched Launcher::Launch(const Work& work, const Arm& arm, uint64_t seed,
                          const TextMap& more_flags) {
  ScratchFolder database = workspace_.NewFolder();
  if (work.start)
    CloneDatabase(workspace_.FindLoad(plan_.states[*work.start].id).value(), database.path());
  return Start(std::move(database), work, arm, seed, more_flags);
}

Launched Launcher::Start(ScratchFolder database, const Work& work, const Arm& arm, uint64_t seed,
                         const TextMap& more_flags) {
  Launched launched{std::move(database)};
  const std::filesystem::path& folder = launched.database.path();
  TextMap flags = Overlay(work.invocation.flags, more_flags);
  flags["benchmarks"] = work.invocation.benchmark;
  flags["db"] = folder;
  flags["use_existing_db"] = std::filesystem::is_empty(folder) ? "0" : "1";
  // A seed of the user's moves every trial's keys; it does not make the trials alike.
  flags["seed"] = std::to_string(StableHash(fmt::format("{} {}", seed, flags["seed"])) >> 2 | 1);
  flags.try_emplace("report_interval_seconds", IntervalSeconds(work));
  if (flags.contains("wal_dir") && !flags["wal_dir"].empty()) {
    flags["wal_dir"] = launched.wal.emplace(workspace_.NewWalFolder(flags["wal_dir"])).path();
  }
  if (flags.contains("key_sample")) {
    flags["key_sample"] = folder / kKeySampleFile;
    if (flags["options_file"] == plan_.source->options_file)
      flags["options_file"] = folder / kSourceOptionsFile;
  }
  Command command{arm.wrapper, arm.env};
  command.argv.insert(command.argv.end(), {catalog_.DriverOf(work.release), "--steer"});
  for (const auto& [name, value] : flags)
    command.argv.push_back(fmt::format("--{}={}", name, value));
  launched.driver =
      std::make_unique<SteeredDriver>(command, work.release, folder, patience_seconds_);
  return launched;
}

}  // namespace rocksbench
