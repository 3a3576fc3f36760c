#pragma once

#include "analysis/analysis.h"
#include "base/json.h"
#include "records/conclusion.h"
#include "report/document.h"

namespace rocksbench {

// What a search puts at the head of its report.
struct Lead {
  std::string title;  // Empty keeps the plan's.
  std::vector<std::string> answer;
  std::vector<Section> sections;
  // Whether the answer and the sections of a plain run follow. They mislead where the trials were
  // only steps of the search.
  bool with_comparisons = true;
  bool with_plain_answer = true;  // False keeps only their sections.
};

Lead LeadOf(const Explanation& explanation, const Analysis& analysis);
Lead LeadOf(const Bisection& bisection, const Analysis& analysis);
Lead LeadOf(const Capacity& capacity, const Analysis& analysis);
Lead LeadOf(const Tuning& tuning, const Analysis& analysis);
Lead LeadOf(const Reproduction& reproduction, const Analysis& analysis);

// Each adds its fields to the finished JSON report.
void AddToReport(const Explanation& explanation, Json& report);
void AddToReport(const Bisection& bisection, Json& report);
void AddToReport(const Capacity& capacity, Json& report);
void AddToReport(const Tuning& tuning, Json& report);
void AddToReport(const Reproduction& reproduction, Json& report);

}  // namespace rocksbench
