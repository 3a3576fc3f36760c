#pragma once

#include <vector>

#include "base/fields.h"
#include "records/warning.h"

// A report for people, before it is given a format. Every string but an svg is plain text.
namespace rocksbench {

enum class Tone { kPlain, kGood, kBad };

struct Entry {
  std::string text;
  Tone tone = Tone::kPlain;  // It only repeats what the text says.
  Real number;               // What the text rounds, for copying.
  std::string_view unit;     // The number's, where it has one.
};

struct Column {
  std::string heading;
  bool numeric = true;
};

struct Row {
  std::string group;  // A heading that neighbouring rows share; it may be empty.
  std::vector<Entry> entries;
};

struct Term {
  std::string_view word, meaning;
};

// The first column names the rows.
struct Table {
  std::string title;
  std::vector<Column> columns;
  std::vector<Row> rows;
  std::vector<std::string> footnotes;
  size_t brief_rows = 60;   // What a terminal shows. With none, other formats fold the table away.
  bool is_legend = false;   // Its two columns are labels and what they stand for.
  std::vector<Term> terms;  // The words that it is the first to use. Only the HTML page shows them.
};

struct Point {
  double x = 0;  // In a chart with categories, the index of one.
  Real y;
  Real low, high;
  bool stall = false, compaction = false;
  bool measured = true;  // Whether the stretch that ends here counts toward the results.
  ROCKSBENCH_FIELDS(x, y, low, high, stall, compaction, measured)
};

struct Series {
  std::string name;
  int64_t style = 0;  // Picks the colour and the marker, so that an arm keeps them in every chart.
  bool dashed = false;
  std::vector<Point> points;
  ROCKSBENCH_FIELDS(name, style, dashed, points)
};

// assets/charts.js draws these.
struct Chart {
  std::string kind;  // "ratios", "lines", "timeline" or "bars"
  std::string title;
  std::string x_label, y_label;
  std::string unit;  // Of y: a key of UNITS there.
  bool logarithmic = false;
  Real threshold;
  std::vector<std::string> categories;  // Empty when x is a number.
  std::vector<Series> series;
  Real clock_origin;               // Where x is a time of day: its 0, in seconds since 1970.
  std::vector<double> reopenings;  // Each x at which a database was opened again.
  bool wide = false;               // It takes a row of its own.
  ROCKSBENCH_FIELDS(kind, title, x_label, y_label, unit, logarithmic, threshold, categories, series,
                    clock_origin, reopenings, wide)
};

struct Picture {
  std::string title;
  std::string svg;  // Markup, with its texts escaped.
  bool compares = false;
};

// Only the HTML page shows a section's title, caption, charts and pictures.
struct Section {
  std::string title;
  std::string caption;
  std::vector<Chart> charts;
  std::vector<Table> tables;
  std::vector<Picture> pictures;
};

struct Document {
  std::string title;
  std::string caveat;  // Of the whole report, so it follows the title. It may be empty.
  std::vector<std::string> setting;  // What was run, and where.
  std::vector<std::string> answer;   // Paragraphs.
  std::vector<Warning> warnings;
  std::vector<std::string> notes;
  std::vector<Section> sections;
  std::string command;           // For a shell; empty when unknown.
  std::string command_needs;     // A sentence, on what another machine must have. It may be empty.
  std::string db_bench_command;  // Empty unless one was pasted.
};

// Warnings are left to WarningsAsText. Unless `full`, tables stop at their brief_rows.
std::string AsText(const Document& document, bool full);
std::string WarningsAsText(const std::vector<Warning>& warnings);
// Unless `full`, it leaves out what would not fit in a GitHub comment, and for a db_bench command
// all but one screen.
std::string AsMarkdown(const Document& document, bool full);
std::string AsHtml(const Document& document);

}  // namespace rocksbench
