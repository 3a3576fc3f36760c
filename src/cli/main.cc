#include <fmt/core.h>

#include "commands.h"
#include "records/error.h"
#include "run/process.h"

int main(int argc, char** argv) try {
  using namespace rocksbench;
  CLI::App app("Benchmarks RocksDB and says what changed, by how much, how surely, and why.",
               "rocksbench");
  app.set_version_flag("--version", "rocksbench " ROCKSBENCH_VERSION);
  app.require_subcommand(1);

  // Run and measure.

  // Read results.
  AddReportCommand(app);

  // Read RocksDB's own text.
  AddParseCommand(app);

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw RunError("cannot write to standard output: {}", std::strerror(errno));
  }
  return 0;
} catch (const rocksbench::Interrupted&) {
  return 130;
} catch (const std::exception& error) {
  std::fprintf(stderr, "rocksbench: %s\n", error.what());
  const auto* known = dynamic_cast<const rocksbench::Error*>(&error);
  return known != nullptr ? known->status() : 1;
}
