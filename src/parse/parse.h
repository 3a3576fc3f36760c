#pragma once

#include <functional>
#include <string>
#include <variant>

#include "records/parsed.h"

namespace rocksbench {

// Reads a LOG, db_bench output or a report, plain or gzipped; "-" is standard input, and a database
// folder gives its LOGs in order. Throws InputError when it is unreadable or of no known kind.
ParsedDocument ParseDocument(const std::string& path);
// One for each path, but the LOGs of one folder make one together, as the folder would.
std::vector<ParsedDocument> ParseDocuments(const std::vector<std::string>& paths);

// What is known so far about the text being read.
struct ParsedSource {
  std::string kind;
  std::string file;
  Text rocksdb_version;
  Text git_sha;
  ROCKSBENCH_FIELDS(kind, file, rocksdb_version, git_sha)
};

using ParsedRecord =
    std::variant<ParseWarning, ParsedOption, CompactionStats, DbStats, Job, Stall, BlockCache,
                 ParsedStatistics, ParsedHistogram, Result, ParsedInterval>;
using RecordSink = std::function<void(const ParsedSource&, ParsedRecord&&)>;

// As ParseDocument, but in bounded memory: each record goes to `sink` once it is whole.
ParsedSource ParseStream(const std::string& path, const RecordSink& sink);

}  // namespace rocksbench
