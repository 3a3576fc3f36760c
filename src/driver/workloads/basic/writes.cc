#include "driver/workloads/basic/writer.h"

namespace rocksbench::driver {
namespace {

int64_t DeleteQuota(const Settings& settings) { return CountOrNum(settings, flag::kDeletes); }

struct DeletionOrder : AscendingOrder {
  explicit DeletionOrder(Worker& worker) : AscendingOrder(worker, DeleteQuota(worker.settings)) {}
};

void DriveUniqueFill(Worker& worker) {
  if (worker.settings[flag::kOverwriteProbability] == 0) return DriveWriter<ShuffledOrder>(worker);
  Drive<FeaturedWriter<Change::kPut, RepeatingOrder>>(worker);
}

void RequireEnoughKeys(const Settings& settings) {
  if (WriteQuota(settings) > settings[flag::kNum]) {
    throw InputError("filluniquerandom writes each key once, so writes may not exceed num");
  }
}

void RequireLog(const Settings& settings) {
  if (settings[flag::kDisableWal])
    throw InputError(
        "fillsync syncs the write-ahead log, which disable_wal=1 turns off; drop that");
}

// db_bench narrows the keys, but not the count of writes.
Settings OnAThousandthOfTheKeys(const Settings& settings) {
  return settings.With(flag::kWrites, WriteQuota(settings))
      .With(flag::kNum, std::max<int64_t>(1, settings[flag::kNum] / 1000));
}

double FillSeconds(const Settings& settings) { return WriteQuota(settings) * 1.5e-6; }

}  // namespace

std::vector<Benchmark> WriteBenchmarks() {
  using enum Change;
  const auto writer = [](Spread spread, void (*run)(Worker&),
                         int64_t (*quota)(const Settings&) = nullptr) {
    return Role{.name = "writer", .run = run, .quota = quota, .spread = spread};
  };
  const Role ascending = writer(Spread::kInTurn, DriveWriter<AscendingOrder>);
  const Role random = writer(Spread::kRandomEach, DriveWriter<RandomOrder>, WriteQuota);
  const auto sparse_fill = [](const char* name, const char* help) {
    return BenchmarkInfo{.name = name, .help = help, .timed = true, .starts_empty = true};
  };
  const auto change = [](const char* name, const char* help, bool timed = true) {
    return BenchmarkInfo{
        .name = name, .help = help, .timed = timed, .leaves_state = true, .needs = "fillseq"};
  };
  return {
      {.info = FillInfo("fillseq", "Writes every key in order. Threads split the range."),
       .foreground = ascending,
       .ascending = true,
       .seconds = FillSeconds},
      {.info = FillInfo("fillbatch", "fillseq, in batches of 1,000."),
       .foreground = ascending,
       .ascending = true,
       .adjust = [](const Settings& settings) { return settings.With(flag::kBatchSize, 1000); },
       .seconds = FillSeconds},
      {.info = FillInfo("fillrandom",
                        "Writes random keys with repeats, which leaves about 37% of them absent.",
                        true),
       .foreground = random},
      {.info = FillInfo("filluniquerandom",
                        "Writes every key once, in a shuffled order. Threads split the keys."),
       .foreground = writer(Spread::kInTurn, DriveUniqueFill),
       .validate = RequireEnoughKeys,
       .seconds = FillSeconds},
      {.info = sparse_fill("fillsync",
                           "fillrandom on the first thousandth of the keys, syncing each write."),
       .foreground = random,
       .adjust =
           [](const Settings& settings) {
             return OnAThousandthOfTheKeys(settings).With(flag::kSync, true);
           },
       .validate = RequireLog},
      {.info = sparse_fill(
           "fill100K",
           "fillrandom on the first thousandth of the keys, with values of 100,000 bytes."),
       .foreground = random,
       .adjust =
           [](const Settings& settings) {
             return OnAThousandthOfTheKeys(settings).With(flag::kValueSize, 100'000);
           }},
      {.info = change("overwrite", "Writes random keys into a loaded database."),
       .foreground = random},
      {.info = change("mergerandom",
                      "Merges into random keys, one in each write. Needs merge_operator."),
       .foreground = writer(Spread::kRandom, Drive<Writer<kMerge>>, LargerOfReadsAndWrites),
       .adjust =
           [](const Settings& settings) {
             return DrawingMergeKeys(settings).With(flag::kBatchSize, 1);
           },
       .validate = RequireMergeOperator},
      {.info = change("deleteseq", "Deletes keys in order. Threads split the range.", false),
       .foreground = writer(Spread::kInTurn, Drive<Writer<kDelete, DeletionOrder>>)},
      {.info = change("deleterandom", "Deletes random keys."),
       .foreground = writer(Spread::kRandom, Drive<Writer<kDelete>>, DeleteQuota),
       .uses_up_data = true,
       // Only writes of values draw from the keys that range tombstones add.
       .adjust =
           [](const Settings& settings) { return settings.With(flag::kMaxNumRangeTombstones, 0); }},
  };
}

}  // namespace rocksbench::driver
