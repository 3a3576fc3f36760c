#include <functional>

#include "driver/loop/execution.h"
#include "driver/modes/session.h"
#include "driver/workloads/insert/purchases.h"
#include "support/support.h"

// Each workload's check must notice data that has been tampered with.
namespace rocksbench::test {
namespace {

using namespace driver;

class Tampering : public testing::Test {
 protected:
  using Change = std::function<void()>;

  // Returns the failure's message, or nothing. `after` comes between the timed phase and the check.
  std::string Run(const std::string& name, const Change& before = {},
                  const Change& after = {}) try {
    const Benchmark& benchmark = FindBenchmark(name);
    store_ = &session_.OpenFor(benchmark);
    if (before) before();
    Execution execution(*store_, benchmark, settings_, position_++, [](const TimelinePoint&) {});
    execution.Run();
    if (after) after();
    execution.Finish();
    return "";
  } catch (const RunError& error) {
    return error.what();
  }

  void Load(std::initializer_list<const char*> names) {
    for (const char* name : names) ASSERT_EQ(Run(name), "");
  }

  std::string FirstKey(IndexId index) const {
    const IndexScan entry(*store_, index);
    entry->SeekToFirst();
    return entry->key().ToString();
  }

  Change Deleting(IndexId index) const {
    return [=, this] { Check(store_->db().Delete({}, FirstKey(index)), "delete"); };
  }

  // Changes the lowest bit of one byte in the index's first value.
  Change Flipping(IndexId index, size_t byte = 0) const {
    return [=, this] {
      std::string value;
      Check(store_->db().Get({}, FirstKey(index), &value), "read");
      value.at(byte) ^= 1;
      Check(store_->db().Put({}, FirstKey(index), value), "write");
    };
  }

  TempDir dir_;
  Settings settings_{{{"db", dir_ / "db"},
                      {"num", "600"},
                      {"reads", "4000"},
                      {"seed", "7"},
                      {"snapshot_hold", "100"},
                      {"compression_type", "none"}}};
  Session session_{settings_, rocksdb::Env::Default()};
  Store* store_ = nullptr;
  int position_ = 0;
};

TEST_F(Tampering, InsertNoticesALostRow) {
  EXPECT_THAT(Run("l.i0", {}, Deleting(kInsertIndexes)),
              HasSubstr("exactly rows 1 to 600, but differs at row 1"));
}

TEST_F(Tampering, InsertNoticesARowTooMany) {
  const auto add = [&] {
    Check(store_->db().Put({}, RowKey(kInsertIndexes, 900).bytes(), "x"), "write");
  };
  EXPECT_THAT(Run("l.i0", {}, add), HasSubstr("differs at row 601"));
}

TEST_F(Tampering, InsertNoticesALostEntryInEachIndex) {
  for (size_t i = 0; i < purchases::kIndexes.size(); ++i) {
    Load({"l.i0"});
    EXPECT_THAT(Run("l.x", {}, Deleting(kInsertIndexes + 1 + i)),
                HasSubstr(std::string("699 entries of index ") + purchases::kIndexes[i].name));
  }
}

TEST_F(Tampering, InsertNoticesARowThatNoLongerMatchesItsEntry) {
  constexpr size_t kProductByte = 1 + 4 * purchases::kProduct;
  Load({"l.i0", "l.x"});
  EXPECT_THAT(Run("l.i1", {}, Flipping(kInsertIndexes, kProductByte)),
              HasSubstr("700 entries of index marketsegment do not match the 700 rows"));
}

TEST_F(Tampering, QueryStepsAreCheckedToo) {
  const auto add = [&] {
    Check(store_->db().Put({}, RowKey(kInsertIndexes + 3, 1).bytes(), ""), "write");
  };
  Load({"l.i0", "l.x"});
  EXPECT_THAT(Run("qr100", add), HasSubstr("index pdc"));
}

TEST_F(Tampering, SnapshotNoticesAnUpdateThatNobodyMade) {
  Load({"fillseq", "snapshot"});
  EXPECT_THAT(Run("snapshot", {}, Flipping(0)), HasSubstr("do not show the 4000 updates"));
}

TEST_F(Tampering, SnapshotNoticesAViewThatDisagreesWithItsSequenceNumber) {
  Load({"fillseq"});
  Execution execution(*store_, FindBenchmark("snapshot"), settings_, 0,
                      [](const TimelinePoint&) {});
  Flipping(0)();
  Flipping(0)();
  execution.Run();
  EXPECT_THAT([&] { execution.Finish(); },
              testing::ThrowsMessage<RunError>(HasSubstr("the snapshot does not show")));
}

TEST_F(Tampering, TpcbNoticesAWrongAmountInEachTable) {
  IndexId table = kTpcbIndexes;
  for (const std::string name : {"accounts", "tellers", "branches", "history"}) {
    Load({"tpcbload"});
    EXPECT_THAT(Run("tpcb", {}, Flipping(table++)), HasSubstr("the amounts in " + name));
  }
}

TEST_F(Tampering, TpcbNoticesALostCommit) {
  Load({"tpcbload"});
  EXPECT_THAT(Run("tpcb", {}, Deleting(kTpcbIndexes + 3)), HasSubstr("3999 rows for 4000 commits"));
}

TEST_F(Tampering, TpcbReadNoticesTheWrongAccount) {
  Load({"tpcbload", "tpcbread"});
  EXPECT_THAT(Run("tpcbread", Flipping(kTpcbIndexes, 8)),
              HasSubstr("did not return their account"));
}

TEST_F(Tampering, LoadersNoticeALostRow) {
  EXPECT_THAT(Run("starjoinload", {}, Deleting(kStarIndexes + 10)), HasSubstr("5 rows, not 6"));
}

TEST_F(Tampering, StarJoinNoticesAChangedOrLostRow) {
  for (const Change& change :
       {Flipping(kStarIndexes + 10), Deleting(kStarIndexes + 1), Deleting(kStarIndexes)}) {
    Load({"starjoinload"});
    EXPECT_THAT(Run("starjoin", change), HasSubstr("the joins did not return"));
  }
}

TEST_F(Tampering, ScanAggregateNoticesAChangedOrLostRow) {
  for (const Change& change : {Flipping(kLineItemIndex), Deleting(kLineItemIndex)}) {
    Load({"scanaggregateload"});
    EXPECT_THAT(Run("scanaggregate", change), HasSubstr("the aggregate is not"));
  }
}

}  // namespace
}  // namespace rocksbench::test
