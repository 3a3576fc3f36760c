#include "run/turns.h"

#include <algorithm>
#include <numeric>

namespace rocksbench {

void TakeTurns(size_t arms, const std::function<TurnEnd(size_t arm)>& take_turn,
               const std::function<void(size_t arm)>& release, std::mt19937_64& random) {
  std::vector<size_t> running(arms), waiting;
  std::iota(running.begin(), running.end(), 0);
  while (!running.empty()) {
    std::ranges::shuffle(running, random);
    for (const size_t arm : std::exchange(running, {})) {
      const TurnEnd end = take_turn(arm);
      if (end != TurnEnd::kDone) (end == TurnEnd::kPaused ? running : waiting).push_back(arm);
    }
    if (!running.empty()) continue;
    std::ranges::for_each(waiting, release);
    running.swap(waiting);
  }
}

}  // namespace rocksbench
