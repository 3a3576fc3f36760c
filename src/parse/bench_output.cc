#include "parse/bench_output.h"

#include <algorithm>

#include "parse/scan.h"

namespace rocksbench::parse {
namespace {

constexpr std::string_view kProgress = "... finished ";
constexpr std::string_view kMeanMark = " [AVG]";
constexpr std::string_view kIntervalStamp = "0000/00/00-00:00:00";

constexpr std::string_view kHeaderNames[] = {
    "RocksDB",     "Date",        "CPU",        "CPUCache",  "Keys",
    "Values",      "Entries",     "Prefix",     "RawSize",   "Keys per prefix",
    "FileSize",    "DB path",     "Write rate", "Read rate", "Compression sampling rate",
    "Compression", "Memtablerep", "Perf Level", "Cache type"};

// Where an interval report starts in `line`.
size_t FindInterval(std::string_view line) {
  const size_t dots = line.find("... thread ");
  if (dots == kNowhere) return kNowhere;
  const size_t stamp_end = line.substr(0, dots).find_last_not_of(' ') + 1;
  if (stamp_end < kIntervalStamp.size()) return dots;
  const size_t stamp = stamp_end - kIntervalStamp.size();
  return HasShape(line.substr(stamp), kIntervalStamp) ? stamp : dots;
}

// What follows "micros/op": the parts that each release adds are all optional.
void ReadResultFigures(std::string_view text, Result& result) {
  Match(text, "{} ops/sec{}", result.ops_per_sec, text);
  Match(text, "{} seconds {} operations{}", result.seconds, result.ops, text);
  TakePrefix(text, ";");
  if (Real rate; Match(text, "{} MB/s{}", Scaled{rate, kMiB}, text)) {
    result.counters["bytes_per_sec"] = *rate;
  }
  text = Trim(text);
  if (Count found, lookups; Match(text, "({} of {} found)", found, lookups)) {
    result.found = found;
    result.counters["lookups"] = *lookups;
  } else if (!text.empty()) {
    result.details["remark"] = text;
  }
}

// "375000 (± 245000) ops/sec", where the margin may be absent or its sign respelled.
bool ReadSummaryFigure(std::string_view text, std::string_view unit, Real& value, Real& margin) {
  text = Trim(text);
  value = TakeReal(text);
  SkipBlanks(text);
  if (TakePrefix(text, "(")) {
    text.remove_prefix(std::min(text.find_first_of("0123456789)"), text.size()));
    margin = TakeReal(text);
    TakePrefix(text, ")");
  }
  return value && Trim(text).starts_with(unit);
}

bool ReadDriverLatency(std::string_view text, Latency& latency) {
  return Match(text, "{}mean {} p50 {} p99 {} p99.9 {} max {} micros", Skipped(),
               FromMicros(latency.mean), FromMicros(latency.p50), FromMicros(latency.p99),
               FromMicros(latency.p999), FromMicros(latency.max));
}

}  // namespace

void BenchOutputParser::Recognise() { context_.source.kind = "db_bench"; }

void BenchOutputParser::DropFragment() {
  if (!Trim(fragment_).empty()) {
    context_.Warn("line-broken", "Standard error split a line just above here, which was dropped.",
                  "Send db_bench's standard error to a file of its own.");
  }
  fragment_.clear();
}

std::optional<std::string_view> BenchOutputParser::Untangle(std::string_view line, bool fed) {
  constexpr size_t kLongestFragment = 64 << 10;
  constexpr size_t kProgressPadding = 30;
  if (fragment_.size() > kLongestFragment) DropFragment();
  if (fragment_.empty() && !line.contains("... ")) return line;

  for (size_t start; (start = line.find(kProgress)) != kNowhere;) {
    std::string_view rest = line.substr(start + kProgress.size());
    if (!TakeCount(rest) || !TakePrefix(rest, " ops")) break;
    Recognise();
    fragment_ += line.substr(0, start);
    fragment_before_interval_ = false;
    line = rest.substr(std::min({rest.find_first_not_of(' '), rest.size(), kProgressPadding}));
    // Progress ends with a carriage return, so a line feed after it is the fragment's own.
    if (line.empty() && !(fed && EndsWhole(fragment_))) return {};
  }
  if (const size_t start = FindInterval(line);
      start != kNowhere && ParseInterval(line.substr(start))) {
    fragment_ += line.substr(0, start);
    fragment_before_interval_ = true;
    return {};
  }
  // A blank line opens the interval's stats, and the fragment's other half could be anywhere.
  if (fragment_before_interval_ && line.empty() && !EndsWhole(fragment_)) DropFragment();
  joined_ = std::exchange(fragment_, {}).append(line);
  return joined_;
}

bool BenchOutputParser::Parse(std::string_view line) {
  if (line.starts_with("WARNING: Assertions are enabled")) return assertions_ = true;
  return ParseResult(line) || ParseSummary(line) || (result_ && ParseDriverLine(line)) ||
         ParseHeader(line);
}

bool BenchOutputParser::ParseDriverLine(std::string_view line) {
  if (TakePrefix(line, "Latency:")) return ReadDriverLatency(line, result_->latency_ns);
  Count ops;
  Real rate;
  if (!Match(line, "Writer: {} operations at {} ops/sec{}", ops, rate, line)) return false;
  BackgroundStats writer{
      .ops = *ops, .ops_per_sec = *rate, .sustained = !line.contains("NOT sustained")};
  Match(line, " (target {},", writer.target_ops_per_sec);
  if (!ReadDriverLatency(line, writer.latency_ns)) return false;
  result_->writer = writer;
  return true;
}

bool BenchOutputParser::ParseHeader(std::string_view line) {
  std::string_view name;
  std::string_view value;
  if (!Match(line, "{}: {}", name, value)) return false;
  if (std::ranges::find(kHeaderNames, name) == std::end(kHeaderNames)) return false;
  const bool opens_run = (name == "RocksDB" && TakePrefix(value, "version ")) ||
                         (name == "Keys" && value.contains(" bytes each"));
  if (opens_run) Recognise();
  // Words such as "Date:" prove nothing by themselves.
  if (context_.source.kind != "db_bench") return false;
  before_record_();
  if (opens_run && (result_ || summarised_)) {
    Close();
    summarised_ = false;
    context_.StartSession();
    details_.clear();
    assertions_ = false;
  }
  if (name == "RocksDB") {
    details_["version"] = value;
    if (!context_.source.rocksdb_version) context_.source.rocksdb_version = value;
  } else if (name == "Date") {
    details_["date"] = IsoDate(value);
  }
  auto option = context_.Start<ParsedOption>();
  option.scope = "db_bench";
  option.name = name;
  option.value = value;
  context_.Emit(std::move(option));
  return true;
}

Result BenchOutputParser::StartResult(std::string_view label) {
  Result result;
  result.benchmark = label.substr(label.find_last_of(" \t") + 1);  // CI logs put a time in front.
  result.details = details_;
  if (assertions_) {
    result.warnings.push_back({"assertions-enabled",
                               "This db_bench was built with assertions, which slow it.",
                               "Measure with a release build."});
  }
  Recognise();
  before_record_();
  context_.EmitAndClear(result_);
  context_.SetTime("");
  if (mean_ && mean_->benchmark != result.benchmark + std::string(kMeanMark))
    context_.EmitAndClear(mean_);
  return result;
}

bool BenchOutputParser::ParseResult(std::string_view line) {
  const size_t unit = line.find("micros/op");
  const size_t colon = unit == kNowhere ? kNowhere : line.rfind(':', unit);
  if (colon == kNowhere) return false;
  Real thread_ns_per_op;
  std::string_view figures;
  const std::string_view label = Trim(line.substr(0, colon));
  if (label.empty() || label.ends_with(']') ||
      !Match(line.substr(colon), ": {} micros/op{}", FromMicros(thread_ns_per_op), figures)) {
    return false;
  }
  result_ = StartResult(label);
  result_->thread_ns_per_op = thread_ns_per_op;
  ReadResultFigures(figures, *result_);
  histograms_of_result_ = 0;
  return true;
}

bool BenchOutputParser::ParseSummary(std::string_view line) {
  if (!line.contains(" runs]")) return false;
  std::string_view label, figures;
  Real runs;
  const bool is_mean = Match(line, "{}[AVG {} runs] : {}", label, runs, figures);
  if (!is_mean && !Match(line, "{}[MEDIAN {} runs] : {}", label, runs, figures)) return false;
  Real rate, margin;
  if (Trim(label).empty() || !ReadSummaryFigure(figures, "ops/sec", rate, margin)) return false;

  const bool follows_run = result_.has_value();
  Result summary = StartResult(Trim(label));
  summary.benchmark += is_mean ? kMeanMark : " [MEDIAN]";
  summary.ops_per_sec = rate;
  summary.counters["runs"] = *runs;
  if (margin) summary.counters["ops_per_sec_half_width"] = *margin;
  if (ReadSummaryFigure(figures.substr(figures.rfind(';') + 1), "MB/sec", rate, margin))
    summary.counters["bytes_per_sec"] = *Scale(rate, kMiB);
  summarised_ = true;

  const double earlier_runs = mean_ ? mean_->counters.at("runs") : 0;
  const bool supersedes =
      is_mean && mean_ &&
      (follows_run ? runs > earlier_runs
                   : runs == earlier_runs && summary.ops_per_sec == mean_->ops_per_sec);
  if (!supersedes) context_.EmitAndClear(mean_);
  if (is_mean) {
    mean_ = std::move(summary);
  } else {
    context_.Emit(std::move(summary));
  }
  return true;
}

bool BenchOutputParser::ParseInterval(std::string_view line) {
  ParsedInterval interval{.line = context_.line};
  Count total_ops;
  Real mean_rate;
  if (!Match(line, "{}... thread {}: ({},{}) ops and ({},{}) ops/second in ({},{}) seconds",
             Skipped(), interval.thread, interval.ops, total_ops, interval.ops_per_sec, mean_rate,
             interval.seconds, interval.end_seconds)) {
    return false;
  }
  Recognise();
  before_record_();
  context_.SetTime(line);
  interval.time = context_.Time();
  context_.Emit(std::move(interval));
  return true;
}

void BenchOutputParser::Claim(ParsedHistogram& histogram) {
  if (!result_ || histogram.name.ends_with("file read")) return;
  histogram.benchmark = result_->benchmark;
  // A mixed benchmark prints one for each operation, and none of them describes the whole.
  const bool only = histograms_of_result_++ == 0;
  result_->latency_ns = only ? histogram.latency_ns : Latency();
  result_->calls = only ? histogram.count : Count();
}

void BenchOutputParser::Close() {
  DropFragment();
  context_.EmitAndClear(result_);
  context_.EmitAndClear(mean_);
}

}  // namespace rocksbench::parse
