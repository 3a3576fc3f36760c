#include "releases/build.h"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <fstream>
#include <map>

#include "base/files.h"
#include "base/json.h"
#include "base/text.h"
#include "os/proc.h"
#include "os/process.h"

namespace rocksbench {

const std::map<std::string_view, std::string_view>& DriverSourceFiles();

namespace {

constexpr std::string_view kBuildPackagesRemedy =
    "Adding a release needs GCC 16, CMake 4.4 and these Debian packages or their "
    "equivalents: " DRIVER_PACKAGES "; with --micro, also libbenchmark-dev.";

void RequireBuildablePath(const std::string& path) {
  const size_t found = path.find_first_of(";:,\"\\$|[]*?\n");
  if (found == std::string::npos) return;
  throw InputError(
      "CMake and the linker cannot use a path with '{}' in it: {}. Reach the folder through a "
      "symbolic link with a plainer name.",
      path[found], path);
}

Finished RunCmake(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "cmake");
  // Meant for the user's own builds, these would leave a driver unoptimised or elsewhere.
  return RunToEnd({arguments,
                   {{"CMAKE_BUILD_TYPE", ""}, {"CMAKE_INSTALL_MODE", "COPY"}, {"DESTDIR", ""}},
                   SIGTERM});
}

// The first error's own words, without CMake's frame around them.
std::string CmakeComplaint(const std::string& errors) {
  const size_t start = errors.find("CMake Error at");
  if (start == std::string::npos) return errors;
  std::vector<std::string> lines =
      Split(errors.substr(start, errors.find("Call Stack", start) - start), '\n');
  lines.erase(lines.begin());
  std::erase(lines, "");
  return boost::replace_all_copy(fmt::format("{}", fmt::join(lines, " ")), "  ", " ");
}

std::string CompilerComplaint(const Finished& finished) {
  constexpr size_t kMostLines = 10;
  std::vector<std::string> lines = Split(finished.output + finished.errors, '\n');
  std::erase_if(lines, [](const std::string& line) {
    return !line.contains("error:") && !line.contains("undefined");
  });
  lines.resize(std::min(lines.size(), kMostLines));
  return lines.empty() ? finished.errors : fmt::format("{}", fmt::join(lines, "\n"));
}

}  // namespace

const std::string& DriverSourcesId() {
  static const std::string id =
      fmt::format("{:016x}", StableHash(DriverSourceFiles().begin()->second));
  return id;
}

DriverBuild::DriverBuild(std::filesystem::path scratch) : scratch_(std::move(scratch)) {
  RequireBuildablePath(scratch_);
  for (const char* tool : {"cmake", "ninja"}) {
    if (!FindProgram(tool)) throw RunError("{} is not on the PATH. {}", tool, kBuildPackagesRemedy);
  }
  const auto& [name, archive] = *DriverSourceFiles().begin();
  ReplaceFile(scratch_ / name, archive);
  std::filesystem::create_directory(scratch_ / "source");
  const Finished unpacked =
      RunCmake({"-E", "chdir", scratch_ / "source", "cmake", "-E", "tar", "xf", scratch_ / name});
  if (unpacked.status != 0)
    throw RunError("cannot unpack the driver's sources: {}", unpacked.errors);
}

std::string DriverBuild::Configure(const std::filesystem::path& root, bool with_micro,
                                   const std::string& compiler) {
  RequireBuildablePath(root);
  std::vector<std::string> arguments = {"-S" + (scratch_ / "source").string(),
                                        "-B" + (scratch_ / "build").string(),
                                        "-GNinja",
                                        "-DCMAKE_BUILD_TYPE=",
                                        "-UROCKSDB_*",
                                        "-DROCKSDB_ROOT=" + root.string(),
                                        "-DROCKSDB_SNAPSHOT_HEADERS=ON",
                                        "-DROCKSBENCH_DRIVER_ONLY=ON",
                                        "-DROCKSBENCH_UNITY=ON",
                                        "-DROCKSBENCH_TESTS=OFF",
                                        fmt::format("-DROCKSBENCH_MICRO={}", with_micro)};
  if (!compiler.empty()) arguments.push_back("-DCMAKE_CXX_COMPILER=" + compiler);
  const Finished finished = RunCmake(arguments);
  if (finished.status != 0) {
    const std::string complaint = CmakeComplaint(finished.errors);
    if (finished.errors.contains("FindRocksDB.cmake")) {
      throw InputError("{}", complaint);
    }
    throw RunError("cannot set up the driver's build: {}\n{}", complaint, kBuildPackagesRemedy);
  }
  for (const std::string& line : Split(finished.output, '\n')) {
    if (line.starts_with("-- Found RocksDB")) return line.substr(line.find(": ") + 2);
  }
  throw RunError("CMake did not say which library it found:\n{}", finished.output);
}

