#include <rocksdb/write_batch.h>

#include "driver/data/keys.h"
#include "driver/data/values.h"
#include "driver/db/maintenance.h"
#include "driver/db/status.h"
#include "micro.h"

namespace rocksbench::micro {
namespace {

using driver::Check;
using driver::Key;
using driver::Keys;
using driver::Store;

// num keys in one sorted run, with the caches warm.
std::unique_ptr<Store> LoadDatabase(const Environment& environment) {
  const Settings& settings = environment.settings;
  auto store =
      std::make_unique<Store>(settings, environment.folder / "loaded", rocksdb::Env::Default());
  Keys keys(*store, settings, 0);
  driver::Values values(settings, 0);
  rocksdb::WriteOptions unlogged;
  unlogged.disableWAL = true;
  const int64_t count = settings[flag::kNum];
  for (int64_t number = 0; number < count; ++number) {
    const Key key = keys.At(number);
    Check(store->db().Put(unlogged, key.family, key.bytes, values.Next()), "write");
  }
  driver::CompactAll(*store);
  driver::WarmCaches(*store, settings);
  return store;
}

void GetEach(State& state, const Store& store, Keys& keys) {
  rocksdb::PinnableSlice value;
  for ([[maybe_unused]] auto _ : state) {
    for (int64_t i = 0; i < state.range(0); ++i) {
      const Key key = keys.Random();
      Check(store.db().Get(store.config().read, key.family, key.bytes, &value), "read");
      value.Reset();
    }
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
}

void GetTogether(State& state, const Store& store, Keys& keys) {
  const size_t size = state.range(0);
  std::vector<rocksdb::Slice> slices(size);
  std::vector<rocksdb::PinnableSlice> values(size);
  std::vector<rocksdb::Status> statuses(size);
  for ([[maybe_unused]] auto _ : state) {
    for (size_t i = 0; i < size; ++i) slices[i] = keys.Random(i).bytes;
    store.db().MultiGet(store.config().read, store.families()[0], size, slices.data(),
                        values.data(), statuses.data());
    for (size_t i = 0; i < size; ++i) {
      Check(statuses[i], "read");
      values[i].Reset();
    }
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
}

template <bool kNewIterator>
void Seek(State& state, const Store& store, Keys& keys) {
  std::unique_ptr<rocksdb::Iterator> entry;
  for ([[maybe_unused]] auto _ : state) {
    if (kNewIterator || !entry) entry.reset(store.db().NewIterator(store.config().read));
    entry->Seek(keys.Random().bytes);
    if (!entry->Valid()) driver::Fail(entry->status(), "find a key");
  }
  state.SetItemsProcessed(state.iterations());
}

template <bool kForward>
void StepOn(State& state, const Store& store, Keys& /*keys*/) {
  const std::unique_ptr<rocksdb::Iterator> entry(store.db().NewIterator(store.config().read));
  for ([[maybe_unused]] auto _ : state) {
    if (entry->Valid()) {
      kForward ? entry->Next() : entry->Prev();
    } else {
      Check(entry->status(), "scan");
      kForward ? entry->SeekToFirst() : entry->SeekToLast();
    }
  }
  state.SetItemsProcessed(state.iterations());
}

// A fixed number of keys goes into an empty memtable, so every batch size does the same work.
constexpr int64_t kKeysWritten = 1 << 18;

void WriteBatches(State& state, const Environment& environment) {
  const std::filesystem::path path = environment.folder / "written";
  std::filesystem::remove_all(path);
  const Store store(environment.settings, path, rocksdb::Env::Default());
  Keys keys(store, environment.settings, 1);
  driver::Values values(environment.settings, 1);
  rocksdb::WriteBatch batch;
  for ([[maybe_unused]] auto _ : state) {
    for (int64_t i = 0; i < state.range(0); ++i)
      Check(batch.Put(keys.Random().bytes, values.Next()), "write");
    Check(store.db().Write(store.config().write, &batch), "write");
    batch.Clear();
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
}

}  // namespace

void AddDatabaseBenchmarks(const Environment& environment) {
  static constexpr std::array<int64_t, 5> kBatchSizes = {1, 4, 16, 64, 256};
  const auto add_read = [&](const char* name, void (*body)(State&, const Store&, Keys&)) {
    return Add(name, [&environment, body](State& state) {
      if (!environment.loaded) environment.loaded = LoadDatabase(environment);
      // A trial run must not leave the next one's keys in the CPU's caches.
      Keys keys(*environment.loaded, environment.settings, state.max_iterations,
                kBatchSizes.back());
      body(state, *environment.loaded, keys);
    });
  };
  for (auto* added : {add_read("get", GetEach), add_read("multiget", GetTogether)}) {
    for (const int64_t size : kBatchSizes) added->ArgName("batch_size")->Arg(size);
  }
  add_read("seek/reused_iterator", Seek<false>);
  add_read("seek/new_iterator", Seek<true>);
  add_read("next", StepOn<true>);
  add_read("prev", StepOn<false>);
  const int64_t keys = std::min(kKeysWritten, environment.settings[flag::kNum]);
  for (const int64_t size : kBatchSizes) {
    Add("write_batch", [&environment](State& state) { WriteBatches(state, environment); })
        ->ArgName("batch_size")
        ->Arg(size)
        ->Iterations((keys + size - 1) / size);
  }
}

}  // namespace rocksbench::micro
