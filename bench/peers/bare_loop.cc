// The floor for a harness's cost: RocksDB's calls in a loop with ready-made keys, and no timing or
// counting for each operation. Takes the driver's flags.
#include <rocksdb/write_batch.h>

#include "driver/data/keys.h"
#include "driver/data/values.h"
#include "driver/db/status.h"
#include "driver/flags/command_line.h"
#include "driver/loop/clock.h"
#include "driver/workloads/mixes/mix.h"

namespace rocksbench::driver {
namespace {

constexpr size_t kReadyKeys = 4096;

template <class Call>
double NanosPerOp(int64_t ops, int64_t ops_per_call, Call call) {
  const Nanos start = ReadSystemClock(CLOCK_MONOTONIC);
  for (int64_t op = 0; op < ops; op += ops_per_call) call(op % kReadyKeys);
  return static_cast<double>(ReadSystemClock(CLOCK_MONOTONIC) - start) / static_cast<double>(ops);
}

double RunBareLoop(const Settings& settings) {
  const Store store(settings, settings[flag::kDb], rocksdb::Env::Default());
  rocksdb::DB& db = store.db();
  rocksdb::ColumnFamilyHandle* family = store.families()[0];
  const rocksdb::ReadOptions& read = store.config().read;
  const int64_t ops = settings[flag::kNum];
  const int64_t batch_size = settings[flag::kBatchSize];
  Keys source(store, settings, 1, kReadyKeys + batch_size);
  std::vector<rocksdb::Slice> keys(kReadyKeys + batch_size);
  for (size_t slot = 0; slot < keys.size(); ++slot) keys[slot] = source.Random(slot).bytes;
  std::vector<rocksdb::PinnableSlice> values(batch_size);
  std::vector<rocksdb::Status> statuses(batch_size);

  Values pool(settings, 1);
  const rocksdb::Slice value = pool.Next();
  rocksdb::WriteBatch batch;
  const auto get = [&](size_t key) { db.Get(read, family, keys[key], values.data()); };
  const auto seek = [&](size_t key) {
    std::unique_ptr<rocksdb::Iterator>(db.NewIterator(read, family))->Seek(keys[key]);
  };
  const auto put = [&](size_t key) {
    batch.Put(family, keys[key], value);
    db.Write(store.config().write, &batch);
    batch.Clear();
  };

  const std::string benchmark = settings[flag::kBenchmarks];
  if (benchmark == "readrandom") return NanosPerOp(ops, 1, get);
  if (benchmark == "seekrandom") return NanosPerOp(ops, 1, seek);
  if (benchmark == "fillrandom") return NanosPerOp(ops, 1, put);
  if (benchmark == "multireadrandom") {
    return NanosPerOp(ops, batch_size, [&](size_t key) {
      db.MultiGet(read, family, batch_size, &keys[key], values.data(), statuses.data());
    });
  }
  if (benchmark != "mixed") throw InputError("there is no bare loop for {}", benchmark);
  // Every key and every kind is drawn beforehand, so that RocksDB meets the same as in mixed.
  Keys all(store, settings, 2, ops);
  const WeightedChoice choice(Mix(settings).weights);
  Random random(3);
  std::vector<uint8_t> kinds(ops);
  keys.resize(ops);
  for (int64_t op = 0; op < ops; ++op) {
    keys[op] = all.Random(op).bytes;
    kinds[op] = choice.Next(random);
    if (kinds[op] > Mix::kScan) throw InputError("the bare loop mixes only get, put and scan");
  }
  return NanosPerOp(ops, 1, [&, op = size_t{0}](size_t) mutable {
    const size_t key = op++;
    kinds[key] == Mix::kGet ? get(key) : kinds[key] == Mix::kPut ? put(key) : seek(key);
  });
}

}  // namespace
}  // namespace rocksbench::driver

int main(int argc, char** argv) {
  using namespace rocksbench::driver;
  return rocksbench::RunProgram("rocksbench-bare-loop", [&] {
    fmt::print("bare : {:.0f} ops/sec\n",
               1e9 / RunBareLoop(ParseCommandLine({argv + 1, argv + argc})));
  });
}
