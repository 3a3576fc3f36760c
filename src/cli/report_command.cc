#include <fmt/format.h>

#include "analysis/analysis.h"
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "commands.h"
#include "logs/parsed_files.h"
#include "parse/parse.h"
#include "report/report.h"
#include "results/folder_reader.h"
#include "results/folder_search.h"
#include "results/pooling.h"

namespace rocksbench {
namespace {

struct ReportRequest {
  std::vector<std::string> paths;
  std::string format = "text";
  std::optional<std::string> metric, threshold, fail_on;
  ReportOptions options;
};

void CheckReportRequest(const ReportRequest& request) {
  RequireKnown("format", request.format, ReportFormats());
  if (request.metric) FindMetric(*request.metric);
  if (request.fail_on) RequireKnown("--fail-on verdict", *request.fail_on, {"slower"});
  if (!request.options.table.empty() && request.format != "csv" && request.format != "tsv") {
    throw InputError("--table picks what TSV or CSV holds. Add --format tsv or --format csv.");
  }
}

// A folder that holds runs, as ./results does, stands for the newest of them.
std::vector<std::string> WithRunsForTheirParents(const std::vector<std::string>& paths) {
  std::vector<std::string> found;
  for (const std::string& path : paths) {
    NewestRun run = IsResultFolder(path) ? NewestRun() : FindNewestRun(path);
    if (run.other_folders > 0) {
      fmt::print(stderr, "{} holds several runs. This is the newest: {}\n", path,
                 ShellCommand(run.folders));
    }
    if (run.folders.empty()) run.folders = {path};
    found.insert(found.end(), run.folders.begin(), run.folders.end());
  }
  return found;
}

RunData ReadReportInput(const std::vector<std::string>& paths, std::vector<ParsedDocument>& files) {
  const auto folder = std::ranges::find_if(paths, IsResultFolder);
  if (folder == paths.end()) {
    files = ParseDocuments(paths);
    return RunFromParsed(files);
  }
  if (const auto other = std::ranges::find_if_not(paths, IsResultFolder); other != paths.end()) {
    throw InputError("{} is a result folder, but {} is not: it has no {}. Report them apart.",
                     *folder, *other, kManifestFile);
  }
  return PoolFolders(std::vector<std::filesystem::path>(paths.begin(), paths.end()));
}

void PrintReport(ReportRequest request) {
  CheckReportRequest(request);
  const Real threshold = request.threshold ? ParseShare(*request.threshold) : Real();
  std::vector<ParsedDocument> files;
  RunData run = ReadReportInput(WithRunsForTheirParents(request.paths), files);
  run.manifest.metric = request.metric.value_or(run.manifest.metric);
  run.manifest.threshold = threshold.value_or(run.manifest.threshold);
  request.options.files = files;
  PrintRendered(Render(run, request.format, request.options));
  if (request.fail_on) FailOnSlower(run);
}

}  // namespace

void PrintRendered(const Rendered& rendered) {
  if (std::fwrite(rendered.output.data(), 1, rendered.output.size(), stdout) <
          rendered.output.size() ||
      std::fflush(stdout) != 0) {
    throw RunError("cannot write to standard output: {}", std::strerror(errno));
  }
  std::fputs(rendered.warnings.c_str(), stderr);
}

void AddReportCommand(CLI::App& app) {
  const auto request = std::make_shared<ReportRequest>();

  CLI::App& command =
      *app.add_subcommand("report", "Report on result folders, LOGs or db_bench output");
  command
      .add_option("PATH", request->paths,
                  "A result folder or its shards; or files that `parse` reads")
      ->required();
  command.add_option("--format", request->format, "Text by default")
      ->type_name(OneOf(ReportFormats()));
  command
      .add_option(
          "--metric", request->metric,
          "What the verdict judges, or a kind's latency such as get.p99; by default, as in the run")
      ->type_name(OneOf(MetricNames()));
  command.add_option("--threshold", request->threshold,
                     "The least change that matters, such as 2%");
  command.add_option("--fail-on", request->fail_on, "Exit 3 when an arm has this verdict")
      ->type_name("slower");
  command.add_flag("--full", request->options.full,
                   "Keep every table and row in text and Markdown");
  command.add_option("--table", request->options.table, "What TSV or CSV holds")
      ->type_name(OneOf(ReportTables()));
  command.callback([request] { PrintReport(*request); });
}

}  // namespace rocksbench
