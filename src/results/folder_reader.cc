#include "results/folder_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <functional>

#include "records/conclusion.h"
#include "results/attempts.h"
#include "results/profile_files.h"
#include "results/record_reader.h"

namespace rocksbench {
namespace {

// False for a type that it does not know.
using StoredRecordHandler = std::function<bool(std::string_view type, simdjson::dom::element)>;

void ReadRecordLines(const std::filesystem::path& path, std::vector<Warning>& warnings,
                     const StoredRecordHandler& handle) {
  if (!std::filesystem::exists(path)) return;
  std::ifstream file(path, std::ios::binary);
  simdjson::dom::parser parser;
  std::vector<int64_t> broken;
  int64_t number = 0;
  for (std::string line; std::getline(file, line);) {
    if (++number == 1 && line.starts_with(kByteOrderMark)) line.erase(0, kByteOrderMark.size());
    if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
    try {
      const simdjson::dom::element json = parser.parse(line);
      if (!handle(StoredRecordType(json, path), json)) broken.push_back(number);
    } catch (const simdjson::simdjson_error&) {
      broken.push_back(number);
    }
  }
  if (!file.eof()) throw InputError("cannot read {}: {}", path.string(), std::strerror(errno));
  if (broken.empty()) return;
  const bool torn = broken.front() == number;
  warnings.push_back(
      {.id = torn ? "torn-line" : "broken-line",
       .finding = fmt::format(
           "Line {} of {} {}{}. The rest was kept.", broken.front(), path.string(),
           torn ? "is cut short" : "is not a record",
           broken.size() > 1 ? fmt::format(", nor are {} more", broken.size() - 1) : ""),
       .remedy = "Repeat the run's command with --resume to measure what is missing."});
}

template <Record T>
bool AppendIfOfType(std::string_view type, simdjson::dom::element json, std::vector<T>& records) {
  if (type != T::kType) return false;
  T record;
  ReadJsonInto(json, record);
  records.push_back(std::move(record));
  return true;
}

template <class... Kinds>
void ReadConclusion(const std::filesystem::path& folder, RunData& run,
                    std::type_identity<std::variant<Kinds...>>) {
  const auto read = [&]<class Kind>(Kind found, std::string_view type,
                                    simdjson::dom::element json) {
    if (type != Kind::kType) return false;
    ReadJsonInto(json, found);
    run.conclusion = std::make_shared<Conclusion>(Conclusion{std::move(found)});
    return true;
  };
  ReadRecordLines(folder / kConclusionFile, run.warnings,
                  [&](std::string_view type, simdjson::dom::element json) {
                    return (read(Kinds(), type, json) || ...);
                  });
}

}  // namespace

bool IsResultFolder(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path / kManifestFile, ignored);
}

RunData ReadResultFolder(const std::filesystem::path& folder) {
  if (!IsResultFolder(folder)) {
    throw InputError("{} is not a result folder: it has no {}", folder.string(), kManifestFile);
  }
  RunData run{.manifest = ReadRecordFile<Manifest>(folder / kManifestFile)};
  for (const std::string_view name : {kResultsFile, kDetailsFile, kTimelineFile}) {
    ReadRecordLines(folder / name, run.warnings,
                    [&](std::string_view type, simdjson::dom::element json) {
                      return AppendIfOfType(type, json, run.measurements) ||
                             AppendIfOfType(type, json, run.overheads) ||
                             AppendIfOfType(type, json, run.details) ||
                             AppendIfOfType(type, json, run.timeline);
                    });
  }
  KeepBestAttempts(run.manifest, run.measurements);
  KeepLastOfEach(run.details);
  run.profiles = ReadProfiles(folder);
  ReadConclusion(folder, run, std::type_identity<decltype(Conclusion::found)>());
  return run;
}

}  // namespace rocksbench
