#include "study/study.h"

#include "base/error.h"
#include "base/units.h"

namespace rocksbench {

void SetStudyNumber(Study& study, std::string_view name, const std::string& text) try {
  if (name == "trials") {
    study.effort.trials = ParseAmount(text);
    if (study.effort.trials < 1 || study.effort.trials > kMostTrials) {
      throw InputError("{} is out of range; give 1 to {}", text, kMostTrials);
    }
  } else if (name == "budget") {
    study.effort.budget_seconds = ParseSeconds(text);
    if (study.effort.budget_seconds <= 0)
      throw InputError("{} leaves no time; give one such as 5m", text);
  } else {
    (name == "precision" ? study.effort.precision : study.threshold) = ParseShare(text);
  }
} catch (const InputError& error) {
  throw InputError("{}: {}", name, error.what());
}

}  // namespace rocksbench
