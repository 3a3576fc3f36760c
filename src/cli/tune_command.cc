#include "commands.h"

namespace rocksbench {

void AddTuneCommand(CLI::App&) {}

}  // namespace rocksbench
