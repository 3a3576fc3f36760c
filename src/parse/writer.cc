#include "parse/writer.h"

#include <algorithm>

#include "base/json_writer.h"
#include "base/table.h"
#include "base/text.h"
#include "parse/tidy_rows.h"

namespace rocksbench {
namespace parse {
namespace {

constexpr size_t kOutputChunk = 64 << 10;

// For each type of ParsedRecord, in its order: its "type", and its list in a document.
constexpr std::pair<std::string_view, std::string_view> kRecordNames[] = {
    {"warning", "warnings"},
    {"option", "options"},
    {"compaction_stats", "compaction_stats"},
    {"db_stats", "db_stats"},
    {"job", "jobs"},
    {"stall", "stalls"},
    {"block_cache", "block_caches"},
    {"statistics", "statistics"},
    {"histogram", "histograms"},
    {"result", "results"},
    {"progress", "intervals"},
};
static_assert(std::size(kRecordNames) == std::variant_size_v<ParsedRecord>);

// One document a line. It holds a file's output until the file ends, to group it into lists.
class DocumentWriter : public ParsedWriter {
 public:
  explicit DocumentWriter(Output output) : ParsedWriter(std::move(output)) {}

  void Add(const ParsedSource&, const ParsedRecord& record) override {
    std::vector<std::string>& chunks = lists_[record.index()];
    if (chunks.empty() || chunks.back().size() > kOutputChunk) {
      if (!chunks.empty()) chunks.back().shrink_to_fit();
      chunks.emplace_back();
    }
    std::visit([&](const auto& value) { AppendJson(chunks.back(), value); }, record);
    chunks.back() += ',';
  }

  void EndFile(const ParsedSource* source) override {
    auto lists = std::exchange(lists_, {});
    if (source == nullptr) return;
    buffer_ += '{';
    AppendJsonMember(buffer_, "schema", kSchemaVersion);
    AppendJsonMembers(buffer_, *source);
    for (size_t i = 0; i < lists.size(); ++i) {
      AppendJson(buffer_, kRecordNames[i].second);
      buffer_ += ":[";
      Flush();
      if (!lists[i].empty()) lists[i].back().pop_back();
      for (const std::string& chunk : lists[i]) output_(chunk);
      buffer_ += "],";
    }
    CloseJson(buffer_, '}');
    buffer_ += '\n';
  }

 private:
  std::array<std::vector<std::string>, std::size(kRecordNames)> lists_;
};

// One record a line, and after each file's records one that describes the file.
class RecordWriter : public ParsedWriter {
 public:
  explicit RecordWriter(Output output) : ParsedWriter(std::move(output)) {}

  void Add(const ParsedSource& source, const ParsedRecord& record) override {
    Open(kRecordNames[record.index()].first);
    AppendJsonMember(buffer_, "file", source.file);
    std::visit([&](const auto& value) { Close(value); }, record);
  }

  void EndFile(const ParsedSource* source) override {
    if (source == nullptr) return;
    Open("document");
    Close(*source);
  }

 private:
  void Open(std::string_view type) {
    buffer_ += '{';
    AppendJsonMember(buffer_, "schema", kSchemaVersion);
    AppendJsonMember(buffer_, "type", type);
  }

  void Close(const Record auto& record) {
    AppendJsonMembers(buffer_, record);
    CloseJson(buffer_, '}');
    buffer_ += '\n';
    FlushIfFull();
  }
};

// One flat table: CSV, TSV, an object a line, or an array of those objects.
class TidyWriter : public ParsedWriter {
 public:
  TidyWriter(const std::string& format, std::optional<Table> table, Output output)
      : ParsedWriter(std::move(output)),
        array_(format == "json"),
        named_(table.has_value()),
        table_(table) {
    if (format == "csv") cells_.emplace(TableFormat::kCsv, buffer_);
    if (format == "tsv") cells_.emplace(TableFormat::kTsv, buffer_);
  }

