#include "parse/log_header.h"

#include "parse/scan.h"

namespace rocksbench::parse {

Text LogHeaderParser::Version(std::string_view line) {
  if (!TakePrefix(line, "RocksDB version: ") && !TakePrefix(line, "SpeeDB version: ") &&
      !TakePrefix(line, "Speedb version: ")) {
    return {};
  }
  std::string_view version = TakeWord(line);
  Match(line, " ({})", version);  // Speedb names its own release, then RocksDB's.
  return std::string(version);
}

void LogHeaderParser::Open(const std::string& version) {
  Close();
  if (!context_.source.rocksdb_version) context_.source.rocksdb_version = version;
  undecided_ = true;
  in_family_ = after_heading_ = in_table_options_ = false;
  family_.reset();
}

void LogHeaderParser::Decide(bool reopened) {
  if (!std::exchange(undecided_, false)) return;
  if (reopened) context_.StartSession();
  for (ParsedOption& option : held_) {
    option.session = context_.session;
    context_.Emit(std::move(option));
  }
  held_.clear();
  held_bytes_ = 0;
}

bool LogHeaderParser::Parse(std::string_view line, bool starts_message) {
  std::string_view text = Trim(line);
  if (TakePrefix(text, "Options.")) {
    in_table_options_ = false;
    ParseOption(text);
    return true;
  }
  if (in_table_options_ && !starts_message && ParseTableOption(line)) return true;
  in_table_options_ = TakePrefix(text, "table_factory options:");
  std::string_view value;
  if (in_table_options_) {
    ParseTableOption("  " + std::string(Trim(text)));
  } else if (text.starts_with("--------------- Options for column family [")) {
    Decide(true);
    value = text.substr(text.find('[') + 1);
    family_ = value.substr(0, value.rfind(']'));
    in_family_ = after_heading_ = true;
  } else if (TakePrefix(text, "DB Session ID:")) {
    if (!session_id_.empty()) Decide(session_id_ != text);
    session_id_ = text;
  } else if (TakePrefix(text, "Git sha ")) {
    value = text.substr(text.find(':') + 1);  // Some builds put a label in front.
    if (!context_.source.git_sha && !value.empty()) context_.source.git_sha = value;
  } else {
    return false;
  }
  return true;
}

void LogHeaderParser::ParseOption(std::string_view text) {
  std::string_view name;
  std::string_view value;
  if (!Match(text, "{}:{}", name, value)) return;
  // A family's options start with this one. Only a rolled LOG gives them without a heading.
  if (name == "comparator" && !std::exchange(after_heading_, false)) {
    Decide(false);
    in_family_ = true;
    family_.reset();
  }
  Add(in_family_ ? "column_family" : "db", std::string(Trim(name)), value);
}

bool LogHeaderParser::ParseTableOption(std::string_view line) {
  std::string_view name;
  std::string_view value;
  if (!line.starts_with("  ") || !Match(line, " {}:{}", name, value)) return false;
  name = Trim(name);
  if (line.starts_with("    ")) {
    Add("table", table_group_ + std::string(name), value);
  } else if (name.ends_with("_options") && Trim(value).empty()) {
    table_group_ = std::string(name) + '.';
  } else {
    table_group_.clear();
    Add("table", std::string(name), value);
  }
  return true;
}

void LogHeaderParser::Add(std::string_view scope, std::string name, std::string_view value) {
  constexpr size_t kMostHeldBytes = 1 << 20;
  auto option = context_.Start<ParsedOption>();
  option.scope = scope;
  option.column_family = family_;
  option.name = std::move(name);
  option.value = Trim(value);
  if (!undecided_) return context_.Emit(std::move(option));
  held_bytes_ += sizeof option + option.name.size() + option.value.size();
  held_.push_back(std::move(option));
  if (held_bytes_ > kMostHeldBytes) Decide(true);
}

}  // namespace rocksbench::parse
