#include "driver/workloads/basic/writer.h"

namespace rocksbench::driver {
namespace {

int64_t WriteQuota(const Settings& settings) { return CountOrNum(settings, flag::kWrites); }
int64_t DeleteQuota(const Settings& settings) { return CountOrNum(settings, flag::kDeletes); }

// Each thread takes its own part of the range, so no key is written twice.
class AscendingOrder {
 public:
  explicit AscendingOrder(Worker& worker)
      : next_(Bound(worker, worker.index)), end_(Bound(worker, worker.index + 1)) {}
  bool Done() const { return next_ == end_; }
  Key Next(Keys& keys) { return keys.At(NextNumber()); }

 protected:
  uint64_t NextNumber() { return next_++; }

 private:
  static uint64_t Bound(const Worker& worker, int thread) {
    return static_cast<uint64_t>(static_cast<Uint128>(WriteQuota(worker.settings)) * thread /
                                 worker.threads);
  }
  uint64_t next_, end_;
};

class ShuffledOrder : public AscendingOrder {
 public:
  explicit ShuffledOrder(Worker& worker)
      : AscendingOrder(worker), permutation_(worker.settings[flag::kNum], worker.shared.seed) {}
  Key Next(Keys& keys) { return keys.At(permutation_.At(NextNumber())); }

 private:
  Permutation permutation_;
};

void RequireEnoughKeys(const Settings& settings) {
  if (WriteQuota(settings) > settings[flag::kNum]) {
    throw InputError("filluniquerandom writes each key once, so writes may not exceed num");
  }
}

double FillSeconds(const Settings& settings) { return WriteQuota(settings) * 1.5e-6; }

}  // namespace

std::vector<Benchmark> WriteBenchmarks() {
  using enum Change;
  const auto fill = [](const char* name, const char* help, bool timed) {
    return BenchmarkInfo{.name = name,
                         .help = help,
                         .timed = timed,
                         .starts_empty = true,
                         .leaves_state = true,
                         .provides = "fillseq"};
  };
  const auto change = [](const char* name, const char* help) {
    return BenchmarkInfo{
        .name = name, .help = help, .timed = true, .leaves_state = true, .needs = "fillseq"};
  };
  return {
      {.info = fill("fillseq", "Writes every key in order. Threads split the range.", false),
       .foreground = {"writer", Drive<Writer<kPut, AscendingOrder>>},
       .ascending = true,
       .seconds = FillSeconds},
      {.info =
           fill("fillrandom",
                "Writes random keys with repeats, which leaves about 37% of them absent.", true),
       .foreground = {"writer", Drive<Writer<kPut>>, WriteQuota}},
      {.info = fill("filluniquerandom",
                    "Writes every key once, in a shuffled order. Threads split the keys.", false),
       .foreground = {"writer", Drive<Writer<kPut, ShuffledOrder>>},
       .validate = RequireEnoughKeys,
       .seconds = FillSeconds},
      {.info = change("overwrite", "Writes random keys into a loaded database."),
       .foreground = {"writer", Drive<Writer<kPut>>, WriteQuota}},
      {.info = change("mergerandom", "Merges into random keys. Needs merge_operator."),
       .foreground = {"writer", Drive<Writer<kMerge>>, LargerOfReadsAndWrites},
       .validate = RequireMergeOperator},
      {.info = change("deleterandom", "Deletes random keys."),
       .foreground = {"writer", Drive<Writer<kDelete>>, DeleteQuota}},
  };
}

}  // namespace rocksbench::driver