  void Add(const ParsedSource& source, const ParsedRecord& record) override {
    if (std::holds_alternative<ParseWarning>(record)) return;
    Begin(source.kind, std::holds_alternative<ParsedInterval>(record));
    const auto write = [&](const auto&... parts) {
      cells_ ? WriteCells(source.file, parts...) : WriteObject(source.file, parts...);
      file_has_rows_ = true;
      FlushIfFull();
    };
    std::visit([&](const auto& value) { ForEachRow(*table_, value, write); }, record);
  }

  void EndFile(const ParsedSource* source) override {
    if (source != nullptr) Begin(source->kind, false);
    unsuited_ = !std::exchange(file_has_rows_, false) && !named_ && source != nullptr;
  }

  Text UnsuitedTable() const override {
    return unsuited_ ? kTables[static_cast<size_t>(*table_)] : Text();
  }

  void Finish() override {
    if (array_ && begun_) buffer_ += "\n]\n";
    Flush();
  }

 private:
  void Begin(const std::string& kind, bool opens_with_interval) {
    if (std::exchange(begun_, true)) return;
    if (!table_) {
      table_ = kind == "log"                             ? Table::kLevels
               : kind == "report" && opens_with_interval ? Table::kIntervals
                                                         : Table::kResults;
    }
    if (array_) buffer_ += '[';
    if (!cells_) return;
    cells_->Cell("file");
    WithBlankRow(*table_, [&](const auto&... parts) {
      (ForEachField(parts, [&](std::string_view name, const auto&) { cells_->Cell(name); }), ...);
    });
    cells_->EndRow();
  }

  void WriteCells(const std::string& file, const auto&... parts) {
    const auto cell = [&]<class T>(std::string_view, const T& value) {
      if constexpr (requires { typename T::mapped_type; }) {
        std::string json;
        if (!value.empty()) AppendJson(json, value);
        cells_->Cell(json);
      } else {
        cells_->Cell(value);
      }
    };
    cells_->Cell(file);
    (ForEachField(parts, cell), ...);
    cells_->EndRow();
  }

  void WriteObject(const std::string& file, const auto&... parts) {
    if (array_) buffer_ += std::exchange(has_rows_, true) ? ",\n" : "\n";
    buffer_ += '{';
    AppendJsonMember(buffer_, "schema", kSchemaVersion);
    AppendJsonMember(buffer_, "file", file);
    (AppendJsonMembers(buffer_, parts), ...);
    CloseJson(buffer_, '}');
    if (!array_) buffer_ += '\n';
  }

  bool array_;
  bool named_;
  std::optional<Table> table_;
  std::optional<TableWriter> cells_;
  bool begun_ = false;
  bool has_rows_ = false;
  bool file_has_rows_ = false;
  bool unsuited_ = false;
};

}  // namespace
}  // namespace parse

const std::vector<std::string> ParsedWriter::kFormats = {"json", "jsonl", "csv", "tsv"};
// In the order of Table.
const std::vector<std::string> ParsedWriter::kTables = {"levels",  "jobs",    "stalls",
                                                        "results", "options", "intervals"};

std::unique_ptr<ParsedWriter> ParsedWriter::Make(const std::string& format,
                                                 const std::string& table, Output output) {
  RequireKnown("format", format, kFormats);
  std::optional<parse::Table> chosen;
  if (!table.empty()) {
    RequireKnown("table", table, kTables);
    chosen = static_cast<parse::Table>(std::ranges::find(kTables, table) - kTables.begin());
  } else if (format == "json") {
    return std::make_unique<parse::DocumentWriter>(std::move(output));
  } else if (format == "jsonl") {
    return std::make_unique<parse::RecordWriter>(std::move(output));
  }
  return std::make_unique<parse::TidyWriter>(format, chosen, std::move(output));
}

void ParsedWriter::Flush() {
  output_(buffer_);
  buffer_.clear();
}

void ParsedWriter::FlushIfFull() {
  if (buffer_.size() >= parse::kOutputChunk) Flush();
}

}  // namespace rocksbench
