#pragma once

#include <optional>
#include <set>

#include "base/files.h"

namespace rocksbench {

// A folder that goes with this object, unless it has been moved away.
class ScratchFolder {
 public:
  explicit ScratchFolder(std::filesystem::path path);
  ScratchFolder(ScratchFolder&& other) noexcept;
  ~ScratchFolder();
  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

// Where one run keeps its databases: a marked subfolder of --db-dir, which is all that it ever
// deletes there.
class Workspace {
 public:
  // Throws InputError when another run is using the folder.
  explicit Workspace(const std::filesystem::path& parent);
  ~Workspace();

  ScratchFolder NewFolder();
  // A new folder under the user's wal_dir.
  ScratchFolder NewWalFolder(const std::filesystem::path& wal_dir);

  std::filesystem::path scratch() const { return root_ / "scratch"; }
  std::filesystem::path kept() const { return root_ / "kept"; }  // What is here outlasts the run.

  // Writes out dirty pages, so that the next measurement does not pay for the last.
  void Sync() const;

 private:
  std::filesystem::path root_;
  Descriptor lock_;
  int folders_made_ = 0;
  std::set<std::filesystem::path> wal_roots_;
};

// Table and blob files never change, so they are hard links, unless `copy_all`. The rest are
// copies; LOGs are left out.
void CloneDatabase(const std::filesystem::path& from, const std::filesystem::path& to,
                   bool copy_all = false);

// A clone holds its own write-ahead logs, but RocksDB looks for them only in their folder.
void MoveLogs(const std::filesystem::path& database, const std::filesystem::path& folder);

// On the file system that holds, or will hold, `path`.
int64_t FreeBytes(const std::filesystem::path& path);

// Whether CloneDatabase can link the files of `database` into `folder`, which need not exist yet.
bool CanLink(const std::filesystem::path& database, const std::filesystem::path& folder);

}  // namespace rocksbench
