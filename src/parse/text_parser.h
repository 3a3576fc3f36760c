#pragma once

#include "parse/bench_output.h"
#include "parse/histograms.h"
#include "parse/jobs.h"
#include "parse/line_reader.h"
#include "parse/log_header.h"
#include "parse/stats_dump.h"

namespace rocksbench::parse {

// Hands each line of a LOG or of db_bench's output to the parser that knows it. The two kinds share
// their statistics and are often pasted together, so one class reads both.
class TextParser {
 public:
  explicit TextParser(Context& context);

  void Parse(const Line& line);
  void EndFile();

 private:
  void ParseMessage(std::string_view body);
  void ParseFamilyMessage(std::string_view body);
  bool ParseHeader(std::string_view line, bool starts_message);
  void ParseUnprefixed(std::string_view tangled, bool fed = true);
  bool AtMessageLimit() const;
  void ReleaseHeldLine(bool message_ended);
  void CloseBlocks(bool warned = false);
  void RecogniseLog();

  Context& context_;
  LogHeaderParser header_;
  JobTracker jobs_;
  StatsDumpParser dump_;
  StatisticsParser statistics_;
  BenchOutputParser bench_;
  HistogramParser histograms_;
  bool blocks_open_ = false;
  size_t message_bytes_ = 0;  // 0 outside a message.
  // A line that ends at RocksDB's limit for a message. The next line shows whether it was cut.
  Text held_line_;
  int64_t held_line_number_ = 0;
};

}  // namespace rocksbench::parse
