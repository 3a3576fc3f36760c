#pragma once

#include "parse/context.h"

namespace rocksbench::parse {

// The tickers and histograms of a Statistics object, one a line.
class StatisticsParser {
 public:
  explicit StatisticsParser(Context& context) : context_(context) {}

  // Takes a trimmed line, and says whether it was one of them.
  bool Parse(std::string_view line);
  void Close() { context_.EmitAndClear(block_); }

 private:
  Context& context_;
  std::optional<ParsedStatistics> block_;
};

// A latency histogram's title and its Count, Min and Percentiles lines. Buckets are passed over.
class HistogramParser {
 public:
  using Finished = std::function<void(ParsedHistogram&&)>;
  HistogramParser(Context& context, Finished finished)
      : context_(context), finished_(std::move(finished)) {}

  // Takes a trimmed line, and says whether it was one of those.
  bool Parse(std::string_view line);
  void Close();

 private:
  bool ParseFigures(std::string_view line);
  void Open(std::string name, const Text& family);

  Context& context_;
  Finished finished_;
  Text family_;
  std::optional<ParsedHistogram> histogram_;
};

}  // namespace rocksbench::parse
