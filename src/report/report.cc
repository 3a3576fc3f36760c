#include "report/report.h"

#include "base/text.h"
#include "report/answer.h"
#include "report/findings.h"

namespace rocksbench {
namespace {

Findings Gather(const RunData& run, std::span<const ParsedDocument> files) {
  Findings findings{Analyse(run)};
  for (const ParsedDocument& file : files) {
    if (auto log = SummariseLog(file)) findings.logs.push_back(std::move(*log));
  }
  if (run.conclusion) {
    findings.conclusion = run.conclusion.get();
    findings.lead = std::visit([&](const auto& found) { return LeadOf(found, findings.analysis); },
                               run.conclusion->found);
    findings.answer = findings.lead.answer;
  }
  if (findings.lead.with_comparisons && findings.lead.with_plain_answer &&
      (!findings.analysis.comparisons.empty() || findings.logs.empty())) {
    std::ranges::move(AnswerFor(findings.analysis), std::back_inserter(findings.answer));
  }
  if (findings.ComparesArms()) return findings;
  for (const LogSummary& log : findings.logs) {
    for (const std::string& paragraph : AnswerFor(log))
      findings.answer.push_back((files.size() > 1 ? log.file + ": " : "") + paragraph);
  }
  return findings;
}

}  // namespace

const std::vector<std::string>& ReportFormats() {
  static const std::vector<std::string> formats = {"text", "markdown", "tsv",
                                                   "csv",  "json",     "html"};
  return formats;
}

const std::vector<std::string>& ReportTables() {
  static const std::vector<std::string> tables = {"cells", "levels", "functions", "differences",
                                                  "summary"};
  return tables;
}

Rendered Render(const RunData& run, std::string_view format, const ReportOptions& options) {
  RequireKnown("format", format, ReportFormats());
  if (!options.table.empty()) RequireKnown("table", options.table, ReportTables());
  const Findings findings = Gather(run, options.files);
  if (format == "json") return {AsJson(findings)};
  if (format == "html") return {AsHtml(Compose(findings, true))};
  if (format == "markdown") return {AsMarkdown(Compose(findings, false), options.full)};
  return {format == "text" ? AsText(Compose(findings, false), options.full)
                           : AsRows(findings, options.table,
                                    format == "csv" ? TableFormat::kCsv : TableFormat::kTsv),
          WarningsAsText(findings.analysis.warnings)};
}

}  // namespace rocksbench
