#include "driver/db/release.h"

#include <rocksdb/file_system.h>
#include <rocksdb/version.h>

#include <algorithm>
#include <atomic>
#include <boost/algorithm/string/case_conv.hpp>

#include "base/text.h"
#include "driver/db/library_options.h"
#include "driver/db/status.h"

#define ROCKSDB_RELEASE (ROCKSDB_MAJOR * 100 + ROCKSDB_MINOR)
#if ROCKSDB_RELEASE < 629
#error "rocksbench needs RocksDB 6.29 or later"
#endif

// Declared here, so that a template can ask whether the release defines it.
namespace rocksdb {
struct WaitForCompactOptions;
}

// Weak, so that a library without them still links. Sync points exist only beside assertions.
extern "C" {
[[gnu::weak]] void* SyncPointInstance() asm("_ZN7rocksdb9SyncPoint11GetInstanceEv");
[[gnu::weak]] uint32_t BuiltinChecksum(rocksdb::ChecksumType, const char*, size_t) asm(
    "_ZN7rocksdb22ComputeBuiltinChecksumENS_12ChecksumTypeEPKcm");
}

namespace rocksbench::driver {
namespace {

std::atomic<bool> io_uring_enabled = true;
std::atomic<bool> io_uring_asked_about = false;

// Only a library that was built with io_uring asks whether to use it, as it opens a file.
template <class FileSystem>
bool HasIoUring(FileSystem& files) {
  std::unique_ptr<rocksdb::FSRandomAccessFile> file;
  files.NewRandomAccessFile("/dev/null", {}, &file, nullptr).PermitUncheckedError();
  if constexpr (requires(int64_t operations) { files.SupportedOps(operations); }) {
    // Its lowest bit stands for asynchronous reads, which the kernel may forbid.
    int64_t operations = 0;
    files.SupportedOps(operations);
    if (operations % 2 == 0) return false;
  }
  return io_uring_asked_about;
}

// RocksDB takes the deadline from the database's clock, which stands still between turns, but
// waits for it on the real one.
template <class Options = rocksdb::WaitForCompactOptions>
std::optional<rocksdb::Status> WaitOnOwnClock(auto& db, double timeout_seconds) {
  if constexpr (requires { &Options::timeout; }) {
    const auto own_now = [&] { return static_cast<int64_t>(db.GetEnv()->NowMicros()); };
    const int64_t deadline = own_now() + static_cast<int64_t>(timeout_seconds * 1e6);
    while (true) {
      const int64_t now = own_now();
      const int64_t lag = static_cast<int64_t>(rocksdb::Env::Default()->NowMicros()) - now;
      Options options;
      options.timeout = std::chrono::microseconds(std::max<int64_t>(1, deadline - now + lag));
      rocksdb::Status status = db.WaitForCompact(options);
      if (!status.IsTimedOut() || own_now() >= deadline) return status;
    }
  }
  return {};
}

}  // namespace

// RocksDB uses io_uring only where the program defines this.
extern "C" [[gnu::visibility("default")]] bool RocksDbIOUringEnable() {
  io_uring_asked_about.store(true, std::memory_order_relaxed);
  return io_uring_enabled.load(std::memory_order_relaxed);
}

void SetIoUringEnabled(bool enabled) { io_uring_enabled = enabled; }

void RequireIoUring() {
  if (!io_uring_enabled)
    throw InputError(
        "async_io reads through io_uring, which io_uring_enabled=0 turns off; drop one");
  static const bool present = HasIoUring(*rocksdb::FileSystem::Default());
  if (present) return;
  throw Unsupported(
      "async_io would do nothing: this RocksDB was built without io_uring, or the kernel forbids "
      "it. Leave the flag out, or add a release that was built with liburing.");
}

bool ReleaseHas(Version since) { return ROCKSDB_RELEASE >= since; }

std::string VersionText(Version version) {
  return fmt::format("{}.{}", version / 100, version % 100);
}

void RefuseAsMissing(std::string_view what, Version since) {
  const std::string release = rocksdb::GetRocksVersionAsString();
  throw Unsupported(
      "{} {}. Leave it out, or add a release that has it with 'rocksbench releases add'.", what,
      ReleaseHas(since)
          ? fmt::format("is not in RocksDB {}", release)
          : fmt::format("needs RocksDB {} or later, and this is {}", VersionText(since), release));
}

rocksdb::Status OpenDb(const rocksdb::DBOptions& options, const std::string& path,
                       const std::vector<rocksdb::ColumnFamilyDescriptor>& families,
                       std::vector<rocksdb::ColumnFamilyHandle*>& handles,
                       std::unique_ptr<rocksdb::DB>& db, bool read_only) {
  const auto open = [&](auto* into) {
    // Only this form, which db_bench uses, gives a fully compacted database its faster reader.
    if (read_only && families.size() == 1) {
      rocksdb::Status status =
          rocksdb::DB::OpenForReadOnly({options, families[0].options}, path, into);
      if (status.ok()) handles = {(*into)->DefaultColumnFamily()};
      return status;
    }
    return read_only ? rocksdb::DB::OpenForReadOnly(options, path, families, &handles, into)
                     : rocksdb::DB::Open(options, path, families, &handles, into);
  };
  return [&](auto* owner) {
    if constexpr (requires { rocksdb::DB::Open(options, path, families, &handles, owner); }) {
      return open(owner);
    } else {
      decltype(owner->get()) opened = nullptr;
      rocksdb::Status status = open(&opened);
      owner->reset(opened);
      return status;
    }
  }(&db);
}

std::optional<rocksdb::Status> WaitForCompact(rocksdb::DB& db, double timeout_seconds) {
  return WaitOnOwnClock(db, timeout_seconds);
}

std::string CodecName(const std::string& compression_name) {
  // From format_version 7 it is "MANAGER;TYPES;", with two hex digits for each type in use.
  const std::vector<std::string> parts = Split(compression_name, ';');
  if (parts.size() < 2) {
    const bool none = compression_name.empty() || compression_name == "NoCompression";
    return none ? "none" : boost::to_lower_copy(compression_name);
  }
  static const TextMap names = {{"01", "snappy"}, {"02", "zlib"},  {"03", "bzip2"},
                                {"04", "lz4"},    {"05", "lz4hc"}, {"07", "zstd"}};
  std::string codecs;
  for (size_t i = 0; i < parts[1].size(); i += 2) {
    const std::string type = parts[1].substr(i, 2);
    codecs += (i > 0 ? "+" : "") + (names.contains(type) ? names.at(type) : type);
  }
  return codecs.empty() ? "none" : codecs;
}

rocksdb::CompressionType CodecNamed(const std::string& name) {
  const std::string_view value = std::ranges::find(CodecChoices(), name, &Choice::name)->value;
  rocksdb::ColumnFamilyOptions parsed;
  Check(rocksdb::GetColumnFamilyOptionsFromMap(StrictParsing(), {},
                                               {{"compression", std::string(value)}}, &parsed),
        "name a codec");
  return parsed.compression;
}

void RequireCodec(rocksdb::CompressionType codec) {
  if (codec == rocksdb::kNoCompression || codec == rocksdb::kDisableCompressionOption) return;
  static const std::vector<rocksdb::CompressionType> built = rocksdb::GetSupportedCompressions();
  if (std::ranges::contains(built, codec)) return;
  std::string name;
  rocksdb::GetStringFromCompressionType(&name, codec);
  throw Unsupported(
      "this RocksDB was built without {}. Rebuild it with that codec, or pick another, such as "
      "compression_type=none.",
      name);
}

ChecksumFunction BlockChecksumFunction() { return &BuiltinChecksum; }

bool LibraryHasAssertions() { return &SyncPointInstance != nullptr; }

}  // namespace rocksbench::driver
