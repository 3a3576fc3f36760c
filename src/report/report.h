#pragma once

#include <vector>

#include "records/run_data.h"

namespace rocksbench {

// text, markdown, tsv, csv, json and html.
const std::vector<std::string>& ReportFormats();

struct Rendered {
  std::string output;
  std::string warnings;  // For standard error; empty for the formats that hold their warnings.
};

// Judges by the manifest's metric and threshold. Throws InputError for an unknown format.
Rendered Render(const RunData& run, std::string_view format);

}  // namespace rocksbench
