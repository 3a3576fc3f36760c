#pragma once

#include <functional>
#include <random>

#include "records/protocol.h"

namespace rocksbench {

// Gives each of `arms` one turn in each round, in a new order, until all are done. One that says it
// is waiting gets none until all that are left wait too; `release` is then called for each of them.
void TakeTurns(size_t arms, const std::function<TurnEnd(size_t arm)>& take_turn,
               const std::function<void(size_t arm)>& release, std::mt19937_64& random);

}  // namespace rocksbench
