#pragma once

#include "history/history.h"

namespace rocksbench {

// Each path is a result folder, a folder of one run's shards, or a folder of runs. A folder that is
// named twice counts once. Throws InputError.
std::vector<NamedRun> ReadRunFolders(const std::vector<std::string>& paths);

}  // namespace rocksbench
