#include "driver/loop/review.h"

#include <cmath>

#include "driver/data/keys.h"
#include "driver/loop/shared_state.h"

namespace rocksbench::driver {
namespace {

constexpr double kFoundAfterFillrandom = 0.632;

// Whether keys may go without a write for each.
bool DropsWholeRanges(const SharedState& shared, const Settings& settings) {
  return settings[flag::kWritesPerRangeTombstone] > 0 ||
         shared.store.config().families[0].options.compaction_style ==
             rocksdb::kCompactionStyleFIFO;
}

// Whether a key of this number or a higher one exists.
bool HoldsKeysFrom(const SharedState& shared, const Settings& settings, uint64_t number) {
  Keys keys(shared.store, settings, 0);
  const Key key = keys.At(number);
  rocksdb::ReadOptions options = shared.store.config().scan;
  options.fill_cache = false;
  const std::unique_ptr<rocksdb::Iterator> entry(
      shared.store.db().NewIterator(options, key.family));
  entry->Seek(key.bytes);
  // Not every memtable and table format can tell.
  return entry->Valid() || !entry->status().ok();
}

// Why so few of the loaded keys were found; empty when the data explains it. The database's
// sequence number counts every write that it has ever had, in this process or another.
std::string WhyTooFew(const Benchmark& benchmark, const SharedState& shared, const Result& result,
                      double share, double lookups) {
  const Settings settings = shared.settings.Unwatched();
  const auto num = static_cast<double>(settings[flag::kNum]);
  const double written = static_cast<double>(shared.store.db().GetLatestSequenceNumber()) -
                         static_cast<double>(result.lsm->keys_written.value_or(0));
  const bool writes_its_own = !benchmark.info.reads_only;
  if (share >= 0.98 || (written <= 0 && writes_its_own)) return "";
  if (written < 0.9 * num) {
    return fmt::format("only {:.0f} keys had been written, and num is {:.0f}", written, num);
  }
  if (DropsWholeRanges(shared, settings)) return "";
  if (share == 0) return HoldsKeysFrom(shared, settings, 0) ? "its keys are not the load's" : "";
  const bool evenly = !writes_its_own && settings[flag::kKeyDistribution] == "uniform" &&
                      settings[flag::kReadRandomExpRange] == 0;
  const double at_most = share + 2 / std::sqrt(lookups) + 2 / std::sqrt(num);
  if (!evenly || at_most >= 0.9 * kFoundAfterFillrandom) return "";
  // Every write after the load may have deleted a key.
  if (at_most < kFoundAfterFillrandom * (2 - written / num)) {
    return "too few writes followed the load to have deleted the rest";
  }
  const bool in_order = settings[flag::kKeysPerPrefix] == 0;
  if (in_order && share * num > 200 &&
      !HoldsKeysFrom(shared, settings, static_cast<uint64_t>(0.9 * num))) {
    return "the database holds none of the highest keys below num";
  }
  return "";
}

std::optional<Warning> CheckFound(const Benchmark& benchmark, const SharedState& shared,
                                  const Result& result) {
  constexpr const char* kLoadFirst =
      "Load the whole database first, with the same num and key_size.";
  const auto meaningless = [&](const char* id, const std::string& finding) {
    return Warning{id, fmt::format("{} {}, so its speed means nothing.", result.benchmark, finding),
                   kLoadFirst};
  };
  if (result.ops == 0) return meaningless("nothing-found", "had nothing to do");
  if (!result.found || benchmark.finds == Finds::kAnyShare) return std::nullopt;
  const auto counted = result.counters.find("lookups");
  const double lookups = counted != result.counters.end() ? counted->second : *result.ops;
  const double share = static_cast<double>(*result.found) / lookups;
  const auto unexplained = [&](const std::string& why) {
    return meaningless("found-unexplained",
                       fmt::format("found {:.3g}% of its keys ({})", 100 * share, why));
  };
  if (benchmark.finds == Finds::kNothing || shared.settings.Unwatched()[flag::kSeekMissingPrefix]) {
    if (shared.store.db().GetLatestSequenceNumber() == 0 &&
        shared.store.IntProperty("rocksdb.estimate-num-keys") == 0) {
      return meaningless("nothing-found", "ran on an empty database");
    }
    if (benchmark.finds == Finds::kNothing && share > 0.01) return unexplained("none should exist");
    return std::nullopt;
  }
  const bool numbered = benchmark.finds == Finds::kLoadedKeys && shared.store.sample() == nullptr;
  const std::string why = numbered ? WhyTooFew(benchmark, shared, result, share, lookups) : "";
  if (share == 0 && (!numbered || !why.empty()))
    return meaningless("nothing-found", "found no key");
  if (!why.empty()) return unexplained(why);
  return std::nullopt;
}

}  // namespace

void Review(const Benchmark& benchmark, SharedState& shared, Result& result) {
  if (shared.settings[flag::kPerfLevel] == 1) result.reads.reset();
  if (result.writer && !benchmark.background[0].writes) {
    result.counters["background_ops"] = static_cast<double>(result.writer->ops);
    result.writer.reset();
  }
  if (const std::optional<Warning> warning = CheckFound(benchmark, shared, result)) {
    result.valid = false;
    result.warnings.push_back(*warning);
  }
  if (benchmark.review != nullptr) benchmark.review(shared, result);
  // They would be those of the first database alone.
  if (shared.store.Databases().size() > 1) result.lsm.reset();
}

}  // namespace rocksbench::driver
