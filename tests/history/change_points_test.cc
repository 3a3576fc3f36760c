#include "history/change_points.h"

#include <random>

#include "analysis/statistics.h"
#include "support/support.h"

namespace rocksbench::test {
namespace {

// Runs of three trials, with noise between runs that their own errors do not show.
class Nights : public testing::Test {
 protected:
  std::vector<RunEstimate> Simulate(size_t count, const std::map<size_t, double>& steps,
                                    double between, double share_disturbed = 0) {
    std::vector<RunEstimate> runs;
    double level = 0;
    for (size_t i = 0; i < count; ++i) {
      if (steps.contains(i)) level += steps.at(i);
      const double mean = level + between * normal_(random_);
      const double noise = std::bernoulli_distribution(share_disturbed)(random_) ? 0.03 : 0.005;
      std::array<double, 3> trials{};
      for (double& trial : trials) trial = mean + noise * normal_(random_);
      const Estimate estimate = EstimateMean(trials);
      runs.push_back({*estimate.mean, *estimate.deviation / std::sqrt(3)});
    }
    return runs;
  }

  // The share of histories whose changes are found at just the runs that have them.
  double ShareRight(size_t count, const std::map<size_t, double>& steps, double between,
                    double share_disturbed = 0) {
    constexpr int kHistories = 3000;
    std::vector<size_t> expected = {0};
    for (const auto& [run, size] : steps) expected.push_back(run);
    double right = 0;
    for (int i = 0; i < kHistories; ++i) {
      std::vector<size_t> found;
      for (const Stretch& stretch :
           FindStretches(Simulate(count, steps, between, share_disturbed), 0.05))
        found.push_back(stretch.first);
      right += found == expected ? 1 : 0;
    }
    return right / kHistories;
  }

  std::mt19937 random_{1};
  std::normal_distribution<double> normal_;
};

TEST_F(Nights, WithoutAChangeRaiseFewAlarms) {
  for (const size_t count : {3, 8, 30, 60}) {
    EXPECT_GE(ShareRight(count, {}, 0), 0.95) << count;
    EXPECT_GE(ShareRight(count, {}, 0.02), 0.95) << count;
    EXPECT_GE(ShareRight(count, {}, 0.003, 0.1), 0.95) << count;
  }
}

TEST_F(Nights, ShowAStepWhereverItLies) {
  for (const size_t run : {1, 15, 29}) EXPECT_GE(ShareRight(30, {{run, -0.03}}, 0.003), 0.9) << run;
}

TEST_F(Nights, ShowALossThatWasMendedAndSeveralSteps) {
  EXPECT_GE(ShareRight(30, {{12, -0.03}, {17, 0.03}}, 0.003), 0.9);
  EXPECT_GE(ShareRight(40, {{10, -0.03}, {20, -0.03}, {30, -0.03}}, 0.003), 0.85);
}

TEST_F(Nights, GiveAStepAnIntervalThatHoldsIt) {
  int held = 0, found = 0;
  for (int i = 0; i < 1000; ++i) {
    const std::vector<Stretch> stretches = FindStretches(Simulate(30, {{20, 0.05}}, 0.005), 0.05);
    if (stretches.size() != 2) continue;
    ++found;
    held += std::abs(stretches[1].level - stretches[0].level - 0.05) < stretches[1].step_half_width;
  }
  EXPECT_NEAR(static_cast<double>(held) / found, 0.95, 0.02);
}

}  // namespace
}  // namespace rocksbench::test
