#include <fmt/format.h>

#include <cstdlib>

#include "base/error.h"
#include "driver/db/build_info.h"
#include "driver/db/release.h"
#include "driver/flags/command_line.h"
#include "driver/modes/validation.h"
#include "micro.h"

namespace rocksbench::micro {
namespace {

// A folder of this run's own inside `parent`, so that nothing of the user's is touched.
class ScratchFolder {
 public:
  explicit ScratchFolder(const std::filesystem::path& parent) {
    const auto home = parent.empty() ? std::filesystem::temp_directory_path() : parent;
    path_ = home / "rocksbench-micro-XXXXXX";
    if (mkdtemp(path_.data()) != nullptr) return;
    throw InputError("cannot make a folder in '{}': {}. Name another with --db.", home.string(),
                     std::strerror(errno));
  }
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

void PrintHelp() {
  fmt::print(
      "Times the parts of RocksDB {} one by one. It takes Google Benchmark's flags, below, and\n"
      "rocksbench-driver's flags for data and options, such as --num=1M or --bloom_bits=10.\n"
      "--db=DIR names where it keeps its files while it runs.\n\n",
      driver::LibraryRelease());
  benchmark::PrintDefaultHelp();
}

void RunMicrobenchmarks(const std::vector<std::string>& flags) {
  const Settings settings =
      driver::ParseCommandLine(flags).WithDefaults({{flag::kCacheSize, "256MiB"}});
  for (const driver::FlagName unused : std::initializer_list<driver::FlagName>{
           flag::kBenchmarks, flag::kThreads, flag::kDuration, flag::kBatchSize, flag::kWalDir,
           flag::kNumColumnFamilies, flag::kJson}) {
    if (settings.Given(unused))
      throw InputError("--{} does not apply to the microbenchmarks; see --help", unused.name);
  }
  driver::Validate(driver::FindBenchmark("fillseq"), settings);
  const ScratchFolder folder(settings[flag::kDb]);
  const Environment environment{settings, folder.path()};

  benchmark::AddCustomContext("rocksdb", driver::LibraryRelease());
  benchmark::AddCustomContext("rocksdb_assertions", driver::LibraryHasAssertions() ? "on" : "off");
  if (!flags.empty())
    benchmark::AddCustomContext("flags", fmt::format("{}", fmt::join(flags, " ")));
  AddCacheBenchmarks(environment);
  AddBlockBenchmarks(environment);
  AddCodecBenchmarks(environment);
  AddDatabaseBenchmarks(environment);
  if (benchmark::RunSpecifiedBenchmarks() == 0) {
    throw InputError("nothing matches --benchmark_filter; --benchmark_list_tests lists the names");
  }
}

}  // namespace
}  // namespace rocksbench::micro

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv, rocksbench::micro::PrintHelp);
  return rocksbench::RunProgram(
      "rocksbench-micro", [&] { rocksbench::micro::RunMicrobenchmarks({argv + 1, argv + argc}); });
}
