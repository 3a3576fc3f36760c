#include <rocksdb/db.h>
#include <rocksdb/trace_reader_writer.h>

#include "driver/db/release.h"
#include "driver/db/status.h"
#include "driver/modes/assessment.h"
#include "driver/workloads/replay/trace_file.h"
#include "support/driver_fixture.h"

namespace rocksbench::test {
namespace {

using driver::Check;
using Handles = std::vector<rocksdb::ColumnFamilyHandle*>;

class Replay : public DriverTest {
 protected:
  // On a database of two families, which stays in `folder`.
  static void WithDatabase(const std::string& folder,
                           const std::function<void(rocksdb::DB&, const Handles&)>& use) {
    rocksdb::Options options;
    options.create_if_missing = options.create_missing_column_families = true;
    std::unique_ptr<rocksdb::DB> db;
    Handles families;
    Check(
        driver::OpenDb(options, folder, {{"default", options}, {"orders", options}}, families, db),
        "open");
    use(*db, families);
    for (rocksdb::ColumnFamilyHandle* family : families) delete family;
  }

  // Leaves the database as the trace found it in Db(), and as it left it in "original".
  void Record(const std::function<void(rocksdb::DB&, const Handles&)>& calls) const {
    WithDatabase(Db(), [](rocksdb::DB& db, const Handles& families) {
      for (int i = 0; i < 100; ++i)
        Check(db.Put({}, families[1], fmt::format("k{:02}", i), "old"), "put");
    });
    fs::copy(Db(), dir_ / "original");
    WithDatabase(dir_ / "original", [&](rocksdb::DB& db, const Handles& families) {
      std::unique_ptr<rocksdb::TraceWriter> writer;
      Check(rocksdb::NewFileTraceWriter(db.GetEnv(), {}, Trace(), &writer), "trace");
      Check(db.StartTrace({}, std::move(writer)), "trace");
      calls(db, families);
      Check(db.EndTrace(), "trace");
    });
  }

  void RecordGets(int count, int micros_between = 0) const {
    Record([&](rocksdb::DB& db, const Handles& families) {
      std::string value;
      for (int i = 0; i < count; ++i) {
        if (micros_between > 0) db.GetEnv()->SleepForMicroseconds(micros_between);
        Check(db.Get({}, families[1], "k07", &value), "get");
      }
    });
  }

  static TextMap Contents(const std::string& folder) {
    TextMap contents;
    WithDatabase(folder, [&](rocksdb::DB& db, const Handles& families) {
      for (rocksdb::ColumnFamilyHandle* family : families) {
        const std::unique_ptr<rocksdb::Iterator> entry(db.NewIterator({}, family));
        for (entry->SeekToFirst(); entry->Valid(); entry->Next())
          contents[family->GetName() + entry->key().ToString()] = entry->value().ToString();
      }
    });
    return contents;
  }

  static int64_t Ticker(const DriverRun& run, const std::string& name) {
    const std::string label = "rocksdb." + name + " COUNT : ";
    return std::stoll(run.out.substr(run.out.find(label) + label.size(), 20));
  }

