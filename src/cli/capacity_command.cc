#include "commands.h"

namespace rocksbench {

void AddCapacityCommand(CLI::App&) {}

}  // namespace rocksbench
