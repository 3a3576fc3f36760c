#pragma once

#include <vector>

#include "records/parsed.h"

namespace rocksbench::parse {

struct LevelColumn;

// The columns of a compaction stats table, as its header names them.
class LevelTable {
 public:
  // Empty unless `line` is such a header.
  static std::optional<LevelTable> FromHeader(std::string_view line);

  bool by_priority() const { return by_priority_; }

  // Whether `line` is meant as a row, whole or not.
  bool HasLabel(std::string_view line) const;
  // Empty unless the row has exactly one readable value for each column.
  std::optional<ParsedLevel> ReadRow(std::string_view line) const;

 private:
  struct Heading {
    const LevelColumn* known;
    std::string unknown;
  };
  std::vector<Heading> headings_;
  size_t label_index_ = 0;
  bool by_priority_ = false;
};

}  // namespace rocksbench::parse
