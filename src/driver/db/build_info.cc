#include "driver/db/build_info.h"

#include <dlfcn.h>
#include <rocksdb/version.h>

#include <filesystem>

#include "driver/db/release.h"

namespace rocksbench::driver {
namespace {

// A library can be loaded and yet serve nothing, so ask who defines the malloc that calls reach.
std::string ServingAllocator() {
  Dl_info info{};
  dladdr(dlsym(RTLD_DEFAULT, "malloc"), &info);
  std::string file = std::filesystem::path(info.dli_fname ? info.dli_fname : "").filename();
  if (file.starts_with("libc.") || file.starts_with("libc-")) return "glibc";
  if (file.starts_with("lib")) return file.substr(3, file.find('.') - 3);
  return "linked in";
}

}  // namespace

std::string LibraryRelease() { return rocksdb::GetRocksVersionAsString(); }

Build LibraryBuild() {
  Build build{
      .assertions = LibraryHasAssertions(), .allocator = ServingAllocator(), .link = ROCKSDB_LINK};
  if (sizeof ROCKSDB_COMPILER > 1) build.compiler = ROCKSDB_COMPILER;
  const auto& properties = rocksdb::GetRocksBuildProperties();
  const auto sha = properties.find("rocksdb_build_git_sha");
  if (sha != properties.end() && sha->second.size() > 1) build.git_sha = sha->second;
  return build;
}

}  // namespace rocksbench::driver
