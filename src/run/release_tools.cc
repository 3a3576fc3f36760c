#include "run/release_tools.h"

namespace rocksbench {

Finished RunReleaseTool(Command command) {
  command.orphan_signal = SIGTERM;
  Process process(command);
  process.CloseInput();
  Finished finished;
  try {
    for (std::string line; process.ReadLine(line) == Process::Read::kLine;) {
      finished.output.append(line).push_back('\n');
    }
  } catch (const Interrupted&) {
    process.Signal(SIGTERM);
    process.Wait();
    throw;
  }
  finished.status = process.Wait();
  finished.errors = process.Errors();
  return finished;
}

}  // namespace rocksbench
