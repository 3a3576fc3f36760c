#include "driver/loop/thread_group.h"

#include <sys/resource.h>

#include <utility>

#include "base/error.h"
#include "driver/probes/process_probe.h"

namespace rocksbench::driver {
namespace {

using Workers = std::span<const Worker* const>;

int GroupSize(const Role& foreground, std::span<const Role> background, const Settings& settings) {
  int threads = ThreadCount(foreground, settings);
  for (const Role& role : background) threads += ThreadCount(role, settings);
  return threads;
}

template <class Term>
auto SumOver(Workers workers, Term term) {
  decltype(term(*workers[0])) sum = 0;
  for (const Worker* worker : workers) sum += term(*worker);
  return sum;
}

int64_t OpsOf(Workers workers) {
  return SumOver(workers, [](const Worker& worker) { return worker.ops.Get(); });
}

double TargetRateOf(Workers workers) {
  return SumOver(workers, [](const Worker& worker) { return worker.pacer.ops_per_second(); });
}

Totals ProcessCpu() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return {.user_seconds = SecondsOf(usage.ru_utime), .system_seconds = SecondsOf(usage.ru_stime)};
}

ReadStats ReadsOf(Workers workers) {
  ReadStats sum;
  for (const Worker* worker : workers) {
    std::apply(
        [&](auto&... totals) {
          std::apply([&](const auto&... parts) { ((totals += parts), ...); }, worker->reads.Tie());
        },
        sum.Tie());
  }
  return sum;
}

}  // namespace

ThreadGroup::ThreadGroup(SharedState& shared, const Role& foreground,
                         std::span<const Role> background, Nanos duration)
    : shared_(shared), line_(GroupSize(foreground, background, shared.settings)) {
  line_.duration = duration;
  const auto hire = [&](const Role& role, std::vector<const Worker*>* team) {
    for (int index = 0; index < ThreadCount(role, shared.settings); ++index) {
      workers_.push_back(
          std::make_unique<Worker>(shared, line_, role, team == &foreground_, index));
      if (team != nullptr) team->push_back(workers_.back().get());
    }
  };
  hire(foreground, &foreground_);
  for (const Role& role : background) hire(role, &role == background.data() ? &writers_ : nullptr);
  try {
    for (const auto& worker : workers_) {
      threads_.emplace_back([this, worker = worker.get()] {
        worker->Run();
        const std::lock_guard lock(mutex_);
        if (worker->foreground && ++ended_ == foreground_.size()) {
          shared_.stopping = true;
          all_ended_.notify_one();
        }
      });
    }
  } catch (const std::system_error& error) {
    StopThreads();
    throw RunError("cannot start {} threads: {}. Ask for fewer.", workers_.size(), error.what());
  }
  line_.ready.wait();
}

ThreadGroup::~ThreadGroup() { StopThreads(); }

void ThreadGroup::StopThreads() {
  shared_.stopping = true;
  Clock::Resume();
  if (!started_) Start();
  for (std::thread& thread : threads_) thread.join();
  threads_.clear();
}

void ThreadGroup::Start() {
  started_ = true;
  before_ = ProcessCpu();
  line_.begin = Clock::Now();
  line_.go.count_down();
}

bool ThreadGroup::WaitUntil(Nanos time) {
  constexpr Nanos kReportEvery = ToNanos(0.1);
  const Nanos now = Clock::Now();
  if (on_progress != nullptr && now - reported_at_ >= kReportEvery) {
    reported_at_ = now;
    if (const int64_t ops = Ops(); std::exchange(reported_ops_, ops) != ops) on_progress();
  }
  const Nanos longest = on_progress != nullptr ? kReportEvery : ToNanos(3600);
  const std::chrono::nanoseconds left(std::min(time - now, longest));
  std::unique_lock lock(mutex_);
  return all_ended_.wait_for(lock, left, [&] { return ended_ == foreground_.size(); });
}

void ThreadGroup::Join() {
  StopThreads();
  for (const auto& worker : workers_) {
    if (worker->failure) std::rethrow_exception(worker->failure);
  }
}

int64_t ThreadGroup::Ops() const { return OpsOf(foreground_); }

Totals ThreadGroup::Read() const {
  Totals totals = ProcessCpu().Since(before_);
  totals.seconds =
      ToSeconds(std::max<Nanos>(1, (threads_.empty() ? Ended() : Clock::Now()) - begin()));
  totals.ops = Ops();
  for (const Worker* worker : foreground_) {
    totals.latency.Add(worker->latency);
    for (const auto& [kind, latencies] : worker->latency_by_kind)
      totals.latency_by_kind[kind].Add(latencies);
    if (worker->pacer.scheduled()) totals.service.Add(worker->pacer.service());
    totals.spin_seconds += ToSeconds(worker->pacer.spin_nanos());
  }
  for (const Worker* worker : writers_) {
    totals.writer_ops += worker->ops.Get();
    totals.writer_latency.Add(worker->latency);
  }
  return totals;
}

int64_t ThreadGroup::FileBytesRead() const {
  return SumOver(foreground_, [](const Worker& worker) { return worker.FileBytesRead(); });
}

double ThreadGroup::PacedRate() const { return TargetRateOf(Writers()); }

bool ThreadGroup::Behind() const {
  return std::ranges::any_of(workers_, [](const auto& worker) { return worker->pacer.behind(); });
}

Nanos ThreadGroup::Ended() const {
  Nanos last = begin();
  for (const Worker* worker : foreground_) last = std::max(last, worker->ended);
  return last;
}

int64_t ThreadGroup::FileBytesWritten() const {
  int64_t bytes = 0;
  for (const auto& worker : workers_) bytes += worker->file_bytes_written;
  return bytes;
}

Result ThreadGroup::Summary() const {
  const auto total = [&](int64_t Outcome::* field) {
    return SumOver(foreground_, [&](const Worker& worker) { return worker.total.*field; });
  };
  const int64_t ops = Ops();
  Result result{.threads = foreground_.size(),
                .ops = ops,
                .bytes = total(&Outcome::bytes),
                .reads = ReadsOf(foreground_)};
  if (ops > 0) {
    const auto busy = [&](const Worker& worker) { return worker.ended - begin(); };
    result.thread_ns_per_op = static_cast<double>(SumOver(foreground_, busy)) / ops;
  }
  if (const int64_t lookups = total(&Outcome::lookups); lookups > 0) {
    result.found = total(&Outcome::found);
    if (lookups != ops) result.counters["lookups"] = lookups;
  }
  if (foreground_[0]->pacer.scheduled()) result.rate = {TargetRateOf(foreground_)};
  if (!writers_.empty()) {
    result.writer.emplace();
    if (const double target = TargetRateOf(writers_); target > 0)
      result.writer->target_ops_per_sec = target;
  }
  Restate(result, Read());
  return result;
}

}  // namespace rocksbench::driver