  std::string Trace() const { return dir_ / "trace"; }
  std::string Flags() const {
    return "--benchmarks=replay --use_existing_db --trace_file=" + Trace();
  }
};

TEST_F(Replay, MakesEveryCallAndLeavesWhatTheApplicationLeft) {
  Record([](rocksdb::DB& db, const Handles& families) {
    std::string value;
    Check(db.Get({}, families[1], "k01", &value), "get");
    EXPECT_TRUE(db.Get({}, families[0], "k01", &value).IsNotFound());
    std::vector<std::string> values;
    db.MultiGet({}, {families[1], families[1], families[0]}, {"k02", "k03", "k04"}, &values);
    const rocksdb::Slice bound = "k12";
    rocksdb::ReadOptions bounded;
    bounded.iterate_upper_bound = &bound;
    std::unique_ptr<rocksdb::Iterator>(db.NewIterator(bounded, families[1]))->Seek("k10");
    std::unique_ptr<rocksdb::Iterator>(db.NewIterator({}, families[1]))->SeekForPrev("k50");
    Check(db.Put({}, families[0], "new", std::string(2 << 20, 'x')), "put");
    Check(db.Delete({}, families[1], "k20"), "delete");
    Check(db.DeleteRange({}, families[1], "k30", "k40"), "delete");
    rocksdb::WriteBatch batch;
    batch.Put(families[1], "k60", "changed");
    batch.Delete(families[1], "k61");
    Check(db.Write({}, &batch), "write");
  });
  const DriverRun run = Drive(Flags() + " --scan_length=5 --statistics");
  const Result& result = run.results[0];
  std::map<std::string, int64_t> counts;
  for (const auto& [kind, stats] : result.operations) counts[kind] = stats.ops;
  EXPECT_EQ(counts, (std::map<std::string, int64_t>{{"get", 2},
                                                    {"multiget", 1},
                                                    {"scan", 2},
                                                    {"put", 1},
                                                    {"delete", 1},
                                                    {"deleterange", 1},
                                                    {"batch", 1}}));
  EXPECT_EQ(result.found, 3);
  EXPECT_EQ(Ticker(run, "number.db.next"), 2);  // The bound ends it.
  EXPECT_EQ(Ticker(run, "number.db.prev"), 5);
  EXPECT_FALSE(HasWarning(result.warnings, "scans-not-traced"));
  EXPECT_EQ(Contents(Db()), Contents(dir_ / "original"));

  const DriverRun unsaid = Drive(Flags() + " --statistics --disable_wal");
  EXPECT_TRUE(HasWarning(unsaid.results[0].warnings, "scans-not-traced"));
  EXPECT_EQ(Ticker(unsaid, "number.db.next"), 0);
  EXPECT_EQ(Ticker(unsaid, "wal.bytes"), 0);
}

TEST_F(Replay, ThreadsShareATraceThatIsLongerThanWhatIsDecodedAhead) {
  RecordGets(80'000);
  const Result result =
      Drive(Flags() + " --trace_replay_threads=3 --trace_replay_fast_forward=0").results[0];
  EXPECT_EQ(result.threads, 3);
  EXPECT_EQ(result.ops, 80'000);
  EXPECT_EQ(result.found, 80'000);
  EXPECT_FALSE(result.rate);
}

TEST_F(Replay, KeepsTheTracesTimesAndCountsLatencyFromThem) {
  RecordGets(20, 5000);
  const double seconds = driver::SummariseTrace(Trace()).seconds;
  const Result slow = Drive(Flags() + " --trace_replay_fast_forward=0.5").results[0];
  EXPECT_GE(slow.seconds, 2 * seconds);
  EXPECT_NEAR(slow.rate->target_ops_per_sec * seconds, 10, 1e-6);
  // All are due within 2 µs, so the last waits for those before it.
  const Result fast =
      Drive(fmt::format("{} --trace_replay_fast_forward={}", Flags(), seconds / 2e-6)).results[0];
  EXPECT_FALSE(fast.rate->sustained);
  EXPECT_GT(*fast.latency_ns.max + 2000, 0.99 * 20 * *fast.rate->service_ns.mean);
  EXPECT_FALSE(Drive(Flags() + " --trace_replay_fast_forward=1e12").results[0].rate);
  EXPECT_NEAR(Drive(Flags() + " --rate=1000").results[0].rate->target_ops_per_sec, 1000, 1e-6);
}

TEST_F(Replay, APlanKnowsATraceByItsContent) {
  RecordGets(3);
  std::string bytes = ReadFile(Trace());
  WriteFile(dir_ / "same", bytes);
  WriteFile(dir_ / "other", bytes.replace(bytes.rfind("k07"), 3, "k08"));
  const auto assess = [&](const std::string& name) {
    return driver::Assess({"replay", {{"trace_file", dir_ / name}}});
  };
  EXPECT_EQ(assess("trace").work_key, assess("same").work_key);
  EXPECT_NE(assess("trace").work_key, assess("other").work_key);
  EXPECT_FALSE(assess("trace").fixed_rate);
}

TEST_F(Replay, WhatCannotBeReplayedIsRefusedWithItsCause) {
  RecordGets(3);
  const std::string bytes = ReadFile(Trace());
  WriteFile(dir_ / "cut", bytes.substr(0, bytes.size() - 20));
  WriteFile(dir_ / "twice", bytes + bytes);
  const std::string replay = "--benchmarks=replay --trace_file=";
  for (const auto& [flags, cause] :
       TextMap{{"--benchmarks=replay", "name it with trace_file"},
               {replay + dir_ / "none", "No such file"},
               {replay + Db(), "directory"},
               {replay + Db() + "/LOG", "is no trace"},
               {replay + dir_ / "cut", "is cut after 2 calls"},
               {replay + dir_ / "twice", "joined to another"},
               {Flags() + " --rate=5 --trace_replay_fast_forward=2", "give only one"},
               {"--benchmarks=readrandom --trace_file=" + Trace(), "writes no traces"}}) {
    const DriverRun run = Try(flags);
    EXPECT_EQ(run.status, 2) << flags;
    EXPECT_THAT(run.err, HasSubstr(cause));
  }
  fs::remove_all(Db());
  EXPECT_THAT(Try(replay + Trace()).err, HasSubstr("column family that the database lacks"));
}

TEST_F(Replay, ATraceThatIsCutAnywhereIsRefused) {
  RecordGets(3);
  const std::string bytes = ReadFile(Trace());
  for (size_t size = 0; size < bytes.size(); ++size) {
    WriteFile(dir_ / "part", bytes.substr(0, size));
    EXPECT_THROW(driver::SummariseTrace(dir_ / "part"), InputError) << size;
  }
}

}  // namespace
}  // namespace rocksbench::test