void DriverBuild::Install(const std::filesystem::path& prefix) {
  // Another library may be older than the last link.
  std::filesystem::remove(scratch_ / "build/bin/rocksbench-driver");
  const Finished built =
      RunToEnd({{"ninja", "-C", scratch_ / "build", "-j", std::to_string(AllowedCpus().size())},
                {},
                SIGTERM});
  if (built.status != 0) {
    throw RunError("the driver does not build against this RocksDB:\n{}", CompilerComplaint(built));
  }
  const Finished installed = RunCmake({"--install", scratch_ / "build", "--prefix", prefix});
  if (installed.status != 0) {
    throw RunError("cannot copy the driver and its library: {}", CmakeComplaint(installed.errors));
  }
}

void DriverBuild::MakeRelease(Release release, const std::filesystem::path& folder) {
  release.driver = "bin/rocksbench-driver";
  release.driver_sources = DriverSourcesId();
  release.compiler = Setting("CMAKE_CXX_COMPILER");
  Install(folder);
  if (const Finished tried = RunToEnd({{folder / release.driver, "--describe"}});
      tried.status != 0) {
    throw RunError("the driver was built, but does not start (exit status {}). {}", tried.status,
                   tried.errors);
  }
  KeepLibrary(folder, folder / kKeptLibraryFolder);
  ReplaceFile(folder / kReleaseFile, Dump(release, 2) + '\n');
  ThrowIfInterrupted();
}

// Each is NAME:TYPE=VALUE.
std::vector<std::string> DriverBuild::CacheLines() const {
  std::vector<std::string> lines;
  std::ifstream cache(scratch_ / "build/CMakeCache.txt");
  for (std::string line; std::getline(cache, line);) lines.push_back(line);
  return lines;
}

std::string DriverBuild::Setting(const std::string& name) const {
  for (const std::string& line : CacheLines()) {
    if (line.starts_with(name + ':')) return line.substr(line.find('=') + 1);
  }
  throw RunError("CMake did not set {}", name);
}

void DriverBuild::KeepLibrary(const std::filesystem::path& prefix,
                              const std::filesystem::path& root) const {
  namespace fs = std::filesystem;
  const fs::path kept = root / "lib", loaded = prefix / "lib/rocksbench";
  fs::create_directories(kept);
  fs::create_directories(root / "include");
  fs::copy(fs::path(Setting("ROCKSDB_INCLUDE_DIR")) / "rocksdb", root / "include/rocksdb",
           fs::copy_options::recursive);

  std::error_code absent;
  for (const auto& library : fs::directory_iterator(loaded, absent)) {
    const fs::copy_options how = library.is_symlink() ? fs::copy_options::copy_symlinks
                                                      : fs::copy_options::create_hard_links;
    fs::copy(library, kept / library.path().filename(), how);
  }
  // The linker finds a shared library by the name that has no version.
  const fs::path folder = fs::path(Setting("ROCKSDB_LIBRARY")).parent_path();
  for (const auto& entry : fs::directory_iterator(folder)) {
    const fs::path name = entry.path().filename();
    if (name.extension() != ".so" || fs::exists(kept / name)) continue;
    const fs::path target = fs::canonical(entry, absent).filename();
    if (fs::is_regular_file(kept / target)) fs::create_symlink(target, kept / name);
  }
  // Archives were linked in, and so were not installed.
  for (const std::string& line : CacheLines()) {
    const fs::path value = line.substr(line.find('=') + 1);
    if (value.extension() == ".a" && value.parent_path() == folder)
      fs::copy_file(value, kept / value.filename(), fs::copy_options::skip_existing);
  }
}

}  // namespace rocksbench
