#include "parse/parse.h"

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "parse/collector.h"
#include "parse/report_parser.h"
#include "parse/scan.h"
#include "parse/text_parser.h"

namespace rocksbench {
namespace {

constexpr std::string_view kReport = "report";
constexpr size_t kMostUnknownBytes = 64 << 20;

// For LOG.old.<microseconds> and LOG, plain or gzipped: their order, from the oldest.
Count LogOrder(const std::filesystem::path& path) {
  const std::string name = path.extension() == ".gz" ? path.stem() : path.filename();
  Count order;
  if (name == "LOG") return INT64_MAX;
  return parse::Match(name, "LOG.old.{}", order) ? order : Count();
}

// Those of `paths` that are LOGs.
std::vector<std::string> LogsInOrder(const std::vector<std::string>& paths) {
  std::map<int64_t, std::string> logs;
  for (const std::string& path : paths) {
    const Count order = LogOrder(path);
    // Not both copies of one file.
    if (order && (!logs.contains(*order) || logs[*order].ends_with(".gz"))) logs[*order] = path;
  }
  std::vector<std::string> ordered;
  ordered.reserve(logs.size());
  for (const auto& [order, path] : logs) ordered.push_back(path);
  return ordered;
}

std::vector<std::string> FilesOf(const std::string& path) {
  std::error_code error;  // Opening the file reports it.
  if (path == "-" || !std::filesystem::is_directory(path, error)) return {path};
  std::vector<std::string> files;
  for (const auto& entry : std::filesystem::directory_iterator(path, error))
    files.push_back(entry.path());
  if (error) throw InputError("cannot read {}: {}", path, error.message());
  files = LogsInOrder(files);
  if (!files.empty()) return files;
  throw InputError(
      "{} has no LOG or LOG.old.* file. Name a database folder, or the files themselves.", path);
}

[[noreturn]] void RefuseUnknownKind(const std::string& path, std::string_view where) {
  throw InputError(
      "{}: found nothing known{}. Expected a RocksDB LOG, db_bench's output, a report.tsv or "
      "summary.tsv (with the columns ops_sec and test), or a --report_file CSV (with secs_elapsed "
      "and interval_qps), as UTF-8 text, plain or gzipped.",
      path, where);
}

// Reads the files as one text, under the name `path`.
ParsedSource ParseAsOne(const std::string& path, const std::vector<std::string>& files,
                        const RecordSink& sink) {
  parse::Context context(sink);
  parse::TextParser text(context);
  parse::ReportParser report(context);
  const std::string& kind = context.source.kind;
  size_t unknown_bytes = 0;

  for (const std::string& file : files) {
    context.source.file = file;
    parse::LineReader reader(file);
    parse::CollectorFilter collector(context);
    parse::Line line;
    while (reader.Next(line)) {
      collector.Strip(line);
      if (kind.empty() || kind == kReport) report.Parse(line);
      if (kind != kReport) text.Parse(line);
      if (line.meets_zeros && !kind.empty()) {
        context.line = line.number;
        context.Warn("zero-bytes", "The file has a run of NUL bytes here, which was passed over.",
                     "A crash leaves those in place of text that was not yet on storage.");
      }
      if (!kind.empty()) continue;
      unknown_bytes += line.text.size() + 1;
      if (unknown_bytes + reader.zeros_passed() > kMostUnknownBytes) {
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

ParsedDocument DocumentOf(const std::string& path, const std::vector<std::string>& files) {
  ParsedDocument document{.files = files};
  const auto collect = [&]<class T>(T& record) {
    std::get<std::vector<T>&>(document.Tie()).push_back(std::move(record));
  };
  const ParsedSource source =
      ParseAsOne(path, files,
                 [&](const ParsedSource&, ParsedRecord&& record) { std::visit(collect, record); });
  std::tie(document.kind, document.file, document.rocksdb_version, document.git_sha) = source.Tie();
  return document;
}

}  // namespace

ParsedSource ParseStream(const std::string& path, const RecordSink& sink) {
  return ParseAsOne(path, FilesOf(path), sink);
}

ParsedDocument ParseDocument(const std::string& path) { return DocumentOf(path, FilesOf(path)); }

std::vector<ParsedDocument> ParseDocuments(const std::vector<std::string>& paths) {
  const auto folder_of = [](const std::string& path) {
    return std::filesystem::path(path).parent_path();
  };
  std::map<std::filesystem::path, std::vector<std::string>> logs;
  for (const std::string& path : paths) {
    if (LogOrder(path)) logs[folder_of(path)].push_back(path);
  }
  std::vector<ParsedDocument> documents;
  for (const std::string& path : paths) {
    if (!LogOrder(path) || logs[folder_of(path)].size() == 1) {
      documents.push_back(ParseDocument(path));
    } else if (const auto together = std::exchange(logs[folder_of(path)], {}); !together.empty()) {
      documents.push_back(DocumentOf(folder_of(path) / "LOG*", LogsInOrder(together)));
    }
  }
  return documents;
}

}  // namespace rocksbench
