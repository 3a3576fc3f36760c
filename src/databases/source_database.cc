#include "databases/source_database.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <cstring>
#include <fstream>
#include <set>

#include "base/error.h"

#include "base/text.h"
#include "databases/workspace.h"
#include "plan/chain.h"

namespace rocksbench {
namespace {

// RocksDB write-locks LOCK while it has the database open, so a read lock keeps it closed.
std::optional<Descriptor> KeepClosed(const std::filesystem::path& folder) {
  if (!std::filesystem::exists(folder / "LOCK")) return {};
  Descriptor file(folder / "LOCK", O_RDONLY);
  struct flock shared {
    .l_type = F_RDLCK
  };
  if (fcntl(file.number(), F_OFD_SETLK, &shared) != 0 && (errno == EAGAIN || errno == EACCES)) {
    throw InputError(
        "the database in {} is in use. Stop its application, or give --from-db a checkpoint of it.",
        folder.string());
  }
  return file;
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
  source.fingerprint =
      fmt::format("{:016x}", StableHash(fmt::format("{}", fmt::join(files, "\n"))));
  return source;
}

void ImportSource(const Source& source, const std::filesystem::path& to) {
  const auto closed = KeepClosed(source.folder);
  if (InspectSource(source.folder).fingerprint != source.fingerprint) {
    throw RunError("the database in {} has changed since the run was planned", source.folder);
  }
  CloneDatabase(source.folder, to);
  std::filesystem::copy_file(source.options_file, to / kSourceOptionsFile);
  std::string wal_dir;
  std::ifstream options(source.options_file);
  for (std::string line; std::getline(options, line);) {
    const std::vector<std::string> sides = Split(line, '=');
    if (sides.size() == 2 && sides[0] == "wal_dir") wal_dir = sides[1];
  }
  // A copy of a database names the original's folder, whose logs are not this one's.
  if (wal_dir.empty() || std::filesystem::exists(std::filesystem::path(wal_dir) / "CURRENT"))
    return;
  std::error_code absent;
  for (const auto& file : std::filesystem::directory_iterator(wal_dir, absent)) {
    if (file.path().extension() != ".log") continue;
    std::filesystem::copy_file(file, to / file.path().filename(),
                               std::filesystem::copy_options::skip_existing);
  }
}

}  // namespace rocksbench
