#include "driver/db/database_folder.h"

#include <rocksdb/db.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>

#include "driver/db/status.h"

namespace rocksbench::driver {
namespace {

namespace fs = std::filesystem;

constexpr const char* kOwnerMark = "ROCKSBENCH";

bool IsFreeOrOurs(const fs::path& folder) {
  return !fs::exists(folder) || fs::is_empty(folder) || fs::exists(folder / kOwnerMark);
}

// Its name is known, so that a later run finds the database. Anyone could therefore have made it.
fs::path ClaimDefaultFolder() {
  fs::path folder = fs::temp_directory_path() / fmt::format("rocksbench-driver-{}", geteuid());
  struct stat status{};
  if ((mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) ||
      lstat(folder.c_str(), &status) != 0) {
    throw InputError("cannot make '{}': {}. Name a folder with --db.", folder.string(),
                     std::strerror(errno));
  }
  if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
      (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
    throw InputError(
        "'{}' is not a folder that only you can change. Remove it, or name another with --db.",
        folder.string());
  }
  fs::permissions(folder, fs::perms::owner_all);
  return folder;
}

}  // namespace

DatabaseFolder::DatabaseFolder(const Settings& settings)
    : path_(settings[flag::kDb]),
      wal_dir_(settings[flag::kWalDir]),
      keep_(settings[flag::kUseExistingDb]),
      databases_(settings[flag::kNumMultiDb]) {
  if (path_.empty()) path_ = ClaimDefaultFolder();
  if (fs::exists(path_) && !fs::is_directory(path_)) {
    throw InputError("'{}' is a file; --db takes a folder", path_.string());
  }
  if (keep_ && !HoldsDatabase()) {
    throw InputError(
        "--use_existing_db=1, but '{}' holds no database. Check --db, or drop the flag and fill "
        "one.",
        path_.string());
  }
  if (settings.Given(flag::kUseExistingDb)) return;
  for (const fs::path& folder : {path_, fs::path(wal_dir_)}) {
    if (folder.empty() || IsFreeOrOurs(folder)) continue;
    throw InputError(
        "'{}' holds files that rocksbench did not make. Name an empty folder, or pass "
        "--use_existing_db=1 to run on that database or --use_existing_db=0 to wipe it.",
        folder.string());
  }
}

bool DatabaseFolder::HoldsDatabase() const {
  return fs::exists(fs::path(Places().back().db) / "CURRENT");
}

std::vector<DatabaseFolder::Place> DatabaseFolder::Places() const {
  if (databases_ <= 1) return {{path_, wal_dir_}};
  std::vector<Place> places;
  for (int64_t number = 0; number < databases_; ++number) {
    const std::string name = std::to_string(number);
    places.push_back({path_ / name, wal_dir_.empty() ? fs::path() : fs::path(wal_dir_) / name});
  }
  return places;
}

void DatabaseFolder::Wipe() const {
  // The mark comes first, or RocksDB would remove the folder and anyone could take its name.
  for (const fs::path& folder : {path_, fs::path(wal_dir_)}) {
    if (folder.empty()) continue;
    fs::create_directories(folder);
    fs::remove(folder / kOwnerMark);  // Writing would follow a link.
    std::ofstream(folder / kOwnerMark) << "rocksbench-driver made this database and may wipe it.\n";
  }
  for (const Place& place : Places()) {
    rocksdb::Options options;
    options.wal_dir = place.wal_dir;
    fs::create_directories(place.db);  // DestroyDB makes no parent, and takes a lock in it.
    Check(rocksdb::DestroyDB(place.db, options), "wipe the database");
  }
}

}  // namespace rocksbench::driver
