#include "driver/workloads/basic/reader.h"
#include "driver/workloads/oltp/tables.h"

namespace rocksbench::driver {
namespace {

constexpr size_t kDimensions = TenRows::kCount;
constexpr IndexId kFacts = kStarIndexes;
constexpr size_t kFactBytes = 100, kDimensionBytes = 64;

using FactRow = std::array<uint32_t, kDimensions>;  // A row number in each dimension.

IndexId DimensionTable(size_t dimension) { return kFacts + 1 + dimension; }

uint64_t AttributeOf(IndexId dimension_table, uint64_t number) {
  return Random::Mix(number << 32 | dimension_table);
}

struct Star {
  static constexpr const char* kLoader = "starjoinload";

  explicit Star(const Settings& settings)
      : dimension_rows(DimensionRows(settings)), rows(settings) {}

  static int64_t DimensionRows(const Settings& settings) {
    return std::clamp<int64_t>(settings[flag::kNum] / 100, 1, 10'000);
  }
  static std::vector<TableSize> Tables(const Settings& settings) {
    std::vector<TableSize> tables = {{kFacts, settings[flag::kNum]}};
    for (size_t i = 0; i < kDimensions; ++i)
      tables.push_back({DimensionTable(i), DimensionRows(settings)});
    return tables;
  }
  static double DataBytes(const Settings& settings) {
    return settings[flag::kNum] * (kFactBytes + 15) +
           kDimensions * DimensionRows(settings) * (kDimensionBytes + 15.0);
  }

  FactRow Fact(uint64_t number) const {
    Random random(number);
    FactRow fact;
    for (uint32_t& reference : fact) reference = random.Below(dimension_rows);
    return fact;
  }
  rocksdb::Slice Row(IndexId table, int64_t number) {
    return table == kFacts ? rows.Make<kFactBytes>(Fact(number))
                           : rows.Make<kDimensionBytes>(AttributeOf(table, number));
  }

  int64_t dimension_rows;
  RowMaker rows;
};

// Enough to work each client's joins out again without the database.
struct JoinLog {
  struct Client {
    uint64_t seed = 0;
    int64_t joins = 0;
    uint64_t attribute_sum = 0;
  };
  explicit JoinLog(SharedState& shared) : clients(shared.settings[flag::kThreads]) {}

  std::vector<Client> clients;
};

class StarJoiner {
 public:
  explicit StarJoiner(Worker& worker)
      : worker_(worker),
        facts_(worker.settings, worker.settings[flag::kNum], worker.seed),
        dimensions_(worker) {}

  ~StarJoiner() {
    worker_.shared.Get<JoinLog>().clients[worker_.index] = {worker_.seed, worker_.total.ops,
                                                            attribute_sum_};
  }

  Outcome Step() {
    const Store& store = worker_.store;
    const TableKey key = RowKey(kFacts, facts_.Next());
    fact_.Reset();
    if (!Found(store.db().Get(store.config().read, store.families()[0], key.bytes(), &fact_)))
      return {.lookups = 1};
    const auto fact = ColumnsOf<FactRow>(fact_);
    for (size_t i = 0; i < kDimensions; ++i)
      dimensions_.keys[i] = RowKey(DimensionTable(i), fact[i]);
    dimensions_.Fetch();
    Outcome outcome{
        .bytes = static_cast<int64_t>(key.bytes().size() + fact_.size()), .lookups = 1, .found = 1};
    for (size_t i = 0; i < kDimensions; ++i) {
      if (!dimensions_.found(i)) return {.lookups = 1};
      attribute_sum_ += ColumnsOf<uint64_t>(dimensions_.value(i));
      outcome.bytes += static_cast<int64_t>(key.bytes().size() + dimensions_.value(i).size());
    }
    return outcome;
  }

 private:
  Worker& worker_;
  KeyChooser facts_;
  rocksdb::PinnableSlice fact_;
  TenRows dimensions_;
  uint64_t attribute_sum_ = 0;
};

void CheckJoins(SharedState& shared) {
  const Star star(shared.settings);
  for (const JoinLog::Client& client : shared.Get<JoinLog>().clients) {
    KeyChooser facts(shared.settings, shared.settings[flag::kNum], client.seed);
    uint64_t sum = 0;
    for (int64_t join = 0; join < client.joins; ++join) {
      const FactRow fact = star.Fact(facts.Next());
      for (size_t i = 0; i < kDimensions; ++i) sum += AttributeOf(DimensionTable(i), fact[i]);
    }
    if (sum != client.attribute_sum) {
      throw RunError("data check failed: the joins did not return the rows that were loaded");
    }
  }
}

}  // namespace

std::vector<Benchmark> StarJoinBenchmarks() {
  return {
      Loading<Star>("Loads num fact rows and ten dimension tables."),
      {.info =
           {.name = "starjoin",
            .help =
                "Gets a random fact row, then its ten dimension rows by lookup_api. Counts joins.",
            .timed = true,
            .reads = true,
            .reads_only = true,
            .needs = Star::kLoader},
       .foreground = {"client", Drive<StarJoiner>, ReadQuota},
       .prepare = RequireSchema<Star>,
       .check = CheckJoins,
       .data_bytes = Star::DataBytes,
       .seconds = [](const Settings& settings) { return ReadQuota(settings) * 20e-6; }},
  };
}

}  // namespace rocksbench::driver
