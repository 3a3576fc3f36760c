#include "databases/database_cache.h"

#include "base/error.h"
#include "databases/source_database.h"
#include "support/support.h"

namespace rocksbench::test {
namespace {

using testing::ElementsAre;

RecipePtr RecipeOf(const std::string& id, RecipePtr start = nullptr, bool varies = false,
                   Method method = Method::kOnce) {
  return std::make_shared<Recipe>(
      Recipe{.id = id,
             .maker = {.invocation = {id}, .start = std::move(start), .method = method},
             .varies = varies});
}

Case CaseFrom(const std::vector<RecipePtr>& starts, Method method = Method::kOnce) {
  Case subject;
  for (const RecipePtr& start : starts)
    subject.tasks.push_back({{.start = start, .method = method},
                             {},
                             nullptr,
                             method == Method::kSteady ? start->id + "-running" : ""});
  return subject;
}

// A database is a file that lists what has been done to it.
class Cache : public testing::Test {
 protected:
  static void Note(const Clone& clone, const std::string& event) {
    WriteFile(clone.folder.path() / "history", History(clone) + event + " ");
  }
  static std::string History(const Clone& clone) {
    const fs::path file = clone.folder.path() / "history";
    return fs::exists(file) ? ReadFile(file) : "";
  }

  // Returns what each arm started from.
  Args Trial(DatabaseCache& cache, const Case& subject) {
    std::vector<size_t> tasks(subject.tasks.size());
    std::iota(tasks.begin(), tasks.end(), 0);
    const auto failed =
        cache.Prepare(subject, tasks, [&](const Recipe& recipe, const Clone& clone) {
          ++made_;
          if (recipe.id == "broken") throw RunError("no room");
          Note(clone, recipe.id + std::to_string(made_));
          return recipe.aged() ? std::optional(ageing_) : std::nullopt;
        });
    Args starts;
    for (const size_t index : tasks) {
      if (failed.contains(index)) {
        starts.push_back(failed.at(index));
        continue;
      }
      const Clone clone = cache.CloneFor(subject.tasks[index]);
      starts.push_back(History(clone));
      turnovers_ = clone.ageing ? clone.ageing->turnovers : 0;
      Note(clone, "arm" + std::to_string(index));
      cache.Return(subject.tasks[index], clone, SteadyEvidence{.turnovers = 0.5});
    }
    return starts;
  }

