#include "parse/report_parser.h"

#include <fmt/core.h>

#include <algorithm>

#include "parse/scan.h"

namespace rocksbench::parse {
namespace {

using Role = ReportColumn::Role;
constexpr size_t kLongestReportLine = 16 << 10;

bool IsAbsent(std::string_view cell) {
  return cell.empty() || cell == "NA" || cell == "N/A" || cell == "#N/A" || cell == "-";
}

// A spreadsheet's errors, such as #VALUE!, are cells.
bool IsComment(std::string_view line) {
  return line.starts_with('#') && (line.size() == 1 || line[1] < 'A' || line[1] > 'Z');
}

bool HoldsText(const ReportColumn* column) {
  return column != nullptr && (column->role == Role::kTest || column->role == Role::kDetail);
}

// From 10.3 the Sum row has one more column, which benchmark.sh does not allow for.
bool ShiftsSumColumns(const Result& result) {
  const auto version = result.details.find("version");
  Count major;
  Count minor;
  return version != result.details.end() && Match(version->second, "{}.{}", major, minor) &&
         std::pair(*major, *minor) >= std::pair<int64_t, int64_t>(10, 3);
}

// benchmark.sh names a test as "readrandom.t16" or "overwrite.t16.s0".
Count ThreadsOfTest(std::string_view test) {
  Count threads;
  Match(test, "{}.t{}", Skipped(), threads);
  return threads;
}

}  // namespace

void ReportParser::Parse(const Line& line) {
  context_.line = line.number;
  if (line.text.size() > kLongestReportLine) return headings_.empty() ? void() : DropRow();
  const size_t first = line.text.find_first_not_of(" \t,;\"");
  if (first == kNowhere || IsComment(line.text.substr(first))) return;
  if (ParseHeader(line.text) || ParseSourcePath(line.text)) return;
  if (headings_.empty()) return NoteRowAboveHeader(line.text);

  SplitCells(line.text, separator_, cells_);
  const auto filled = std::ranges::count_if(cells_, [](auto cell) { return !cell.empty(); });
  if (filled == 1 && line.ended && !IsDigit(line.text[first])) return;  // A title or a note.
  if (!RowIsWhole(line.ended)) return DropRow();
  cells_.resize(headings_.size());
  usual_last_cell_size_ = cells_.back().size();
  decimal_mark_ = DecimalMark();
  intervals_ ? ParseInterval() : ParseResult();
}

bool ReportParser::ParseHeader(std::string_view line) {
  const auto names = [&](std::string_view word) {
    return !std::ranges::search(line, word, {}, [](char c) { return c | 0x20; }).empty();
  };
  if (line != header_line_) {
    if (!names("sec")) return false;
    const auto has = [&](Role role) {
      return std::ranges::any_of(cells_, [&](std::string_view cell) {
        const ReportColumn* column = FindReportColumn(cell);
        return column != nullptr && column->role == role;
      });
    };
    const std::string_view separators = "\t;, ";
    const auto separator = std::ranges::find_if(separators, [&](char candidate) {
      SplitCells(line, candidate, cells_);
      return (has(Role::kRate) && has(Role::kTest)) ||
             (has(Role::kElapsed) && has(Role::kIntervalOps));
    });
    if (separator == separators.end()) return false;
    separator_ = *separator;
    intervals_ = !has(Role::kRate);
    header_line_ = line;
    while (cells_.back().empty()) cells_.pop_back();
    headings_.clear();
    for (const std::string_view cell : cells_) {
      headings_.push_back({std::string(cell), FindReportColumn(cell)});
    }
  }
  context_.source.kind = "report";
  if (const int64_t rows = std::exchange(rows_above_header_, 0)) {
    context_.Warn("row-dropped",
                  fmt::format("Rows above this first header were dropped: {}.", rows),
                  "Move the header above them.");
  }
  EndGroup();
  sources_closed_ = true;
  last_elapsed_ = 0;
  return true;
}

void ReportParser::NoteRowAboveHeader(std::string_view line) {
  constexpr ptrdiff_t kFewestTabs = 10;
  if (HasShape(line, "0") && std::ranges::count(line, '\t') >= kFewestTabs) ++rows_above_header_;
}

bool ReportParser::ParseSourcePath(std::string_view line) {
  constexpr size_t kMostSources = 200;
  line = line.substr(0, line.find_last_not_of(" \t,;\"") + 1);
  if (!line.ends_with("report.tsv") && !line.ends_with("report.txt")) return false;
  line.remove_prefix(line.find_first_not_of(" \t,;\""));
  if (line.contains("\t")) return false;
  EndGroup();
  if (std::exchange(sources_closed_, false)) sources_.clear();
  if (sources_.size() < kMostSources) sources_.emplace_back(line);
  return true;
}

bool ReportParser::RowIsWhole(bool line_ended) const {
  for (size_t i = headings_.size(); i < cells_.size(); ++i) {
    if (!cells_[i].empty()) return false;
  }
  if (separator_ == ' ' && cells_.size() != headings_.size()) return false;
  // Spreadsheets leave out empty cells at the end, and editors the last line feed. That is told
  // from a cut only where no figure or name can have been lost.
  const size_t first_doubtful = line_ended ? cells_.size() : cells_.size() - 1;
  if (!line_ended && cells_.size() < headings_.size()) return false;
  if (!line_ended && cells_.size() == headings_.size() && cells_.back() != "NA" &&
      cells_.back().size() < usual_last_cell_size_) {
    return false;
  }
  for (size_t i = first_doubtful; i < headings_.size(); ++i) {
    const ReportColumn* column = headings_[i].column;
    if (column == nullptr ? !line_ended : column->role != Role::kDetail) return false;
  }
  return true;
}

void ReportParser::DropRow() {
  if (group_.size() < sources_.size()) group_regular_ = false;
  last_elapsed_.reset();
  context_.WarnOfDamage("row-dropped",
                        "This row is cut or does not fit its header, so it was dropped.");
}

std::string_view ReportParser::Cell(Role role) const {
  const auto found = std::ranges::find_if(headings_, [&](const Heading& heading) {
    return heading.column != nullptr && heading.column->role == role;
  });
  return cells_[found - headings_.begin()];
}

// The row's other figures show whether "1,234" is about one or about a thousand.
char ReportParser::DecimalMark() const {
  for (size_t i = 0; i < headings_.size(); ++i) {
    if (headings_[i].column == nullptr || HoldsText(headings_[i].column)) continue;
    if (const char mark = DecimalMarkOf(cells_[i])) return mark;
  }
  return separator_ == ';' ? ',' : '.';
}

void ReportParser::ParseInterval() {
  const auto whole_number = [&](Role role) {
    std::string_view cell = Cell(role);
    const Real value = TakeCellNumber(cell, 0);  // Any mark before three digits groups them.
    return cell.empty() ? value : Real();
  };
  auto interval = context_.Start<ParsedInterval>();
  interval.end_seconds = whole_number(Role::kElapsed);
  interval.ops = Round(whole_number(Role::kIntervalOps));
  if (!interval.end_seconds || !interval.ops) return DropRow();
  // Despite its name, interval_qps counts the whole interval's operations.
  if (last_elapsed_ && interval.end_seconds > last_elapsed_) {
    interval.seconds = *interval.end_seconds - *last_elapsed_;
    interval.ops_per_sec = *interval.ops / *interval.seconds;
  }
  last_elapsed_ = interval.end_seconds;
  context_.Emit(std::move(interval));
}

void ReportParser::ReadFigure(const Heading& heading, std::string_view cell, Result& result) {
  static constexpr ReportColumn kUnknown;
  const ReportColumn& column = heading.column != nullptr ? *heading.column : kUnknown;
  std::string_view rest = cell;
  Real value = column.role == Role::kClock ? TakeClock(rest) : TakeCellNumber(rest, decimal_mark_);
  const Real unit = column.role == Role::kSize ? TakeByteUnit(rest) : Real();
  value = Scale(value, unit.value_or(column.scale));
  if (column.name == "stall_fraction" && Trim(rest) == "%") rest = {};
  if (!value || !rest.empty()) {
    result.details[heading.text] = cell;
    if (heading.column == nullptr) return;
    context_.Warn("cell-unreadable",
                  fmt::format("{} holds '{:.40}', which is no figure.", heading.text, cell),
                  "Correct the cell, or empty it.");
  } else if (column.store != nullptr) {
    column.store(result, *value);
  } else {
    result.counters[heading.column != nullptr ? std::string(column.name) : heading.text] = *value;
  }
}

void ReportParser::ParseResult() {
  Result result;
  result.benchmark = Cell(Role::kTest);
  if (result.benchmark.empty()) return DropRow();
  result.threads = ThreadsOfTest(result.benchmark);
  bool has_githash = false;
  for (size_t i = 0; i < headings_.size(); ++i) {
    const ReportColumn* column = headings_[i].column;
    if (column == nullptr || column->role != Role::kDetail) continue;
    has_githash |= column->name == "githash";
    if (IsAbsent(cells_[i])) continue;
    result.details[std::string(column->name)] =
        column->name == "date" ? IsoDate(cells_[i]) : cells_[i];
    if (column->name == "version" && !context_.source.rocksdb_version) {
      context_.source.rocksdb_version = cells_[i];
    }
  }

  const auto job = result.details.find("job_id");
  const bool own = job != result.details.end() && job->second.starts_with(kOwnJobPrefix);
  if (own) result.details["source"] = job->second.substr(kOwnJobPrefix.size());

  const bool shifted = !own && ShiftsSumColumns(result);
  bool set_aside = false;
  for (size_t i = 0; i < headings_.size(); ++i) {
    const auto& [text, column] = headings_[i];
    if (text.empty() || HoldsText(column) || IsAbsent(cells_[i]) || cells_[i] == "failed") continue;
    if (shifted && column != nullptr && column->follows_write_column) {
      result.details[text] = cells_[i];
      set_aside = true;
    } else {
      ReadFigure(headings_[i], cells_[i], result);
    }
  }

  if (!result.ops_per_sec) {
    result.valid = false;
    result.warnings.push_back(
        {"run-failed", "The row has no throughput.", "See the test's own output."});
  }
  if (set_aside) {
    result.warnings.push_back({"columns-shifted",
                               "From RocksDB 10.3, benchmark.sh reads c_wsecs, c_csecs, b_rgb and "
                               "b_wgb from the wrong columns, so they are kept only as text.",
                               "Parse the test's own output for these figures."});
  }
  if (!own && has_githash && result.lsm &&
      result.lsm->w_amp) {  // That column came with the same release.
    result.warnings.push_back({"w-amp-overstated",
                               "From 7.5, benchmark.sh counts flushes twice in w_amp.",
                               "Parse the test's own output for RocksDB's figure."});
  }
  group_.push_back(std::move(result));
  if (group_.size() > sources_.size()) {
    EndGroup();
    group_regular_ = false;
  }
}

void ReportParser::EndGroup() {
  const bool one_from_each = group_regular_ && group_.size() == sources_.size();
  for (size_t i = 0; i < group_.size(); ++i) {
    if (one_from_each) group_[i].details["source"] = sources_[i];
    context_.Emit(std::move(group_[i]));
  }
  group_.clear();
  group_regular_ = true;
}

}  // namespace rocksbench::parse
