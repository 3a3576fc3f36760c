#include "parse_support.h"

namespace rocksbench::test {
namespace {

const std::string kTable8 = R"(** Compaction Stats [users] **
Level    Files   Size     Score Read(GB)  Rn(GB) Rnp1(GB) Write(GB) Wnew(GB) Moved(GB) W-Amp Rd(MB/s) Wr(MB/s) Comp(sec) CompMergeCPU(sec) Comp(cnt) Avg(sec) KeyIn KeyDrop Rblob(GB) Wblob(GB)
-----------------------------------------------------------------
  L0      3/1   256.00 MB   0.8      0.0     0.0      0.0       1.0      1.0       0.0   1.0      0.0     64.0     16.00             12.50        40    0.400       0      0       0.0       0.0
  L1     12/4    1.50 GB   1.1      6.0     1.5      4.5       4.0     -0.5       2.0   2.7     96.0     64.0     64.00             60.25        10    6.400   2755K    131       0.0       0.0
 Sum     15/5    1.75 GB   0.0      6.0     1.5      4.5       5.0      0.5       2.0   5.0     76.8     64.0     80.00             72.75        50    1.600     15M     1G       0.0       0.0
 Int      0/0    0.00 KB   0.0      0.5     0.0      0.5       0.5      0.0       0.0   9.0     10.0     11.0      2.00              1.00         3    0.667      10      1       0.0       0.0
)";

const std::string kOldStalls =
    "Stalls(count): 7 level0_slowdown, 5 level0_slowdown_with_compaction, 3 level0_numfiles, "
    "2 level0_numfiles_with_compaction, 11 stop for pending_compaction_bytes, 13 slowdown for "
    "pending_compaction_bytes, 17 memtable_compaction, 19 memtable_slowdown, interval 4 total "
    "count\n";
const std::string kNewStalls =
    "Write Stall (count): cf-l0-file-count-limit-delays-with-ongoing-compaction: 5, "
    "cf-l0-file-count-limit-stops-with-ongoing-compaction: 2, l0-file-count-limit-delays: 7, "
    "l0-file-count-limit-stops: 3, memtable-limit-delays: 19, memtable-limit-stops: 17, "
    "pending-compaction-bytes-delays: 13, pending-compaction-bytes-stops: 11, total-delays: 39, "
    "total-stops: 31";
const std::string kCacheLines =
    "Block cache LRUCache@0x1#2 capacity: 8.00 GB usage: 1.50 MB collections: 1 last_secs: 2e-05\n"
    "Block cache entry stats(count,size,portion): DataBlock(370,1.25 MB,2e-05%) Misc(1,0.00 "
    "KB,0%)\n";

TEST(LevelTable, ConvertsEveryColumn) {
  const ParsedDocument document = ParseText(Message("") + kTable8);
  EXPECT_THAT(Warnings(document), IsEmpty());
  const CompactionStats& stats = document.compaction_stats.at(0);
  EXPECT_EQ(stats.time, "2024-01-05T10:00:00.000000");
  EXPECT_EQ(stats.column_family, "users");
  EXPECT_EQ(Figures(document)["compaction_stats"][0]["levels"][1], Json::parse(R"({
    "level": "L1", "files": 12, "files_compacting": 4, "size_bytes": 1610612736, "score": 1.1,
    "read_bytes": 6442450944, "read_input_level_bytes": 1610612736,
    "read_output_level_bytes": 4831838208, "write_bytes": 4294967296,
    "write_uncompressed_bytes": null, "write_new_bytes": -536870912, "moved_bytes": 2147483648,
    "w_amp": 2.7, "read_bytes_per_sec": 100663296, "write_bytes_per_sec": 67108864, "seconds": 64,
    "cpu_seconds": 60.25, "jobs": 10, "seconds_per_job": 6.4, "keys_in": 2755000,
    "keys_dropped": 131, "blob_read_bytes": 0, "blob_write_bytes": 0, "other": {}})"));
  EXPECT_EQ(stats.sum.value().keys_in, 15'000'000);
  EXPECT_EQ(stats.sum.value().keys_dropped, 1'000'000'000);
  EXPECT_EQ(stats.interval.value().jobs, 3);
  EXPECT_EQ(stats.interval.value().size_bytes, std::nullopt);
}

TEST(LevelTable, FindsColumnsOfOldAndNewReleases) {
  const auto sum = [](const std::string& header, const std::string& row) {
    return ParseText(header + '\n' + row + '\n').compaction_stats.at(0).sum.value();
  };
  const ParsedLevel old =
      sum("Level Files Size(MB} Write(GB} Comp(sec} Stall(cnt)", " Sum 4/0 12.00 2.0 80 6");
  EXPECT_EQ(old.size_bytes, 12 * kMiB);
  EXPECT_EQ(old.write_bytes, 2 * kGiB);
  EXPECT_EQ(old.seconds, 80);
  EXPECT_EQ(old.cpu_seconds, std::nullopt);
  EXPECT_THAT(old.other, ElementsAre(std::pair("Stall(cnt)", 6)));

  const ParsedLevel recent = sum("Level Size Write(GB) WPreComp(GB) Wr(MB/s) Comp(sec) Wblob(GB)",
                                 " Sum 1.00 TB 2.0 5.0 64.0 80.00 1.0");
  EXPECT_EQ(recent.size_bytes, 1024 * kGiB);
  EXPECT_EQ(recent.write_bytes, 3 * kGiB) << "blobs count, as in the live figures";
  EXPECT_EQ(recent.write_uncompressed_bytes, 5 * kGiB);
  EXPECT_EQ(recent.seconds, 80);
}

TEST(LevelTable, NanIsAbsent) {
  const ParsedDocument document = ParseText(Replaced(kTable8, " 2.7 ", " -nan "));
  EXPECT_EQ(document.compaction_stats.at(0).levels.at(1).w_amp, std::nullopt);
  EXPECT_EQ(document.compaction_stats.at(0).levels.at(1).seconds, 64);
}

TEST(LevelTable, LevelstatsIsAnotherTable) {
  EXPECT_EQ(
      ParseText(kTable8 + "Level Files Size(MB)\n-----\n  0  3  256\n").compaction_stats.size(), 1);
}

TEST(LevelTable, DropsARowThatIsCut) {
  const std::string cut = kTable8.substr(0, kTable8.find("4.0     -0.5") + 1);
  const ParsedDocument in_the_middle = ParseText(cut + '\n' + Message("") + kTable8);
  EXPECT_THAT(Warnings(in_the_middle), ElementsAre("row-dropped:5"));
  EXPECT_EQ(in_the_middle.compaction_stats.at(0).levels.size(), 1);
  EXPECT_FALSE(in_the_middle.compaction_stats.at(0).sum);
  EXPECT_EQ(in_the_middle.compaction_stats.at(1).levels.size(), 2);

  EXPECT_THAT(Warnings(ParseText(cut)), ElementsAre("file-cut:5"));
  EXPECT_THAT(Warnings(ParseText(kTable8.substr(0, kTable8.find(" Sum")))),
              ElementsAre("table-cut:5"));
}

TEST(LevelTable, DistrustsARowThatEndsAtTheMessageLimit) {
  const std::string opening = Message("[db/db_impl.cc:1] ");
  const std::string table = "Level Files Write(GB) KeyIn\n L0 1/0 1.0 100\n Sum 1/0 1.0 10\n";
  const auto dump_of = [&](size_t bytes) {
    return opening + std::string(bytes - opening.size() - table.size(), '\n') + table;
  };
  const ParsedDocument cut = ParseText(dump_of(65536) + Message("next"));
  EXPECT_THAT(Warnings(cut), ElementsAre(testing::StartsWith("dump-cut:")));
  EXPECT_EQ(cut.compaction_stats.at(0).levels.size(), 1);
  EXPECT_FALSE(cut.compaction_stats.at(0).sum);
  EXPECT_TRUE(ParseText(dump_of(65000) + Message("next")).compaction_stats.at(0).sum);
  EXPECT_TRUE(ParseText(dump_of(65536) + "more\n").compaction_stats.at(0).sum);
}

TEST(Stalls, EveryFormCountsEachStallOnce) {
  const CountMap causes = {
      {"l0-file-count-limit-delays", 7},       {"l0-file-count-limit-stops", 3},
      {"memtable-limit-delays", 19},           {"memtable-limit-stops", 17},
      {"pending-compaction-bytes-delays", 13}, {"pending-compaction-bytes-stops", 11}};
  for (const std::string& form :
       {kOldStalls, kNewStalls + '\n', kNewStalls + "\ninterval: 4 total count\n",
        kNewStalls + ", ", kNewStalls + ", interval: 4 total count\n"}) {
    const ParsedDocument document =
        ParseText(std::string(kTable8).append(form).append(kCacheLines));
    EXPECT_THAT(Warnings(document), IsEmpty()) << form;
    EXPECT_EQ(document.compaction_stats.at(0).stall_causes, causes) << form;
    EXPECT_EQ(document.compaction_stats.at(0).stalls, 70) << form;
    const BlockCache& cache = document.block_caches.at(0);
    EXPECT_EQ(cache.capacity_bytes, 8 * kGiB);
    EXPECT_EQ(cache.usage_bytes, 1.5 * kMiB);
    EXPECT_EQ(cache.roles.at("DataBlock").entries, 370);
    EXPECT_EQ(cache.roles.at("DataBlock").size_bytes, 1.25 * kMiB);
  }
}

TEST(Stalls, AbsentOrCutMeansUnknown) {
  EXPECT_EQ(ParseText(kTable8).compaction_stats.at(0).stalls, std::nullopt);
  for (const std::string& form : {kOldStalls, kNewStalls}) {
    const ParsedDocument document = ParseText(kTable8 + form.substr(0, 180) + '\n');
    EXPECT_EQ(document.compaction_stats.at(0).stalls, std::nullopt);
    EXPECT_THAT(Warnings(document), ElementsAre("line-broken:8"));
  }
}

const std::string kDbStats = R"(** DB Stats **
Uptime(secs): 600.5 total, 20.0 interval
Cumulative writes: 5000K writes, 15M keys, 900K commit groups, 5.6 writes per commit group, ingest: 2.00 GB, 34.13 MB/s
Cumulative WAL: 5000K writes, 12 syncs, 416666.67 writes per sync, written: 1.50 GB, 2.56 MB/s
Cumulative stall: 01:02:3.500 H:M:S, 2.5 percent
Interval writes: 3263 writes, 3263 keys, 3263 commit groups, 1.0 writes per commit group, ingest: 256.00 MB, 12.80 MB/s
Interval WAL: 3263 writes, 0 syncs, 3263.00 writes per sync, written: 0.25 MB, 12.80 MB/s
Interval stall: 00:00:0.000 H:M:S, 0.0 percent
Write Stall (count): write-buffer-manager-limit-stops: 6
)";

TEST(DbStats, ConvertsEachUnit) {
  const DbStats stats = ParseText(kDbStats).db_stats.at(0);
  EXPECT_EQ(stats.uptime_seconds, 600.5);
  EXPECT_EQ(stats.cumulative.keys_written, 15'000'000);
  EXPECT_EQ(stats.cumulative.ingest_bytes, 2 * kGiB);
  EXPECT_EQ(stats.cumulative.wal_syncs, 12);
  EXPECT_EQ(stats.cumulative.stall_seconds, 3723.5);
  EXPECT_EQ(stats.cumulative.stall_fraction, 0.025);
  EXPECT_EQ(stats.interval.ingest_bytes, 256 * kMiB);
  EXPECT_EQ(stats.interval.wal_bytes, 256 * kMiB) << "old releases label these gigabytes MB";
  EXPECT_EQ(stats.stall_causes.at("write-buffer-manager-limit-stops"), 6);
}

TEST(DbStats, FallingCountersStartASession) {
  const ParsedDocument document = ParseText(kDbStats + Replaced(kDbStats, "600.5", "620.5") +
                                            Replaced(kDbStats, "600.5", "20.0"));
  EXPECT_EQ(document.db_stats.at(1).session, 1);
  EXPECT_EQ(document.db_stats.at(2).session, 2);
}

TEST(DecimalCommas, ReadLikePoints) {
  const std::string clean = kTable8 + kCacheLines + kDbStats;
  EXPECT_EQ(Figures(ParseText(Replaced(clean, ".", ","))), Figures(ParseText(clean)));
}

TEST(Statistics, ReadsTickersAndBothFormsOfHistogram) {
  const ParsedStatistics statistics =
      ParseText(Message("STATISTICS:") + R"( rocksdb.a COUNT : 18446744073709551615
rocksdb.new P50 : 1.500000 P95 : 2.0 P99 : 3.0 P100 : 9.0 COUNT : 4 SUM : 10
rocksdb.idle P50 : 0.000000 P95 : 0.0 P99 : 0.0 P100 : 0.0 COUNT : 0 SUM : 0
rocksdb.old statistics Percentiles :=> 50 : 1.250000 95 : 2.0 99 : 3.0 100 : 8.0
)")
          .statistics.at(0);
  EXPECT_EQ(statistics.tickers.at("rocksdb.a"), UINT64_MAX);
  EXPECT_EQ(statistics.histograms.at("rocksdb.new").mean, 2.5);
  EXPECT_EQ(statistics.histograms.at("rocksdb.idle").p50, std::nullopt);
  EXPECT_EQ(statistics.histograms.at("rocksdb.old").p50, 1.25);
  EXPECT_EQ(statistics.histograms.at("rocksdb.old").max, 8);
}

}  // namespace
}  // namespace rocksbench::test
