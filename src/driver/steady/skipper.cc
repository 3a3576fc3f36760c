#include "driver/steady/skipper.h"

#include <utility>

namespace rocksbench::driver {
namespace {

constexpr Nanos kPoll = ToNanos(0.005);
constexpr Nanos kWindow = ToNanos(0.1);
constexpr Nanos kRecoverySlice = ToNanos(0.02);
// Fetching blocks at this rate takes about 1% of a thread's time.
constexpr double kRecoveredBytesPerSecond = 4e6;

}  // namespace

Skipper::Skipper(Execution& execution, CycleWatch& watch, bool may_skip)
    : execution_(execution),
      watch_(watch),
      may_skip_(may_skip && execution.threads().PacedRate() > 0) {}

// A new file's blocks miss the cache once each. In a window, those misses would count many times.
bool Skipper::IsCalm() {
  const ThreadGroup& threads = execution_.threads();
  const Nanos now = Clock::Now();
  const int64_t read = threads.FileBytesRead(), output = execution_.store().jobs().output_bytes;
  was_idle_ = !watch_.JobsRunning();
  if (was_idle_) idle_position_ = watch_.Position();
  if (!may_skip_) return false;
  if (!recovering_ && was_idle_ && output == output_before_) {
    read_before_ = read;
    return !threads.Behind();
  }
  if (std::exchange(recovering_, true) && was_idle_) {
    if (now - slice_start_ < kRecoverySlice) return false;
    const double rate =
        static_cast<double>(read - read_at_slice_start_) / ToSeconds(now - slice_start_);
    // Where the data outgrows the cache, misses never end, but they soon outnumber the new blocks.
    recovering_ = rate > kRecoveredBytesPerSecond * execution_.settings()[flag::kThreads] &&
                  read - read_before_ < output - output_before_;
    if (!recovering_) output_before_ = output;
  }
  slice_start_ = now;
  read_at_slice_start_ = read;
  return false;
}

bool Skipper::Skip(int64_t sealed, double until) {
  constexpr Nanos kSkippingPoll = ToNanos(0.001);
  const Totals before = execution_.Read();
  execution_.timeline().Suspend(before);
  execution_.shared().StartSkipping();
  bool running = true;
  while (running && watch_.sealed() == sealed && watch_.Position() < until)
    running = execution_.Pass(kSkippingPoll);
  execution_.shared().StopSkipping();
  const Totals after = execution_.Read();
  execution_.timeline().Resume(after);
  skipped_.Add(after.Since(before));
  return running;
}

bool Skipper::TakeWindow(int64_t sealed) {
  execution_.AwaitOtherArms();
  const Totals before = execution_.Read();
  bool running = true;
  for (const Nanos end = Clock::Now() + kWindow;
       running && watch_.sealed() == sealed && Clock::Now() < end;)
    running = execution_.Pass(kPoll);
  windows_.Add(execution_.Read().Since(before));
  return running;
}

bool Skipper::RunUntilSealed(Nanos deadline) {
  bool running = true;
  for (const int64_t sealed = watch_.sealed(); running && watch_.sealed() == sealed;) {
    if (Clock::Now() > deadline) return false;
    if (IsCalm()) {
      // A little at a time, so that the deadline is seen.
      const double step = watch_.Position() + std::min(watch_.cycle().memtable_bytes, 16e6);
      running = Skip(sealed, std::min(step, next_window_));
      if (!running || watch_.sealed() != sealed || watch_.Position() < next_window_) continue;
      running = TakeWindow(sealed);
    } else {
      running = execution_.Pass(kPoll);
    }
    // A window that falls in real time is not needed.
    while (may_skip_ && next_window_ <= watch_.Position()) next_window_ += spacing_;
  }
  return running;
}

void Skipper::BeginSampling(double spacing, double phase) {
  spacing_ = spacing;
  next_window_ = watch_.Position() + phase * spacing;
  skipped_ = {};
}

double Totals::* Skipper::PacedOps() const {
  return execution_.benchmark().background.empty() ? &Totals::ops : &Totals::writer_ops;
}

double Skipper::SkippedSeconds() const {
  if (skipped_.seconds == 0) return 0;
  return std::max(skipped_.*PacedOps() / execution_.threads().PacedRate(), skipped_.seconds);
}

Totals Skipper::Estimate() const {
  Totals run = execution_.Measured().Since(skipped_);
  // With no window, calm time was too rare to matter.
  const Totals calm = windows_.seconds > 0 ? windows_ : run;
  double Totals::* const paced = PacedOps();
  // A slow writer does too little in the windows to go by, and what it skipped is known exactly.
  const double paced_ops = run.*paced + skipped_.*paced;
  run.Add(calm, SkippedSeconds() / calm.seconds);
  run.*paced = paced_ops;
  return run;
}

}  // namespace rocksbench::driver
