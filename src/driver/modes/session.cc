#include "driver/modes/session.h"

#include <fmt/core.h>

#include "driver/db/build_info.h"
#include "driver/db/option_names.h"
#include "os/machine.h"

namespace rocksbench::driver {

Session::Session(const Settings& settings, rocksdb::Env* env)
    : settings_(settings), env_(env), folder_(settings) {}

bool Session::Skips(const Benchmark& benchmark) const {
  return benchmark.info.starts_empty && folder_.keep();
}

Store& Session::OpenFor(const Benchmark& benchmark) {
  // db_bench wipes at the start whatever follows. Unasked, that is never what a reader wants.
  const bool needs_data = benchmark.info.reads || !benchmark.info.measured ||
                          (benchmark.single_action && benchmark.info.reads_only);
  const bool spared =
      needs_data && !settings_.Given(flag::kUseExistingDb) && folder_.HoldsDatabase();
  if (!folder_.keep() && (benchmark.info.starts_empty || (!store_ && !spared))) {
    store_.reset();
    folder_.Wipe();
  }
  if (store_ && benchmark.info.measured && !store_->Suits(settings_, benchmark.transactional)) {
    store_.reset();
  }
  if (!store_) {
    const std::vector<DatabaseFolder::Place> places = folder_.Places();
    store_ = std::make_unique<Store>(settings_.With(flag::kWalDir, places[0].wal_dir), places[0].db,
                                     env_, benchmark.transactional);
    for (size_t i = 1; i < places.size(); ++i) store_->OpenAnother(places[i].db, places[i].wal_dir);
  }
  const std::string sample = settings_[flag::kKeySample];
  if (!sample.empty() && benchmark.info.measured && store_->sample() == nullptr) {
    store_->LoadSample(sample);
  }
  if (settings_[flag::kUseExistingKeys] && !benchmark.info.needs.empty() && !store_->sample())
    store_->LoadExistingKeys();
  return *store_;
}

Context DescribeContext(const Store& store, const Settings& settings) {
  const Settings quiet = settings.Unwatched();
  Context context{.release = LibraryRelease(),
                  .build = LibraryBuild(),
                  .machine = ThisMachine(),
                  .seed = quiet[flag::kSeed],
                  .options = EffectiveOptions(store)};
  for (const FlagGroup& group : FlagGroups()) {
    for (const Flag& flag : group.flags) {
      if (!group.describes_workload || flag.traits.managed) continue;
      if (flag.name == flag::kSeed.name || flag.name == flag::kWalDir.name) continue;
      context.options[fmt::format("workload.{}", flag.name)] = quiet.Text(flag);
    }
  }
  return context;
}

std::vector<std::string> IgnoredFlags(const Settings& settings) { return settings.Unread(); }

}  // namespace rocksbench::driver
