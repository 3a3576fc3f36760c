#include "databases/workspace.h"

#include <fcntl.h>
#include <unistd.h>

#include <sys/stat.h>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace rocksbench {
namespace {

namespace fs = std::filesystem;

constexpr const char* kWorkspaceMark = "ROCKSBENCH";

fs::path NearestExisting(const fs::path& path) {
  fs::path existing = fs::absolute(path);
  while (!fs::exists(existing)) existing = existing.parent_path();
  return existing;
}

Descriptor ClaimWorkspace(const fs::path& root) {
  std::error_code error;
  fs::create_directories(root, error);
  if (error)
    throw InputError("cannot make {}: {}. Name another folder with --db-dir.", root.string(),
                     error.message());
  Descriptor folder(root, O_RDONLY | O_DIRECTORY);
  if (!folder.TryLock()) {
    throw InputError("another run is using {}. Wait for it, or name another folder with --db-dir.",
                     root.string());
  }
  if (!fs::is_empty(root) && !fs::exists(root / kWorkspaceMark)) {
    throw InputError(
        "{} holds files that rocksbench did not make. Move them, or name another folder with "
        "--db-dir.",
        root.string());
  }
  const Descriptor mark(root / kWorkspaceMark, O_WRONLY | O_CREAT);
  return folder;
}

}  // namespace

ScratchFolder::ScratchFolder(fs::path path) : path_(std::move(path)) {
  fs::create_directories(path_);
}

ScratchFolder::ScratchFolder(ScratchFolder&& other) noexcept
    : path_(std::exchange(other.path_, {})) {}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  if (!path_.empty()) fs::remove_all(path_, ignored);
}

Workspace::Workspace(const fs::path& parent)
    : root_(fs::absolute(parent) / "rocksbench-db"), lock_(ClaimWorkspace(root_)) {
  // A run that was killed leaves these.
  fs::remove_all(scratch());
  fs::create_directories(scratch());
  fs::create_directories(kept());
}

Workspace::~Workspace() {
  std::error_code error;
  for (const fs::path& wal_root : wal_roots_) fs::remove_all(wal_root, error);
  fs::remove_all(scratch(), error);
  // These fail, as they should, where databases are kept.
  if (fs::remove(kept(), error) && fs::remove(root_ / kWorkspaceMark, error))
    fs::remove(root_, error);
}

ScratchFolder Workspace::NewFolder() {
  return ScratchFolder(scratch() / fmt::format("clone-{}", ++folders_made_));
}

ScratchFolder Workspace::NewWalFolder(const fs::path& wal_dir) {
  const fs::path wal_root =
      fs::absolute(wal_dir) / fmt::format("rocksbench-wal-{:016x}", StableHash(root_.string()));
  if (wal_roots_.insert(wal_root).second) fs::remove_all(wal_root);
  return ScratchFolder(wal_root / std::to_string(++folders_made_));
}

void Workspace::Sync() const { syncfs(lock_.number()); }

void CloneDatabase(const fs::path& from, const fs::path& to, bool copy_all) {
  for (const fs::directory_entry& file : fs::directory_iterator(from)) {
    const fs::path name = file.path().filename();
    if (!file.is_regular_file() || name == "LOCK" || name.string().starts_with("LOG")) continue;
    // Linking fails across file systems, and for another user's files.
    std::error_code not_linked = std::make_error_code(std::errc::not_supported);
    if (!copy_all && (name.extension() == ".sst" || name.extension() == ".blob" ||
                      name.extension() == ".sample")) {
      fs::create_hard_link(file.is_symlink() ? fs::canonical(file) : file.path(), to / name,
                           not_linked);
    }
    if (!not_linked) continue;
    fs::copy_file(file, to / name);
    fs::permissions(to / name, fs::perms::owner_write, fs::perm_options::add);
  }
}

void MoveLogs(const fs::path& database, const fs::path& folder) {
  for (const auto& file : fs::directory_iterator(database)) {
    if (file.path().extension() != ".log") continue;
    fs::copy_file(file, folder / file.path().filename());
    fs::remove(file);
  }
}

int64_t FreeBytes(const fs::path& path) {
  return static_cast<int64_t>(fs::space(NearestExisting(path)).available);
}

bool CanLink(const fs::path& database, const fs::path& folder) {
  struct statx from{}, to{};
  statx(AT_FDCWD, (database / "CURRENT").c_str(), 0, STATX_UID | STATX_MNT_ID, &from);
  statx(AT_FDCWD, NearestExisting(folder).c_str(), 0, STATX_MNT_ID, &to);
  const auto mount = [](const struct statx& file) {
    return std::tuple(file.stx_mnt_id, file.stx_dev_major, file.stx_dev_minor);
  };
  return mount(from) == mount(to) && (geteuid() == 0 || geteuid() == from.stx_uid);
}

}  // namespace rocksbench
