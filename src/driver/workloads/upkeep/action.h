#pragma once

#include "driver/loop/worker.h"

namespace rocksbench::driver {

template <auto kAction>
struct Action {
  explicit Action(Worker& worker) : shared(worker.shared) {}

  Outcome Step() {
    kAction(shared);
    return {};
  }

  SharedState& shared;
};

// One call of kAction(SharedState&), which the front end does not measure.
template <auto kAction>
Benchmark Housekeeping(const char* name, const char* help, bool prints = false) {
  return {.info = {.name = name, .help = help, .measured = false},
          .foreground = {"action", Drive<Action<kAction>>,
                         [](const Settings&) { return int64_t{1}; }, 1},
          .single_action = true,
          .prints = prints};
}

// One call on a loaded database, whose time is the result.
template <auto kAction>
Benchmark MeasuredAction(const char* name, const char* help) {
  Benchmark benchmark = Housekeeping<kAction>(name, help);
  benchmark.info.measured = true;
  benchmark.info.needs = "fillseq";
  return benchmark;
}

}  // namespace rocksbench::driver
