#pragma once

#include <memory>

#include "parse/parse.h"

namespace rocksbench {

// Writes the records of any number of files in one format.
class ParsedWriter {
 public:
  using Output = std::function<void(std::string_view)>;

  static const std::vector<std::string> kFormats;
  static const std::vector<std::string> kTables;

  // With an empty `table`, JSON has every record, and CSV and TSV have the table that suits the
  // first file. Throws InputError for an unknown name.
  static std::unique_ptr<ParsedWriter> Make(const std::string& format, const std::string& table,
                                            Output output);
  virtual ~ParsedWriter() = default;

  virtual void Add(const ParsedSource& source, const ParsedRecord& record) = 0;
  // `source` is null for a file that was refused part way.
  virtual void EndFile(const ParsedSource* source) = 0;
  // The table that was picked for want of a named one, if the file just ended gave it no row.
  virtual Text UnsuitedTable() const { return {}; }
  virtual void Finish() { Flush(); }

 protected:
  explicit ParsedWriter(Output output) : output_(std::move(output)) {}
  void Flush();
  void FlushIfFull();

  Output output_;
  std::string buffer_;
};

}  // namespace rocksbench
