#include "commands.h"

namespace rocksbench {

void AddBisectCommand(CLI::App&, const std::vector<std::string>&) {}

}  // namespace rocksbench
