#include "driver/loop/worker.h"

#include <fmt/core.h>
#include <pthread.h>
#include <rocksdb/iostats_context.h>
#include <rocksdb/perf_context.h>

#include "base/text.h"

namespace rocksbench::driver {

Worker::Worker(SharedState& shared, StartLine& line, const Role& role, bool foreground, int index)
    : Worker(shared, shared.store, line, role, foreground, index,
             StableHash(fmt::format("{} {} {} {}", shared.seed, role.name, foreground, index))) {}

std::unique_ptr<Worker> Worker::StandInOn(Store& other, uint64_t own_seed) const {
  return std::unique_ptr<Worker>(
      new Worker(shared, other, line_, role, foreground, index, own_seed));
}

Worker::Worker(SharedState& shared, Store& store, StartLine& line, const Role& role,
               bool foreground, int index, uint64_t seed)
    : shared(shared),
      store(store),
      settings(shared.settings),
      role(role),
      foreground(foreground),
      index(index),
      threads(ThreadCount(role, shared.settings)),
      seed(seed),
      pacer(shared.stopping, seed + 1, [&shared] { return shared.skipping(); }),
      perf_level(foreground ? settings[flag::kPerfLevel] : int64_t{rocksdb::kDisable}),
      line_(line),
      sampler_(seed + 3) {}

void Worker::Run() {
  pthread_setname_np(pthread_self(), role.name);
  try {
    role.run(*this);
  } catch (...) {
    failure = std::current_exception();
    shared.stopping = true;
    if (!arrived_) line_.ready.count_down();
  }
}

Nanos Worker::Begin() {
  const bool by_time = foreground && line_.duration > 0;
  if (role.quota != nullptr && !by_time) {
    // As in db_bench, num is then the count of the keys that exist.
    const bool own_keys = store.sample() != nullptr && settings[flag::kUseExistingKeys];
    quota_ = role.quota(own_keys ? settings.With(flag::kNum, std::ssize(store.sample()->keys()))
                                 : settings);
    if (role.spread == Spread::kRandomEach || role.spread == Spread::kInTurn)
      quota_ *= std::ssize(store.Databases());
  }
  if (foreground) {
    pacer.AddExtraWork(settings[flag::kExtraWork]);
    if (const double rate = settings[flag::kRate]; rate > 0) {
      pacer.Schedule(rate / threads, settings[flag::kArrivals] == "poisson",
                     static_cast<double>(index) / threads);
    }
  }
  sampler_.Begin(perf_level);
  rocksdb::get_iostats_context()->Reset();
  file_bytes_read_ = &rocksdb::get_iostats_context()->bytes_read;
  arrived_ = true;
  line_.ready.count_down();
  line_.go.wait();
  if (by_time) deadline_ = line_.begin + line_.duration;
  // A thread that woke late owes no latency for it, unless it keeps a schedule.
  pacer.Begin(line_.begin);
  return Clock::Now();
}

void Worker::End(Outcome sum, Nanos now) {
  total = sum;
  ended = now;
  reads = sampler_.End(sum.ops, sum.moves);
  if (foreground && index == 0 && perf_level > rocksdb::kDisable)
    shared.Note(std::string(kPerfContextDetail), rocksdb::get_perf_context()->ToString());
  if (pacer.extra_nanos() > 0) shared.Count("extra_work_seconds", ToSeconds(pacer.extra_nanos()));
  file_bytes_written = rocksdb::get_iostats_context()->bytes_written;
}

}  // namespace rocksbench::driver
