#pragma once

#include "parse/cells.h"
#include "parse/context.h"
#include "parse/line_reader.h"
#include "parse/report_columns.h"

namespace rocksbench::parse {

// benchmark.sh's report.tsv and report.txt, benchmark_compare.sh's summary.tsv, and --report_file.
class ReportParser {
 public:
  explicit ReportParser(Context& context) : context_(context) {}

  // Sets the source's kind when it meets a header.
  void Parse(const Line& line);
  void EndFile() { EndGroup(); }

 private:
  struct Heading {
    std::string text;
    const ReportColumn* column;
  };

  bool ParseHeader(std::string_view line);
  void NoteRowAboveHeader(std::string_view line);
  bool ParseSourcePath(std::string_view line);
  bool RowIsWhole(bool line_ended) const;
  void ParseResult();
  void ParseInterval();
  void ReadFigure(const Heading& heading, std::string_view cell, Result& result);
  std::string_view Cell(ReportColumn::Role role) const;
  char DecimalMark() const;
  void DropRow();
  void EndGroup();

  Context& context_;
  std::string header_line_;
  std::vector<Heading> headings_;
  int64_t rows_above_header_ = 0;
  char separator_ = '\t';
  bool intervals_ = false;
  Cells cells_;
  size_t usual_last_cell_size_ = 10;  // That of the row above; at first, that of a githash.
  char decimal_mark_ = '.';
  Real last_elapsed_;
  // A summary lists its reports, then gives each test one row from each, in that order.
  std::vector<std::string> sources_;
  bool sources_closed_ = false;
  std::vector<Result> group_;
  bool group_regular_ = true;
};

}  // namespace rocksbench::parse
