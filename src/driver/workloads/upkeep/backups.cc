#include <rocksdb/rate_limiter.h>
#include <rocksdb/utilities/backup_engine.h>

#include <filesystem>
#include <fstream>

#include "driver/db/status.h"
#include "driver/workloads/upkeep/action.h"

namespace rocksbench::driver {
namespace {

// Both benchmarks empty the folder that they write, so it must be new or this program's. The mark
// is a folder, since a restore deletes every file.
constexpr const char* kBackupMark = "ROCKSBENCH-COPY";

void RequireOwnCopy(const std::filesystem::path& folder, Handle<std::string> flag) {
  namespace fs = std::filesystem;
  if (!fs::exists(folder) || fs::is_empty(folder) || fs::exists(folder / kBackupMark)) return;
  throw InputError(
      "'{}' holds files that rocksbench did not make, and would lose them. Name an empty folder in "
      "{}.",
      folder.string(), flag.name);
}

std::filesystem::path CopyFolder(const SharedState& shared, Handle<std::string> flag) {
  if (shared.settings.Has(flag)) return shared.settings[flag];
  return std::filesystem::path(shared.store.db().GetName()) /
         (flag.name == flag::kBackupDir.name ? "backup" : "restore");
}

void ClaimCopyFolder(const SharedState& shared, Handle<std::string> flag) {
  const std::filesystem::path folder = CopyFolder(shared, flag);
  RequireOwnCopy(folder, flag);
  std::filesystem::create_directories(folder / kBackupMark);
  std::ofstream(folder / kBackupMark / "README")
      << "rocksbench-driver made this copy and may wipe it.\n";
}

std::shared_ptr<rocksdb::RateLimiter> CopyLimiter(int64_t bytes_per_second) {
  if (bytes_per_second == 0) return nullptr;
  return std::shared_ptr<rocksdb::RateLimiter>(rocksdb::NewGenericRateLimiter(
      bytes_per_second, 100'000, 10, rocksdb::RateLimiter::Mode::kAllIo));
}

void TakeBackup(const SharedState& shared, int64_t bytes_per_second) {
  rocksdb::BackupEngineOptions options(CopyFolder(shared, flag::kBackupDir));
  options.destroy_old_data = true;
  options.backup_rate_limiter = CopyLimiter(bytes_per_second);
  rocksdb::BackupEngine* opened = nullptr;
  Check(rocksdb::BackupEngine::Open(rocksdb::Env::Default(), options, &opened), "open the backups");
  Check(std::unique_ptr<rocksdb::BackupEngine>(opened)->CreateNewBackup(&shared.store.db()),
        "take a backup");
}

void BackupAction(SharedState& shared) {
  TakeBackup(shared, shared.settings[flag::kBackupRateLimit]);
}

void RestoreAction(SharedState& shared) {
  rocksdb::BackupEngineOptions options(CopyFolder(shared, flag::kBackupDir));
  options.restore_rate_limiter = CopyLimiter(shared.settings[flag::kRestoreRateLimit]);
  rocksdb::BackupEngineReadOnly* opened = nullptr;
  Check(rocksdb::BackupEngineReadOnly::Open(rocksdb::Env::Default(), options, &opened),
        "open the backups");
  const std::string target = CopyFolder(shared, flag::kRestoreDir);
  Check(std::unique_ptr<rocksdb::BackupEngineReadOnly>(opened)->RestoreDBFromLatestBackup(target,
                                                                                          target),
        "restore");
}

void PrepareRestore(SharedState& shared) {
  ClaimCopyFolder(shared, flag::kRestoreDir);
  if (std::filesystem::exists(CopyFolder(shared, flag::kBackupDir) / "meta")) return;
  ClaimCopyFolder(shared, flag::kBackupDir);
  TakeBackup(shared, 0);
}

}  // namespace

std::vector<Benchmark> BackupBenchmarks() {
  Benchmark backup = MeasuredAction<BackupAction>(
      "backup", "Takes a whole backup into backup_dir, in place of the one there.");
  backup.validate = [](const Settings& settings) {
    RequireOwnCopy(settings[flag::kBackupDir], flag::kBackupDir);
  };
  backup.prepare = [](SharedState& shared) { ClaimCopyFolder(shared, flag::kBackupDir); };
  Benchmark restore =
      MeasuredAction<RestoreAction>("restore",
                                    "Restores the latest backup into restore_dir. Where there is "
                                    "none, it takes one first, untimed.");
  restore.validate = [](const Settings& settings) {
    RequireOwnCopy(settings[flag::kRestoreDir], flag::kRestoreDir);
  };
  restore.prepare = PrepareRestore;
  backup.foreground.spread = restore.foreground.spread = Spread::kRefused;
  return {backup, restore};
}

}  // namespace rocksbench::driver
