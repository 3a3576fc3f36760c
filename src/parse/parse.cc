#include "parse/parse.h"

#include <algorithm>
#include <filesystem>

#include "parse/report_parser.h"
#include "parse/scan.h"
#include "parse/text_parser.h"
#include "records/error.h"

namespace rocksbench {
namespace {

constexpr std::string_view kReport = "report";
constexpr size_t kMostUnknownBytes = 64 << 20;

// LOG.old.<microseconds> from the oldest, then LOG. Any of them may be gzipped.
std::vector<std::string> LogsOfFolder(const std::string& folder) {
  std::map<std::pair<int64_t, std::string>, std::string> logs;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    std::string name = entry.path().filename();
    if (name.ends_with(".gz")) name.resize(name.size() - 3);
    Count order;
    if (name == "LOG") order = INT64_MAX;
    if (!order && !parse::Match(name, "LOG.old.{}", order)) continue;
    std::string& path = logs[{*order, name}];
    if (path.empty() || path.ends_with(".gz")) path = entry.path();  // Not both copies of one file.
  }
  if (error) throw InputError("cannot read {}: {}", folder, error.message());
  if (logs.empty()) {
    throw InputError(
        "{} has no LOG or LOG.old.* file. Name a database folder, or the files themselves.",
        folder);
  }
  std::vector<std::string> paths;
  paths.reserve(logs.size());
  for (const auto& [order, path] : logs) paths.push_back(path);
  return paths;
}

[[noreturn]] void RefuseUnknownKind(const std::string& path, std::string_view where) {
  throw InputError(
      "{}: found nothing known{}. Expected a RocksDB LOG, db_bench's output, a report.tsv or "
      "summary.tsv (with the columns ops_sec and test), or a --report_file CSV (with secs_elapsed "
      "and interval_qps), as UTF-8 text, plain or gzipped.",
      path, where);
}

}  // namespace

ParsedSource ParseStream(const std::string& path, const RecordSink& sink) {
  std::error_code ignored;  // Opening the file reports it.
  const bool folder = path != "-" && std::filesystem::is_directory(path, ignored);
  parse::Context context(sink);
  parse::TextParser text(context);
  parse::ReportParser report(context);
  const std::string& kind = context.source.kind;
  size_t unknown_bytes = 0;

  for (const std::string& file : folder ? LogsOfFolder(path) : std::vector{path}) {
    context.source.file = file;
    parse::LineReader reader(file);
    parse::Line line;
    while (reader.Next(line)) {
      if (kind.empty() || kind == kReport) report.Parse(line);
      if (kind != kReport) text.Parse(line);
      if (kind.empty()) unknown_bytes += line.text.size() + 1;
      if (unknown_bytes > kMostUnknownBytes) {
        RefuseUnknownKind(file, fmt::format(" in the first {} MiB", kMostUnknownBytes >> 20));
      }
    }
    text.EndFile();
    report.EndFile();
    if (reader.damage().empty()) continue;
    if (kind.empty()) RefuseUnknownKind(file, " before its gzip data " + reader.damage());
    context.line = line.number;
    context.WarnOfDamage("gzip-broken", "The gzip data " + reader.damage() + " here.");
  }
  if (kind.empty()) RefuseUnknownKind(path, "");
  context.source.file = path;
  return context.source;
}

ParsedDocument ParseDocument(const std::string& path) {
  ParsedDocument document;
  const auto collect = [&]<class T>(T& record) {
    std::get<std::vector<T>&>(document.Tie()).push_back(std::move(record));
  };
  const ParsedSource source = ParseStream(
      path, [&](const ParsedSource&, ParsedRecord&& record) { std::visit(collect, record); });
  std::tie(document.kind, document.file, document.rocksdb_version, document.git_sha) = source.Tie();
  return document;
}

}  // namespace rocksbench
