#pragma once

#include <vector>

#include "base/fields.h"

namespace rocksbench {

// Where one arm spent its CPU in one step, in a pass that counts toward no timing.
struct Profile {
  static constexpr std::string_view kType = "profile";
  std::string step, condition, arm;
  int64_t ops = 0;       // Done while perf was recording.
  std::string event;     // "cycles" or "cpu-clock"
  double sample_ns = 0;  // The CPU time that one sample stands for.
  Real rooted_share;     // Of the samples, those whose stack reaches its thread's root.
  Real instructions_per_op;
  Real cycles_per_op;
  std::vector<std::string> stripped_libraries;
  ROCKSBENCH_FIELDS(step, condition, arm, ops, event, sample_ns, rooted_share, instructions_per_op,
                    cycles_per_op, stripped_libraries)

  // These have files of their own, for other tools to open.

  // Samples by stack. Frames are joined by ';', from the root, which is the thread's role
  // ("reader", "compaction"), to the leaf. A frame without a symbol is in brackets:
  // "[librocksdb.so.7.8]".
  std::map<std::string, int64_t> stacks;
  std::string flame_svg;
  std::string differential_svg;  // Against the baseline; empty for the baseline itself.
};

// A result folder holds each profile in this subfolder, as STEM.json (the listed fields),
// STEM.folded, STEM.svg and STEM.diff.svg. run/profile_files.h writes and reads them.
inline constexpr std::string_view kProfilesFolder = "profiles";

}  // namespace rocksbench
