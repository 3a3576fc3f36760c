#pragma once

#include <CLI/CLI.hpp>

// Each adds one subcommand. Its callback reports a failure by throwing Error.
namespace rocksbench {

// Run and measure.

// Read results.
void AddReportCommand(CLI::App& app);

// Read RocksDB's own text.
void AddParseCommand(CLI::App& app);

}  // namespace rocksbench
