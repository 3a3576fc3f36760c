#pragma once

#include "analysis/analysis.h"
#include "logs/log_summary.h"

namespace rocksbench {

// What was found, in a few plain sentences.
std::vector<std::string> AnswerFor(const Analysis& analysis);
std::vector<std::string> AnswerFor(const LogSummary& log);  // log_answer.cc

}  // namespace rocksbench