  TempDir dir_;
  Workspace workspace_{dir_.path()};
  DatabaseCache cache_{workspace_, false};
  SteadyEvidence ageing_{.reached = true, .turnovers = 2};
  double turnovers_ = 0;
  int made_ = 0;
};

TEST_F(Cache, KeepsOnlyWhatTheNamedTasksNeed) {
  const RecipePtr load = RecipeOf("load");
  const Case subject =
      CaseFrom({RecipeOf("a", load, true, Method::kAge), RecipeOf("b", load, true, Method::kAge)},
               Method::kSteady);
  Trial(cache_, subject);
  Trial(cache_, subject);
  cache_.KeepOnly({&subject.tasks[0]});
  Args left;
  for (const auto& entry : fs::directory_iterator(workspace_.scratch()))
    left.push_back(entry.path().filename());
  EXPECT_THAT(left, testing::UnorderedElementsAre("load", "a", "a-running", "a-running-next"));
  EXPECT_THAT(Trial(cache_, subject), ElementsAre("load1 a2 arm0 arm0 ", "load1 b4 "));
}

TEST_F(Cache, MakesASharedDatabaseOnceAndLetsNoTrialChangeIt) {
  const RecipePtr random = RecipeOf("random", RecipeOf("fill"), true);
  const Case subject = CaseFrom({random, random});
  for (int trial = 0; trial < 2; ++trial)
    EXPECT_THAT(Trial(cache_, subject), ElementsAre("fill1 random2 ", "fill1 random2 "));
}

TEST_F(Cache, RenewsForEachTrialOfACaseWhatIsLuckAndNotShared) {
  const RecipePtr fill = RecipeOf("fill");
  const std::vector<RecipePtr> starts = {RecipeOf("a", fill, true), RecipeOf("b", fill, true)};
  const Case one = CaseFrom(starts), other = CaseFrom(starts);
  EXPECT_THAT(Trial(cache_, one), ElementsAre("fill1 a2 ", "fill1 b3 "));
  EXPECT_THAT(Trial(cache_, other), ElementsAre("fill1 a2 ", "fill1 b3 "));
  EXPECT_THAT(Trial(cache_, one), ElementsAre("fill1 a4 ", "fill1 b5 "));
}

TEST_F(Cache, AllArmsOfASteadyTrialGoOnFromWhereTheLastOneStopped) {
  const RecipePtr aged = RecipeOf("aged", nullptr, true, Method::kAge);
  const Case subject = CaseFrom({aged, aged}, Method::kSteady);
  EXPECT_THAT(Trial(cache_, subject), testing::Each("aged1 "));
  EXPECT_THAT(Trial(cache_, subject), testing::Each("aged1 arm0 "));
  EXPECT_THAT(Trial(cache_, subject), testing::Each("aged1 arm0 arm0 "));
  EXPECT_EQ(turnovers_, 3);
}

TEST_F(Cache, AFailedLoadFailsOnlyItsOwnArmsAndIsNotTriedAgain) {
  const Case subject = CaseFrom({RecipeOf("fill"), RecipeOf("broken")});
  for (int trial = 0; trial < 2; ++trial)
    EXPECT_THAT(Trial(cache_, subject), ElementsAre("fill1 ", "its load failed: no room"));
  EXPECT_EQ(made_, 2);
}

TEST_F(Cache, KeepsAnAgedTreeWithItsEvidenceUnlessAgeingRanOutOfTime) {
  const Case subject = CaseFrom({RecipeOf("aged", nullptr, true, Method::kAge)}, Method::kSteady);
  const auto run = [&] {
    DatabaseCache cache(workspace_, true);
    return Trial(cache, subject)[0];
  };
  ageing_ = {.seconds_needed = 10};
  EXPECT_EQ(run(), "aged1 ");
  ageing_ = {.reached = true, .turnovers = 7};
  EXPECT_EQ(run(), "aged2 ");
  EXPECT_EQ(run(), "aged2 ");
  EXPECT_EQ(turnovers_, 7);
}

class Import : public testing::Test {
 protected:
  void SetUp() override {
    fs::create_directories(dir_ / "live");
    fs::create_directories(dir_ / "wal");
    WriteFile(dir_ / "wal/000009.log", "later writes");
    for (const char* name : {"CURRENT", "IDENTITY", "LOCK", "000007.sst"})
      WriteFile(dir_.path() / "live" / name, "x");
    WriteFile(dir_ / "live/OPTIONS-000005", "[DBOptions]\n  wal_dir=" + dir_ / "wal" + "\n");
    WriteFile(dir_ / "live/LOG",
              "2024/01/05 1 SST files in " + dir_ / "live" + " dir, Total Num: 1\n");
  }

  fs::path Imported(const std::string& name, bool copied = false) const {
    Source source = InspectSource(dir_ / name);
    source.copied = copied;
    fs::remove_all(dir_ / "clone");
    fs::create_directory(dir_ / "clone");
    ImportSource(source, dir_ / "clone");
    return dir_ / "clone";
  }

  TempDir dir_;
};

TEST_F(Import, TakesTheLogsOfADatabaseButNotThoseOfTheOneItWasCopiedFrom) {
  EXPECT_TRUE(fs::exists(Imported("live") / "000009.log"));
  fs::copy(dir_ / "live", dir_ / "copy");
  EXPECT_FALSE(fs::exists(Imported("copy") / "000009.log"));
  fs::copy(dir_ / "live", dir_ / "checkpoint");
  for (const char* name : {"IDENTITY", "LOCK", "LOG"})
    fs::remove(dir_.path() / "checkpoint" / name);
  fs::rename(dir_ / "live", dir_ / "moved");
  EXPECT_FALSE(fs::exists(Imported("checkpoint") / "000009.log"));
  EXPECT_TRUE(fs::exists(Imported("moved") / "000009.log"));
}

TEST_F(Import, SharesNoFileWhereItsPagesWillBeEvicted) {
  EXPECT_TRUE(fs::equivalent(Imported("live") / "000007.sst", dir_ / "live/000007.sst"));
  EXPECT_FALSE(fs::equivalent(Imported("live", true) / "000007.sst", dir_ / "live/000007.sst"));
}

}  // namespace
}  // namespace rocksbench::test
