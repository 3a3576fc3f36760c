#pragma once

#include "driver/loop/worker.h"

namespace rocksbench::driver {

template <auto kAction>
struct Action {
  explicit Action(Worker& worker) : shared(worker.shared), store(worker.store) {}

  Outcome Step() {
    if (&store == &shared.store) {
      kAction(shared);
    } else {
      SharedState another_database(store, shared.settings, shared.seed);
      kAction(another_database);
    }
    return {};
  }

  SharedState& shared;
  Store& store;
};

// One call of kAction(SharedState&), which the front end does not measure.
template <auto kAction>
Benchmark Housekeeping(const char* name, const char* help, bool prints = false) {
  return {.info = {.name = name, .help = help, .measured = false},
          .foreground = {.name = "action",
                         .run = Drive<Action<kAction>>,
                         .quota = [](const Settings&) { return int64_t{1}; },
                         .threads = 1,
                         .spread = Spread::kInTurn},
          .single_action = true,
          .prints = prints};
}

// One call on a loaded database, whose time is the result. It leaves the data alone, or rewrites it
// for the steps that follow.
template <auto kAction>
Benchmark MeasuredAction(const char* name, const char* help, bool rewrites = false) {
  Benchmark benchmark = Housekeeping<kAction>(name, help);
  benchmark.info.measured = true;
  benchmark.info.reads_only = !rewrites;
  benchmark.info.leaves_state = rewrites;
  benchmark.info.needs = "fillseq";
  return benchmark;
}

}  // namespace rocksbench::driver
