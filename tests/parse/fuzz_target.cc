#include "fuzz_target.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "base/error.h"
#include "base/json.h"
#include "parse/writer.h"

namespace rocksbench {
namespace {

void Require(bool holds, std::string_view what, std::string_view output = "") {
  if (holds) return;
  fmt::print(stderr, "does not hold: {}\n{}\n", what, output);
  std::abort();
}

void CheckJsonLine(std::string_view line) { Require(Json::accept(line), "valid JSON", line); }

void CheckTsvLine(std::string_view line, std::string_view header) {
  Require(std::ranges::count(line, '\t') == std::ranges::count(header, '\t'),
          "one cell for each heading", line);
  for (const char* formula : {"\t=", "\t+", "\t@", "\t\"=", "\t\"+", "\t\"@", "\t\"-"}) {
    Require(!line.contains(formula), "no formula", line);
  }
}

void CheckOutput(const std::string& format, const std::string& table, const ParsedSource& source,
                 const std::vector<ParsedRecord>& records) {
  std::string output;
  const auto writer =
      ParsedWriter::Make(format, table, [&](std::string_view text) { output += text; });
  for (const ParsedRecord& record : records) writer->Add(source, record);
  writer->EndFile(&source);
  writer->Finish();
  Require(output.ends_with('\n'), "a last line feed", output);
  if (format == "json") return CheckJsonLine(output);
  const std::string_view header = std::string_view(output).substr(0, output.find('\n'));
  for (std::string_view rest = output; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(line.size() + 1);
    if (format == "jsonl") CheckJsonLine(line);
    if (format == "tsv") CheckTsvLine(line, header);
  }
}

}  // namespace
}  // namespace rocksbench

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace rocksbench;
  static const int file = memfd_create("input", MFD_CLOEXEC);
  Require(ftruncate(file, 0) == 0 && pwrite(file, data, size, 0) == static_cast<ssize_t>(size),
          "the input is stored");
  std::vector<ParsedRecord> records;
  ParsedSource source;
  try {
    source = ParseStream(
        fmt::format("/proc/self/fd/{}", file),
        [&](const ParsedSource&, ParsedRecord&& record) { records.push_back(std::move(record)); });
  } catch (const InputError&) {
    return 0;
  }
  // The two JSON layouts share their records' text, so each input checks one.
  CheckOutput(size % 2 == 0 ? "json" : "jsonl", "", source, records);
  for (const std::string& table : ParsedWriter::kTables) {
    for (const char* format : {"csv", "tsv"}) CheckOutput(format, table, source, records);
  }
  return 0;
}
