#pragma once

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include "report/report.h"

// Each adds one subcommand. Its callback reports a failure by throwing Error.
namespace rocksbench {

// `pasted` are the words after "--".
void AddRunCommand(CLI::App& app, const std::vector<std::string>& pasted);
void AddStudiesCommand(CLI::App& app);
void AddCalibrateCommand(CLI::App& app);
void AddBisectCommand(CLI::App& app, const std::vector<std::string>& pasted);
void AddCapacityCommand(CLI::App& app);
void AddTuneCommand(CLI::App& app);
void AddReleasesCommand(CLI::App& app);
void AddReportCommand(CLI::App& app);
void AddHistoryCommand(CLI::App& app);
void AddParseCommand(CLI::App& app);
void AddGenerateCommand(CLI::App& app);

// Ends the --help of this command, and of all below it, with examples.
void AddExamples(CLI::App& command, const std::string& words = "");

// "a|b", as --help shows an option's choices.
inline std::string OneOf(const std::vector<std::string>& names) {
  return fmt::format("{}", fmt::join(names, "|"));
}

// The report to standard output, and its warnings to standard error.
void PrintRendered(const Rendered& rendered);

}  // namespace rocksbench
