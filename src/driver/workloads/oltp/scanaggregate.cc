#include "driver/workloads/oltp/tables.h"

namespace rocksbench::driver {
namespace {

// The columns that the query uses. Money is in cents, rates in percent, dates in days from 1992.
struct LineItem {
  uint32_t price;
  uint16_t ship_date;
  uint8_t quantity, discount, tax;
  uint8_t return_flag;  // A, N or R, from 0.
  uint8_t line_status;  // F or O, from 0.
  uint8_t ship_mode;
};

constexpr size_t kLineItemBytes = 120;

LineItem LineItemAt(uint64_t number) {
  constexpr uint64_t kShipDates = 2526, kToday = 1263;
  Random random(number);
  const auto below = [&](uint64_t limit) { return static_cast<uint8_t>(random.Below(limit)); };
  LineItem item{.ship_date = static_cast<uint16_t>(random.Below(kShipDates)),
                .quantity = static_cast<uint8_t>(1 + below(50)),
                .discount = below(11),
                .tax = below(9),
                .ship_mode = below(7)};
  item.price = item.quantity * (90'000 + random.Below(120'000));
  const bool received = item.ship_date + 1U + below(30) <= kToday;
  item.return_flag = received ? 2 * below(2) : 1;
  item.line_status = item.ship_date > kToday ? 1 : 0;
  return item;
}

// TPC-H's first query: the sums for each flag and status, over rows shipped by a date.
class PricingSummary {
 public:
  void Add(const LineItem& item) {
    constexpr uint16_t kLastShipDate = 2436;
    // Rows that the filter drops go to a group of their own, so the check covers them too.
    const size_t group = item.ship_date <= kLastShipDate
                             ? (item.return_flag * 2 + item.line_status) % kGroups
                             : kGroups;
    const uint64_t discounted = uint64_t{item.price} * (100 - item.discount);
    Sums& sums = groups_[group];
    sums[0] += 1;
    sums[1] += item.quantity;
    sums[2] += item.price;
    sums[3] += item.discount;
    sums[4] += discounted;
    sums[5] += discounted * (100 + item.tax);
  }

  // Becomes what `times` scans of its rows would give.
  void Repeat(uint64_t times) {
    for (Sums& sums : groups_) {
      for (uint64_t& sum : sums) sum *= times;
    }
  }
  void AddKnownRows(int64_t count) {
    for (int64_t number = 0; number < count; ++number) Add(LineItemAt(number));
  }
  bool operator==(const PricingSummary&) const = default;

 private:
  static constexpr size_t kGroups = 8;
  using Sums = std::array<uint64_t, 6>;
  std::array<Sums, kGroups + 1> groups_{};
};

struct LineItems {
  static constexpr const char* kLoader = "scanaggregateload";

  explicit LineItems(const Settings& settings) : rows(settings) {}

  static std::vector<TableSize> Tables(const Settings& settings) {
    return {{kLineItemIndex, settings[flag::kNum]}};
  }
  static double DataBytes(const Settings& settings) {
    return settings[flag::kNum] * (kLineItemBytes + 15);
  }
  rocksdb::Slice Row(IndexId /*table*/, int64_t number) {
    return rows.Make<kLineItemBytes>(LineItemAt(number));
  }

  RowMaker rows;
};

// One client's sums over all its scans, the last of which may be unfinished.
struct ScanProgress {
  PricingSummary summary;
  int64_t full_scans = 0;
  int64_t further_rows = 0;
};

struct ScanLog {
  explicit ScanLog(SharedState& shared) : clients(shared.settings[flag::kThreads]) {}

  std::vector<ScanProgress> clients;
};

class Aggregator {
 public:
  explicit Aggregator(Worker& worker)
      : worker_(worker), repeats_(worker.settings[flag::kDuration] > 0) {}

  ~Aggregator() {
    worker_.shared.Get<ScanLog>().clients[worker_.index] = progress_;
    worker_.shared.Count("full_scans", progress_.full_scans);
    if (worker_.total.ops == 0) return;
    worker_.shared.Count("scanned_bytes_per_sec",
                         worker_.total.bytes / ToSeconds(worker_.ended - began_));
  }

  Outcome Step() {
    // Reading the clock for each row would cost a good part of what the row does.
    constexpr int64_t kRowsInACall = 1000;
    constexpr int64_t kKeyBytes = sizeof(IndexId) + sizeof(int64_t);
    if (!scan_) {
      if (progress_.full_scans > 0 && !repeats_) return kNoWorkLeft;
      if (progress_.full_scans == 0) began_ = Clock::Now();
      scan_.emplace(worker_.store, kLineItemIndex)->SeekToFirst();
    }
    const IndexScan& row = *scan_;
    Outcome outcome = kNoWorkLeft;
    for (; outcome.ops < kRowsInACall && row.Valid(); row->Next()) {
      const rocksdb::Slice value = row->value();
      progress_.summary.Add(ColumnsOf<LineItem>(value));
      outcome.bytes += kKeyBytes + static_cast<int64_t>(value.size());
      ++outcome.ops;
    }
    outcome.moves = outcome.ops;
    progress_.further_rows += outcome.ops;
    if (!row.Valid()) {
      scan_.reset();
      ++progress_.full_scans;
      progress_.further_rows = 0;
    }
    return outcome;
  }

 private:
  Worker& worker_;
  bool repeats_;
  Nanos began_ = 0;
  std::optional<IndexScan> scan_;
  ScanProgress progress_;
};

void CheckAggregates(SharedState& shared) {
  const std::vector<ScanProgress>& clients = shared.Get<ScanLog>().clients;
  PricingSummary whole_table;
  if (std::ranges::max(clients, {}, &ScanProgress::full_scans).full_scans > 0) {
    whole_table.AddKnownRows(shared.settings[flag::kNum]);
  }
  for (const ScanProgress& client : clients) {
    PricingSummary known = whole_table;
    known.Repeat(client.full_scans);
    known.AddKnownRows(client.further_rows);
    if (known != client.summary) {
      throw RunError("data check failed: the aggregate is not that of the rows that were loaded");
    }
  }
}

}  // namespace

std::vector<Benchmark> ScanAggregateBenchmarks() {
  return {
      Loading<LineItems>("Loads num rows like those of TPC-H's lineitem."),
      {.info = {.name = "scanaggregate",
                .help = "Each thread scans them all, filtering and grouping as in TPC-H's first "
                        "query. Counts rows, and times each 1,000.",
                .timed = true,
                .reads = true,
                .reads_only = true,
                .needs = LineItems::kLoader},
       .foreground = {"client", Drive<Aggregator>},
       .prepare = RequireSchema<LineItems>,
       .check = CheckAggregates,
       .data_bytes = LineItems::DataBytes,
       .seconds = [](const Settings& settings) { return settings[flag::kNum] * 0.2e-6; }},
  };
}

}  // namespace rocksbench::driver
