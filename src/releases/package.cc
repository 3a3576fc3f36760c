#include "releases/package.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "base/json.h"
#include "os/process.h"

namespace rocksbench {
namespace {

constexpr std::string_view kOwnBuildRemedy =
    "build RocksDB yourself and use 'rocksbench releases add NAME --from DIR'";

struct CondaPackage {
  std::string version;
  std::string build;
  int64_t build_number = 0;
  ROCKSBENCH_FIELDS(version, build, build_number)

  // The plain build is the one that compares with other versions'.
  auto Preference() const { return std::pair(!build.ends_with("_jemalloc"), build_number); }
};

std::string Micromamba(std::vector<std::string> arguments) {
  if (!FindProgram("micromamba")) {
    throw InputError(
        "micromamba, which fetches RocksDB from conda-forge, is not on the PATH. Install it (see "
        "https://mamba.readthedocs.io), or {}.",
        kOwnBuildRemedy);
  }
  arguments.insert(arguments.begin(), "micromamba");
  arguments.insert(arguments.end(), {"--override-channels", "--channel", "conda-forge"});
  const Finished finished = RunToEnd({arguments, {}, SIGTERM});
  if (finished.status != 0) {
    throw RunError("'micromamba {}' failed. Check the disk and the way to conda-forge, or {}.\n{}",
                   arguments[1], kOwnBuildRemedy, finished.errors);
  }
  return finished.output;
}

// Oldest version first.
std::vector<CondaPackage> OfferedPackages() try {
  auto packages = Json::parse(Micromamba({"search", "rocksdb", "--json"}))
                      .at("result")
                      .at("pkgs")
                      .get<std::vector<CondaPackage>>();
  std::erase_if(packages, [](const CondaPackage& package) {
    return strverscmp(package.version.c_str(), OLDEST_RELEASE) < 0;
  });
  std::ranges::sort(packages, [](const CondaPackage& a, const CondaPackage& b) {
    return strverscmp(a.version.c_str(), b.version.c_str()) < 0;
  });
  return packages;
} catch (const Json::exception& error) {
  throw RunError("cannot read micromamba's list of packages ({}). Update micromamba, or {}.",
                 error.what(), kOwnBuildRemedy);
}

}  // namespace

std::string FindReleasePackage(const std::string& version) {
  std::vector<std::string> versions;
  std::optional<CondaPackage> best;
  for (const CondaPackage& package : OfferedPackages()) {
    if (versions.empty() || versions.back() != package.version) versions.push_back(package.version);
    if (package.version != version) continue;
    if (!best || package.Preference() > best->Preference()) best = package;
  }
  if (best) return fmt::format("rocksdb={}={}", version, best->build);
  if (versions.empty()) versions = {"none for this machine"};
  throw InputError(
      "conda-forge has no RocksDB {} that rocksbench can use. On offer: {}. For another from {} "
      "on, {}.",
      version, fmt::join(versions, ", "), OLDEST_RELEASE, kOwnBuildRemedy);
}

void FetchReleasePackage(const std::string& package, const std::filesystem::path& prefix) {
  Micromamba({"create", "--yes", "--quiet", "--prefix", prefix, package});
}

}  // namespace rocksbench
