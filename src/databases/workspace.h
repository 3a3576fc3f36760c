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
  // With `keep`, loads outlast the run. Throws InputError when another run is using the folder.
  Workspace(const std::filesystem::path& parent, bool keep);
  ~Workspace();

  ScratchFolder NewFolder();
  // A new folder under the user's wal_dir.
  ScratchFolder NewWalFolder(const std::filesystem::path& wal_dir);

  std::optional<std::filesystem::path> FindLoad(const std::string& id) const;
  // Takes over a closed database, in place of any load of that name.
  void AddLoad(const std::string& id, const std::filesystem::path& database);
  // One that an earlier run kept is only passed over, unless this run keeps its own.
  void DropLoad(const std::string& id);

  // Writes out dirty pages, so that the next measurement does not pay for the last.
  void Sync() const;

 private:
  std::filesystem::path Shelf() const;  // Where this run's own loads go.

  std::filesystem::path root_;
  bool keep_;
  Descriptor lock_;
  int folders_made_ = 0;
  std::set<std::filesystem::path> wal_roots_;
  std::set<std::string> dropped_;
};

// Table and blob files never change, so they are hard links. The rest are copies; LOGs are left
// out.
void CloneDatabase(const std::filesystem::path& from, const std::filesystem::path& to);

// On the file system that holds, or will hold, `path`.
int64_t FreeBytes(const std::filesystem::path& path);

// Whether CloneDatabase can link the files of `database` into `folder`, which need not exist yet.
bool CanLink(const std::filesystem::path& database, const std::filesystem::path& folder);

}  // namespace rocksbench
