#include "driver/workloads/basic/writer.h"

namespace rocksbench::driver {
namespace {

int64_t BackgroundQuota(const Settings& settings) {
  return settings[flag::kFinishAfterWrites] ? CountOrNum(settings, flag::kWrites) : INT64_MAX;
}

template <class T>
void WriteInBackground(Worker& worker) {
  if (!worker.settings[flag::kFinishAfterWrites]) return Drive<T>(worker);
  T writer(worker);
  worker.Loop(writer);
  // The readers have ended, so these are not timed.
  for (int64_t left = BackgroundQuota(worker.settings) - worker.total.ops; left > 0; --left)
    writer.Step();
}

template <Change kChange>
void DriveBackgroundWriter(Worker& worker) {
  using Featured = FeaturedWriter<kChange, RandomOrder>;
  Featured::Asked(worker) ? WriteInBackground<Featured>(worker)
                          : WriteInBackground<Writer<kChange>>(worker);
}

}  // namespace

Benchmark WithWriter(Benchmark reading, const char* name, Change change) {
  const bool merges = change == Change::kMerge;
  reading.info.help = fmt::format("{} while one more thread {} random keys.", reading.info.name,
                                  merges ? "merges into" : "writes");
  reading.info.name = name;
  reading.background = {
      {"writer",
       merges ? DriveBackgroundWriter<Change::kMerge> : DriveBackgroundWriter<Change::kPut>,
       BackgroundQuota, 1}};
  reading.background[0].spread = Spread::kRandom;
  if (merges) reading.info.aged_by = "mergerandom";
  if (merges) reading.validate = RequireMergeOperator;
  return reading;
}

BenchmarkInfo FillInfo(const char* name, const char* help, bool timed) {
  return {.name = name,
          .help = help,
          .timed = timed,
          .starts_empty = true,
          .leaves_state = true,
          .provides = "fillseq"};
}

Benchmark Mixing(const char* name, const char* help, void (*run)(Worker&)) {
  return {.info = {.name = name,
                   .help = help,
                   .timed = true,
                   .reads = true,
                   .leaves_state = true,
                   .needs = "fillseq"},
          .foreground = {.name = "client",
                         .run = run,
                         .quota = LargerOfReadsAndWrites,
                         .spread = Spread::kRandom},
          .finds = Finds::kLoadedKeys};
}

void RequireMergeOperator(const Settings& settings) {
  if (PlannedConfiguration(settings).families[0].options.merge_operator) return;
  throw InputError("merging needs a merge operator; give one, such as merge_operator=put");
}

int64_t LargerOfReadsAndWrites(const Settings& settings) {
  const int64_t larger = std::max(settings[flag::kReads], settings[flag::kWrites]);
  return larger < 0 ? settings[flag::kNum] : larger;
}

Settings DrawingFrom(const Settings& settings, int64_t keys) {
  const int64_t count = LargerOfReadsAndWrites(settings);
  return settings.With(flag::kReads, count).With(flag::kNum, keys);
}

Settings DrawingMergeKeys(const Settings& settings) {
  const int64_t keys = settings[flag::kMergeKeys];
  return keys > 0 ? DrawingFrom(settings, keys) : settings;
}

}  // namespace rocksbench::driver
