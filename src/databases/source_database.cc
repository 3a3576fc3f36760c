#include "databases/source_database.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <cstring>
#include <fstream>
#include <set>

#include "base/error.h"

#include "base/text.h"
#include "databases/workspace.h"

namespace rocksbench {
namespace {

// RocksDB write-locks LOCK while it has the database open, so a read lock keeps it closed.
std::optional<Descriptor> KeepClosed(const std::filesystem::path& folder) {
  if (!std::filesystem::exists(folder / "LOCK")) return {};
  Descriptor file(folder / "LOCK", O_RDONLY);
  struct flock shared{.l_type = F_RDLCK};
  if (fcntl(file.number(), F_OFD_SETLK, &shared) != 0 && (errno == EAGAIN || errno == EACCES)) {
    throw InputError(
        "the database in {} is in use. Stop its application, or give --from-db a checkpoint of it.",
        folder.string());
  }
  return file;
}

// A checkpoint or a copy has the options of the original, whose logs have gone on since.
bool OwnsLogsIn(const std::filesystem::path& folder, const std::filesystem::path& wal_dir) {
  namespace fs = std::filesystem;
  if (fs::exists(wal_dir / "CURRENT")) return false;
  // Opening a database leaves these two, and a checkpoint or a restored backup has neither.
  if (!fs::exists(folder / "IDENTITY") || !fs::exists(folder / "LOCK")) return false;
  // The LOG says where it was opened. A database that is still there is the original.
  constexpr std::string_view kBefore = "SST files in ", kAfter = " dir, Total Num";
  constexpr int kHeaderLines = 50;
  std::ifstream log(folder / "LOG");
  std::string line;
  for (int lines = 0; lines < kHeaderLines && std::getline(log, line); ++lines) {
    const size_t before = line.find(kBefore), after = line.rfind(kAfter);
    if (before == std::string::npos || after == std::string::npos) continue;
    const fs::path opened = line.substr(0, after).substr(before + kBefore.size());
    return !fs::exists(opened / "CURRENT") || fs::equivalent(opened, folder);
  }
  return true;
}

}  // namespace

Source InspectSource(const std::filesystem::path& folder) {
  if (!std::filesystem::exists(folder / "CURRENT")) {
    throw InputError(
        "{} holds no RocksDB database: it has no CURRENT file. Give --from-db the database's own "
        "folder.",
        folder.string());
  }
  const auto closed = KeepClosed(folder);
  Source source{.folder = std::filesystem::canonical(folder)};
  std::set<std::string> files = {source.folder};
  for (const auto& file : std::filesystem::directory_iterator(source.folder)) {
    const std::string name = file.path().filename();
    if (!file.is_regular_file() || name.starts_with("LOG") || name == "LOCK") continue;
    source.bytes += static_cast<int64_t>(file.file_size());
    files.insert(fmt::format("{} {}", name, file.file_size()));
    const bool newer = strverscmp(file.path().c_str(), source.options_file.c_str()) > 0;
    if (name.starts_with("OPTIONS-") && !file.path().has_extension() && newer)
      source.options_file = file.path();
  }
  if (source.options_file.empty()) {
    throw InputError(
        "{} has no OPTIONS file, so its options are unknown. Copy one in from its application.",
        folder.string());
  }
  source.fingerprint = HashText(fmt::format("{}", fmt::join(files, "\n")));
  return source;
}

void ImportSource(const Source& source, const std::filesystem::path& to) {
  const auto closed = KeepClosed(source.folder);
  if (InspectSource(source.folder).fingerprint != source.fingerprint) {
    throw RunError("the database in {} has changed since the run was planned", source.folder);
  }
  CloneDatabase(source.folder, to, source.copied);
  std::filesystem::copy_file(source.options_file, to / kOwnOptionsFile);
  std::string wal_dir;
  std::ifstream options(source.options_file);
  for (std::string line; std::getline(options, line);) {
    const std::vector<std::string> sides = Split(line, '=');
    if (sides.size() == 2 && sides[0] == "wal_dir") wal_dir = sides[1];
  }
  if (wal_dir.empty() || !OwnsLogsIn(source.folder, wal_dir)) return;
  std::error_code absent;
  for (const auto& file : std::filesystem::directory_iterator(wal_dir, absent)) {
    if (file.path().extension() != ".log") continue;
    std::filesystem::copy_file(file, to / file.path().filename(),
                               std::filesystem::copy_options::skip_existing);
  }
}

}  // namespace rocksbench
