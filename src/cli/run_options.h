#pragma once

#include <CLI/CLI.hpp>

#include "study/request.h"

namespace rocksbench {

// The options that `run` and `calibrate` share.
struct RunOptions {
  StudyRequest study;
  std::string out, db_dir, from_db, from_log, shard, fail_on, label;
  std::string db_bench;
  std::string schedule = "auto";
  std::string format = "text";
  std::string hang_timeout = "2m";
  bool keep_db = false, dry_run = false, resume = false;
  bool profile = false, keep_perf_data = false;
};

void AddRunOptions(CLI::App& command, RunOptions& options);

}  // namespace rocksbench
