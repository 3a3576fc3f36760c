#pragma once

#include "parse/context.h"

namespace rocksbench::parse {

// The version and options that open a LOG. RocksDB prints them when it opens the database, which
// starts a session, and again when it rolls the LOG, which does not.
class LogHeaderParser {
 public:
  explicit LogHeaderParser(Context& context) : context_(context) {}

  // Empty unless the trimmed line opens a header.
  static Text Version(std::string_view line);

  void Open(const std::string& version);
  // Takes a line with its indent, and says whether it belonged to the header.
  bool Parse(std::string_view line, bool starts_message);
  // Call before any other record starts, as its session depends on this.
  void Close() {
    if (undecided_) Decide(true);
  }

 private:
  void ParseOption(std::string_view text);
  bool ParseTableOption(std::string_view line);
  void Add(std::string_view scope, std::string name, std::string_view value);
  void Decide(bool reopened);

  Context& context_;
  bool undecided_ = false;
  std::vector<ParsedOption> held_;  // While undecided.
  size_t held_bytes_ = 0;
  std::string session_id_;
  bool in_family_ = false;
  bool after_heading_ = false;
  Text family_;
  bool in_table_options_ = false;
  std::string table_group_;
};

}  // namespace rocksbench::parse
