#include "study/preset.h"

#include <gmock/gmock.h>

#include "base/error.h"
#include "study/formula.h"
#include "study/request.h"
#include "study/study_file.h"
#include "support/properties.h"
#include "support/support.h"

namespace rocksbench::test {
namespace {

// The x3 study's flags on a machine of 12 cores and 40 GiB.
TextMap X3Flags(const Args& presets, const Args& set = {}) {
  const Study study = RequestedStudy({.study = "x3", .set = set, .presets = presets});
  return Formulas({.cores = 12, .memory_bytes = int64_t{40} << 30}, "0", study.variables, {})
      .Resolve(study.set);
}

TEST(X3Study, SizesCacheAndJobsByTheHardwaresName) {
  const std::tuple<std::string, int64_t, int> rows[] = {
      {"c4r16", 10, 3},    {"c4bc1g", 1, 3},         {"c8r16", 10, 4},   {"c8r32", 20, 4},
      {"c16r16", 12, 8},   {"c16r64", 48, 8},        {"c16r64b", 48, 8}, {"c16bc1g", 1, 8},
      {"c24r64", 48, 12},  {"c30r240", 180, 8},      {"c32r128", 90, 8}, {"c30r240bc150", 150, 8},
      {"c40r256", 210, 8}, {"c40r256bc180", 180, 8}, {"c40bc1g", 1, 8},  {"c48r128", 90, 12},
      {"auto", 30, 6},     {"c64r512", 384, 16},     {"c2r8bc3", 3, 2}};
  for (const auto& [name, cache_gib, jobs] : rows) {
    TextMap flags = X3Flags({"hardware=" + name});
    EXPECT_EQ(flags["cache_size"], std::to_string(cache_gib << 30)) << name;
    EXPECT_EQ(flags["max_background_jobs"], std::to_string(jobs)) << name;
    EXPECT_EQ(flags["write_buffer_size"], name == "c16r64b" ? "128MiB" : "16MiB");
  }
}

TEST(X3Study, HasEveryWorkload) {
  const std::array<std::string, 5> rows[] = {
      {"byrx", "5", "none", "", "0"},          {"byos", "5", "none", "", "0"},
      {"iobuf", "7", "lz4", "", "0"},          {"iodir", "7", "lz4", "", "1"},
      {"iodir_lz4", "7", "lz4", "", "1"},      {"iodir_none", "7", "none", "", "1"},
      {"iodir_zstd", "7", "zstd", "", "1"},    {"iodir_nnl", "7", "none", "lz4", "1"},
      {"iodir_nnz", "7", "none", "zstd", "1"}, {"iodir_nlz", "7", "lz4", "zstd", "1"}};
  for (const auto& row : rows) {
    TextMap flags = X3Flags({"workload=" + row[0]}, {"keys_mem=5", "keys_io=7"});
    EXPECT_THAT(row, testing::ElementsAre(row[0], flags["num"], flags["compression_type"],
                                          flags["bottommost_compression"],
                                          flags["use_direct_io_for_flush_and_compaction"]));
  }
}

TEST(X3Study, HasThePublishedUniversalSettings) {
  TextMap flags = X3Flags({"style=universal"});
  EXPECT_EQ(flags["universal_max_size_amplification_percent"], "100");
  EXPECT_EQ(flags["universal_allow_trivial_move"], "1");
  EXPECT_EQ(flags["universal_compression_size_percent"], "80");
  EXPECT_EQ(LoadStudy("x3").steps.at(0).flags.at("universal_compression_size_percent"), "-1");
}

TEST(Presets, YieldToSet) {
  EXPECT_EQ(X3Flags({"hardware=c4r16"}, {"jobs=9"})["max_background_jobs"], "9");
}

TEST(Presets, RefuseWhatTheStudyLacks) {
  for (const char* preset : {"hardware=byrx", "hardware=c4", "hardware=c4r16x", "disk=ssd", "auto"})
    EXPECT_THROW(X3Flags({preset}), InputError) << preset;
  EXPECT_THROW(RequestedStudy({.study = "quick", .presets = {"hardware=auto"}}), InputError);
  for (const char* toml : {"preset = 1", "[preset.a]", "[preset.a]\nb = 1"})
    EXPECT_THROW(ParseStudy(toml, "file"), InputError) << toml;
}

RC_GTEST_PROP(Presets, PatternsGiveBackTheirNumbers, (uint32_t cores, uint32_t ram)) {
  const TextMap numbers = {{"n", std::to_string(cores)}, {"m", std::to_string(ram)}};
  const std::string name = "c" + numbers.at("n") + "r" + numbers.at("m");
  RC_ASSERT(MatchPresetName("c{n}r{m}", name).value() == numbers);
  RC_ASSERT(!MatchPresetName("c{n}r{m}bc{k}", name));
  RC_ASSERT(!MatchPresetName("c{n}", name));
}

}  // namespace
}  // namespace rocksbench::test
