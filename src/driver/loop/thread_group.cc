#include "driver/loop/thread_group.h"

#include "base/error.h"

namespace rocksbench::driver {
namespace {

using Workers = std::span<const Worker* const>;

constexpr double kSustainedShare = 0.95;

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

Histogram LatenciesOf(Workers workers) {
  Histogram histogram;
  for (const Worker* worker : workers) histogram.Add(worker->latency);
  return histogram;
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
  line_.begin = Clock::Now();
  line_.go.count_down();
}

bool ThreadGroup::WaitUntil(Nanos time) {
  const std::chrono::nanoseconds left(std::min(time - Clock::Now(), ToNanos(3600)));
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
Count ThreadGroup::WriterOps() const { return writers_.empty() ? Count() : OpsOf(writers_); }
Histogram ThreadGroup::Latencies() const { return LatenciesOf(foreground_); }

Nanos ThreadGroup::Ended() const {
  Nanos last = begin();
  for (const Worker* worker : foreground_) last = std::max(last, worker->ended);
  return last;
}

Nanos ThreadGroup::SpinNanos() const {
  return SumOver(foreground_, [](const Worker& worker) { return worker.pacer.spin_nanos(); });
}

int64_t ThreadGroup::FileBytesWritten() const {
  int64_t bytes = 0;
  for (const auto& worker : workers_) bytes += worker->file_bytes_written;
  return bytes;
}

Result ThreadGroup::Summary() const {
  const auto total = [&](int64_t Outcome::*field) {
    return SumOver(foreground_, [&](const Worker& worker) { return worker.total.*field; });
  };
  const double seconds = ToSeconds(std::max<Nanos>(1, Ended() - begin()));
  const int64_t ops = Ops();
  const Histogram latencies = Latencies();
  Result result{.threads = foreground_.size(),
                .ops = ops,
                .calls = latencies.count(),
                .bytes = total(&Outcome::bytes),
                .seconds = seconds,
                .ops_per_sec = ops / seconds,
                .latency_ns = latencies.Summary(),
                .reads = ReadsOf(foreground_)};
  if (ops > 0) {
    const auto busy = [&](const Worker& worker) { return worker.ended - begin(); };
    result.thread_ns_per_op = static_cast<double>(SumOver(foreground_, busy)) / ops;
  }
  if (const int64_t lookups = total(&Outcome::lookups); lookups > 0) {
    result.found = total(&Outcome::found);
    if (lookups != ops) result.counters["lookups"] = lookups;
  }
  for (const auto& [kind, first] : foreground_[0]->latency_by_kind) {
    Histogram of_kind;
    for (const Worker* worker : foreground_) of_kind.Add(worker->latency_by_kind.at(kind));
    result.operations[std::string(kind)] = {of_kind.count(), of_kind.Summary()};
  }
  if (foreground_[0]->pacer.scheduled()) {
    Histogram service;
    for (const Worker* worker : foreground_) service.Add(worker->pacer.service());
    const double target = TargetRateOf(foreground_);
    result.rate = {target, result.ops_per_sec >= kSustainedShare * target, service.Summary()};
  }
  if (!writers_.empty()) {
    BackgroundStats& writer = result.writer.emplace();
    writer.ops = OpsOf(writers_);
    writer.ops_per_sec = writer.ops / seconds;
    writer.latency_ns = LatenciesOf(writers_).Summary();
    if (const double target = TargetRateOf(writers_); target > 0) {
      writer.target_ops_per_sec = target;
      writer.sustained = writer.ops_per_sec >= kSustainedShare * target;
    }
  }
  return result;
}

}  // namespace rocksbench::driver
