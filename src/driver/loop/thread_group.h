#pragma once

#include <condition_variable>
#include <thread>

#include "driver/loop/totals.h"
#include "driver/loop/worker.h"

namespace rocksbench::driver {

// A duration that no run reaches.
inline constexpr Nanos kUntilStopped = kNever / 4;

// Where it is set, whoever waits for threads calls it several times a second while they do
// operations.
inline void (*on_progress)() = nullptr;

// The threads of one benchmark, from their start to their summed figures.
class ThreadGroup {
 public:
  // Returns once every thread waits at the start line.
  ThreadGroup(SharedState& shared, const Role& foreground, std::span<const Role> background,
              Nanos duration);
  ~ThreadGroup();

  void Start();
  Nanos begin() const { return line_.begin; }
  // Returns whether the foreground has ended by `time`.
  bool WaitUntil(Nanos time);
  // Ends the background too, and throws what any thread threw.
  void Join();

  // At any time.
  int64_t Ops() const;
  Totals Read() const;
  int64_t FileBytesRead() const;  // By the foreground, past the block cache.
  // These two are of the threads that write, if they are paced.
  double PacedRate() const;
  bool Behind() const;

  // After Join().
  Nanos Ended() const;
  int64_t FileBytesWritten() const;
  Result Summary() const;

 private:
  void StopThreads();
  const std::vector<const Worker*>& Writers() const {
    return writers_.empty() ? foreground_ : writers_;
  }

  SharedState& shared_;
  StartLine line_;
  bool started_ = false;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::vector<const Worker*> foreground_, writers_;
  std::vector<std::thread> threads_;
  std::mutex mutex_;
  std::condition_variable all_ended_;
  size_t ended_ = 0;
  Totals before_;  // The process's CPU time at the start.
  Nanos reported_at_ = 0;
  int64_t reported_ops_ = 0;
};

}  // namespace rocksbench::driver
