#pragma once

#include <filesystem>

#include "driver/flags/settings.h"

namespace rocksbench::driver {

// The folder that --db names, and what may be done to it.
class DatabaseFolder {
 public:
  // Makes only the default folder, empty. Throws InputError where running would harm files that
  // this program did not make.
  explicit DatabaseFolder(const Settings& settings);

  const std::filesystem::path& path() const { return path_; }
  bool keep() const { return keep_; }  // use_existing_db=1
  bool HoldsDatabase() const;

  struct Place {
    std::string db, wal_dir;
  };
  // The folder itself, or with num_multi_db the numbered ones in it.
  std::vector<Place> Places() const;

  // Leaves an empty folder, marked as this program's.
  void Wipe() const;

 private:
  std::filesystem::path path_;
  std::string wal_dir_;
  bool keep_;
  int64_t databases_;
};

}  // namespace rocksbench::driver
