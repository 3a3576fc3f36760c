#pragma once

#include <span>
#include <vector>

#include "records/parsed.h"
#include "records/run_data.h"

namespace rocksbench {

// text, markdown, tsv, csv, json and html.
const std::vector<std::string>& ReportFormats();
// What TSV and CSV can hold: cells, levels, functions, differences and summary.
const std::vector<std::string>& ReportTables();

struct ReportOptions {
  bool full = false;                      // Text and Markdown keep every table and row.
  std::string table;                      // For TSV and CSV. By default cells, or levels for LOGs.
  std::span<const ParsedDocument> files;  // Summarised beside the run.
};

struct Rendered {
  std::string output;
  std::string warnings;  // For standard error; empty for the formats that hold their warnings.
};

// Judges by the manifest's metric and threshold. Throws InputError for an unknown format or table.
Rendered Render(const RunData& run, std::string_view format, const ReportOptions& options = {});

}  // namespace rocksbench
