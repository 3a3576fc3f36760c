// Runs db_bench and the driver on the same commands. The two draw different random keys, so counts
// agree only as closely as chance allows. DB_BENCH names a db_bench that is not on the PATH.
#include <cmath>
#include <regex>

#include "base/text.h"
#include "driver/db/build_info.h"
#include "driver/db/release.h"
#include "support/driver_fixture.h"

namespace rocksbench::test {
namespace {

using Figures = std::map<std::string, double>;

std::string DbBench() {
  const char* named = std::getenv("DB_BENCH");
  return named != nullptr ? named : "db_bench";
}

// The last column of each line but the first.
std::vector<std::string> CommandsIn(const fs::path& table) {
  std::vector<std::string> commands;
  if (!fs::exists(table)) return commands;
  for (std::string line : Split(ReadFile(table), '\n')) {
    std::erase(line, '\'');
    line.erase(0, line.rfind('\t') + 1);
    if (line.starts_with('-')) commands.push_back(line);
  }
  return commands;
}

// By section and name, from the newest OPTIONS file.
TextMap OptionsIn(const fs::path& database) {
  fs::path newest;
  for (const fs::directory_entry& file : fs::directory_iterator(database)) {
    if (file.path().filename().string().starts_with("OPTIONS-"))
      newest = std::max(newest, file.path());
  }
  TextMap options;
  std::string section;
  for (const std::string& line : Split(ReadFile(newest), '\n')) {
    const size_t equals = line.find('=');
    if (line.starts_with('[')) section = line;
    if (!line.starts_with('#') && equals != std::string::npos)
      options[section + line.substr(0, equals)] = line.substr(equals + 1);
  }
  return options;
}

// The tickers that count the calls made and the bytes that they moved, and the last share found.
Figures WorkIn(const std::string& output) {
  static const std::regex ticker(
      R"(rocksdb\.(number\.(keys\.(written|read)|db\.(seek|next|prev)(\.found)?|multiget\.(get|keys\.read))|)"
      R"(bytes\.(written|read)|db\.iter\.bytes\.read|wal\.synced|write\.self|num\.iterator\.created|)"
      R"(bloom\.filter\.(useful|prefix\.checked)) COUNT : (\d+))");
  static const std::regex found(R"(\((\d+) of (\d+) found)");
  Figures work;
  std::smatch match;
  for (const std::string& line : Split(output, '\n')) {
    if (line.starts_with("rocksdb.") && std::regex_match(line, match, ticker))
      work[match[1]] = std::stod(match[match.size() - 1]);
    if (line.contains(" found") && std::regex_search(line, match, found))
      work["found in 2000"] = 2000 * std::stod(match[1]) / std::stod(match[2]);
  }
  return work;
}

// Each is a row in the table of differences in docs/driver.md.
bool IsKnownDifference(const std::string& option) {
  // Defaults are db_bench 8.9's, whatever the release.
  const std::vector<std::string> names = {"listeners"};
  return std::ranges::any_of(names,
                             [&](const std::string& name) { return option.ends_with(']' + name); });
}

class SameWork : public testing::TestWithParam<std::string> {
 protected:
  struct Left {
    TextMap options;
    Figures work;
  };

  static Ran Run(const std::string& program, const fs::path& database, const Args& more = {}) {
    const Args small = {program, "--db=" + database.string(), "--num=2000", "--seed=7"};
    return Execute(Args{"env"} + small + Split(GetParam(), ' ') + Args{"--statistics"} + more);
  }

