#pragma once

#include <condition_variable>
#include <thread>

#include "driver/loop/worker.h"

namespace rocksbench::driver {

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
  Count WriterOps() const;
  Histogram Latencies() const;

  // After Join().
  Nanos Ended() const;
  Nanos SpinNanos() const;
  int64_t FileBytesWritten() const;
  Result Summary() const;

 private:
  void StopThreads();

  SharedState& shared_;
  StartLine line_;
  bool started_ = false;
  std::vector<std::unique_ptr<Worker>> workers_;
  std::vector<const Worker*> foreground_, writers_;
  std::vector<std::thread> threads_;
  std::mutex mutex_;
  std::condition_variable all_ended_;
  size_t ended_ = 0;
};

}  // namespace rocksbench::driver
