#pragma once

#include <deque>

#include "parse/context.h"
#include "parse/event.h"

namespace rocksbench::parse {

// Joins a job's events and messages by its id, and emits the job when it finishes.
class JobTracker {
 public:
  explicit JobTracker(Context& context) : context_(context) {}

  void ParseEvent(std::string_view text);
  // `text` follows "[family] [JOB ".
  void ParseMessage(std::string_view family, std::string_view text);

 private:
  struct Running {
    Job job;
    bool started = false;
    Count start_micros;
    Count table_bytes;
  };

  // An atomic flush runs one job for each family under one id. They start in turn, so news is about
  // the newest, and they finish in the same order.
  Running& Newest(int64_t id);
  Running& Unstarted(int64_t id);
  Running& Add(int64_t id);
  Running TakeOldest(int64_t id);

  void ForgetEarlierSessions();
  Job& Start(int64_t id, std::string_view reason_key);
  void StartFlush(int64_t id);
  void StartCompaction(int64_t id);
  void AddFile(int64_t id, bool blob);
  void Finish(int64_t id, bool flush);

  Context& context_;
  Event event_;
  std::deque<Running> running_;
};

}  // namespace rocksbench::parse