  // Empty when the program fails, whose errors are then in error_.
  std::optional<Left> RunAndInspect(const std::string& program, const fs::path& database) {
    static const std::regex needs_data("-(use_existing_db|readonly)(=1|=true)?( |$)");
    if (std::regex_search(GetParam(), needs_data)) {
      Run(program, database,
          {"--benchmarks=fillseq,flush", "--use_existing_db=0", "--readonly=0",
           "--use_existing_keys=0", "--batch_size=1"});
    }
    const Ran ran = Run(program, database);
    error_ = ran.err;
    if (ran.status != 0) return std::nullopt;
    const bool several = GetParam().contains("num_multi_db");
    Left left{OptionsIn(several ? database / "1" : database), WorkIn(ran.out)};
    // One reader for both databases, so that keys of another form would show.
    const Ran reread = Run(Program("rocksbench-driver"), database,
                           {"--benchmarks=readseq,readrandom", "--use_existing_db", "--reads=5000",
                            "--total_order_seek", "--prefix_same_as_start=0",
                            "--seek_missing_prefix=0", "--read_random_exp_range=0"});
    EXPECT_EQ(reread.status, 0) << reread.err;
    const Figures contents = WorkIn(reread.out);
    for (const char* name : {"number.db.next", "db.iter.bytes.read", "found in 2000"})
      left.work[std::string("afterwards: ") + name] = contents.at(name);
    return left;
  }

  TempDir dir_;
  std::string error_;
};

TEST_P(SameWork, AsDbBench) {
  if (Execute({"env", DbBench(), "--version"}).out.find(driver::LibraryRelease()) ==
      std::string::npos)
    GTEST_SKIP() << "no db_bench of this release";
  // Each is a row in the table of differences in docs/driver.md.
  static const std::regex differs("-(use_blob_db|async_io|user_timestamp_size)");
  if (std::regex_search(GetParam(), differs)) GTEST_SKIP() << "the manual names this difference";
  const std::optional<Left> theirs = RunAndInspect(DbBench(), dir_ / "theirs");
  if (!theirs) GTEST_SKIP() << "this release's db_bench does not run it: " << error_;
  const std::optional<Left> ours = RunAndInspect(Program("rocksbench-driver"), dir_ / "ours");
  ASSERT_TRUE(ours) << GetParam() << '\n' << error_;

  for (const auto& [name, value] : theirs->options) {
    const bool ignored_by_db_bench = name.ends_with("]delete_obsolete_files_period_micros") &&
                                     GetParam().contains("delete_obsolete");
    if (IsKnownDifference(name) || ignored_by_db_bench) continue;
    EXPECT_EQ(ours->options.contains(name) ? ours->options.at(name) : "", value) << name << '\n'
                                                                                 << GetParam();
  }
  ASSERT_TRUE(theirs->work.contains("number.keys.written"));
  for (const auto& [name, count] : theirs->work) {
    const double grain = name.contains("bytes") ? 120 : 1;
    const double chance = std::max(0.1 * count, 4 * std::sqrt(count * grain));
    EXPECT_NEAR(ours->work.at(name), count, chance) << name << '\n' << GetParam();
  }
}

INSTANTIATE_TEST_SUITE_P(
    Own, SameWork, testing::ValuesIn(CommandsIn(SourceDir() / "tests/driver/data/commands.tsv")));

// Commands from RocksDB's commit messages, where they are present. db_bench takes many seconds over
// its waits, its loops in memory and a rate limit of a few bytes, and those leave nothing to
// compare. Chance swamps a background writer's count, and the total of mixgraph's few very long
// scans.
std::vector<std::string> QuickSamples() {
  std::vector<std::string> commands =
      CommandsIn(SourceDir() / "../shared/samples/db-bench-commands.tsv");
  const std::regex slow(
      "waitforcompaction|compact0|benchmarks=.*(xxh|crc32c|compress[\\[, "
      "])|rate_limiter_bytes_per_sec=[0-9]{1,3} |whilewriting.*disable_wal|mixgraph.*iter_k");
  std::erase_if(commands,
                [&](const std::string& command) { return std::regex_search(command + ' ', slow); });
  return commands;
}

INSTANTIATE_TEST_SUITE_P(Samples, SameWork, testing::ValuesIn(QuickSamples()));

}  // namespace
}  // namespace rocksbench::test
