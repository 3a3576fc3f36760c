#pragma once

#include "records/explanation.h"
#include "records/run.h"

// How two releases differ in effect, and which flags undo that.
namespace rocksbench {

struct ReleaseChanges {
  std::vector<ReleaseChange> build;
  std::vector<ReleaseChange> options;  // Whether a driver takes their flags is still open.
  std::vector<std::string> one_sided;
};

ReleaseChanges FindReleaseChanges(const CellDetail& first, const CellDetail& second);

// The flags that set these options back.
TextMap FlagsThatUndo(const ExplainedCase& subject, const std::vector<std::string>& options);

}  // namespace rocksbench
