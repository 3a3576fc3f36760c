#pragma once

#include "study/study.h"

namespace rocksbench {

// What the command line says about the study.
struct StudyRequest {
  std::string study;  // Empty takes quick, as far as the rest leaves room for it.
  std::vector<std::string> steps, releases;    // Each may hold several, separated by commas.
  std::vector<std::string> set, vary, across;  // flag=value, or flag=a,b
  std::vector<std::string> presets;            // group=name
  TextMap numbers;                             // trials, precision, budget and threshold.
  std::string metric, regime, defaults;
  std::vector<std::string> db_bench_command;  // The words after "--".
};

// The named study with the command line laid over it. Throws InputError.
Study RequestedStudy(const StudyRequest& request);

}  // namespace rocksbench
