#include "driver/db/pausing_env.h"

#include <rocksdb/file_system.h>
#include <rocksdb/system_clock.h>

#include "driver/loop/clock.h"

namespace rocksbench::driver {
namespace {

class PausingClock : public rocksdb::SystemClockWrapper {
 public:
  PausingClock() : SystemClockWrapper(rocksdb::SystemClock::Default()) {}
  const char* Name() const override { return "PausingClock"; }

  uint64_t NowMicros() override {
    return Clock::WithoutPauses([&] { return static_cast<Nanos>(target_->NowMicros()) * 1000; }) /
           1000;
  }
  uint64_t NowNanos() override {
    return Clock::WithoutPauses([&] { return static_cast<Nanos>(target_->NowNanos()); });
  }
  void SleepForMicroseconds(int micros) override {
    Clock::SleepUntil(Clock::Now() + Nanos{micros} * 1000);
  }
};

class EnvWithPausingClock : public rocksdb::EnvWrapper {
 public:
  EnvWithPausingClock() : EnvWrapper(rocksdb::Env::Default()) {
    // EnvWrapper would otherwise send all IO through its slower legacy interface.
    file_system_ = rocksdb::FileSystem::Default();
    system_clock_ = std::make_shared<PausingClock>();
  }
  const char* Name() const override { return "PausingEnv"; }
  uint64_t NowMicros() override { return system_clock_->NowMicros(); }
  uint64_t NowNanos() override { return system_clock_->NowNanos(); }
  void SleepForMicroseconds(int micros) override { system_clock_->SleepForMicroseconds(micros); }
};

}  // namespace

rocksdb::Env* PausingEnv() {
  static EnvWithPausingClock env;
  return &env;
}

}  // namespace rocksbench::driver
