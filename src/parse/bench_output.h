#pragma once

#include "parse/context.h"

namespace rocksbench::parse {

// db_bench's own lines: its header, results and interval reports.
class BenchOutputParser {
 public:
  // `before_record` closes what other parsers have open.
  BenchOutputParser(Context& context, std::function<void()> before_record)
      : context_(context), before_record_(std::move(before_record)) {}

  // Standard error can land in the middle of a line of standard output. This takes out progress and
  // interval reports, and returns the line once it is whole again, valid until the next call.
  std::optional<std::string_view> Untangle(std::string_view line, bool fed);

  // Takes a trimmed line, and says whether it was db_bench's.
  bool Parse(std::string_view line);
  // Gives a "Microseconds per" histogram to the result above it.
  void Claim(ParsedHistogram& histogram);
  void Close();

 private:
  bool ParseHeader(std::string_view line);
  bool ParseResult(std::string_view line);
  bool ParseSummary(std::string_view line);  // The mean or the median of a repeated benchmark.
  Result StartResult(std::string_view label);
  bool ParseDriverLine(std::string_view line);  // What rocksbench-driver adds under a result.
  bool ParseInterval(std::string_view line);
  void DropFragment();
  void Recognise();

  Context& context_;
  std::function<void()> before_record_;
  std::string fragment_;
  std::string joined_;
  bool fragment_before_interval_ = false;
  TextMap details_;
  bool assertions_ = false;
  std::optional<Result> result_;
  // db_bench prints the mean so far after each run, so one is held until it is the last.
  std::optional<Result> mean_;
  bool summarised_ = false;  // Since the last header.
  int histograms_of_result_ = 0;
};

}  // namespace rocksbench::parse
