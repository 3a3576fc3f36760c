#include "releases/build.h"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <map>

#include "base/files.h"
#include "base/text.h"
#include "os/proc.h"
#include "os/process.h"

namespace rocksbench {

const std::map<std::string_view, std::string_view>& DriverSourceFiles();

namespace {

constexpr std::string_view kBuildPackagesRemedy =
    "Adding a release needs these Debian packages or their equivalents: " DRIVER_PACKAGES
    "; with --micro, also libbenchmark-dev.";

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
    return line.find("error:") == std::string::npos && line.find("undefined") == std::string::npos;
  });
  lines.resize(std::min(lines.size(), kMostLines));
  return lines.empty() ? finished.errors : fmt::format("{}", fmt::join(lines, "\n"));
}

}  // namespace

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

std::string DriverBuild::Configure(const std::filesystem::path& root, bool with_micro) {
  RequireBuildablePath(root);
  const Finished finished =
      RunCmake({"-S", scratch_ / "source", "-B", scratch_ / "build", "-G", "Ninja",
                "-DCMAKE_BUILD_TYPE=", "-DROCKSDB_ROOT=" + root.string(),
                "-DROCKSBENCH_DRIVER_ONLY=ON", "-DROCKSBENCH_UNITY=ON", "-DROCKSBENCH_TESTS=OFF",
                fmt::format("-DROCKSBENCH_MICRO={}", with_micro)});
  if (finished.status != 0) {
    const std::string complaint = CmakeComplaint(finished.errors);
    if (finished.errors.find("FindRocksDB.cmake") != std::string::npos) {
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

}  // namespace rocksbench
