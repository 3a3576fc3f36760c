#include "commands.h"
#include "records/error.h"
#include "records/text.h"

namespace rocksbench {
namespace {

// CLI11 lists the words that it did not expect, but suggests nothing.
std::string ExplainUsageError(CLI::App& app, const CLI::ParseError& error) {
  CLI::App* command = &app;
  std::string words = app.get_name();
  while (!command->get_subcommands().empty()) {
    command = command->get_subcommands()[0];
    words += ' ' + command->get_name();
  }
  std::vector<std::string> known;
  for (const CLI::App* each : command->get_subcommands(nullptr)) known.push_back(each->get_name());
  for (const CLI::Option* option : command->get_options()) known.push_back(option->get_name());
  const std::vector<std::string> extra = app.remaining(true);
  const std::string cause =
      extra.empty() ? fmt::format("{}.", error.what())
                    : fmt::format("unexpected '{}'.{}", extra[0],
                                  Suggest(extra[0].substr(0, extra[0].find('=')), known));
  return fmt::format("{} See '{} --help'.", cause, words);
}

}  // namespace
}  // namespace rocksbench

int main(int argc, char** argv) {
  using namespace rocksbench;
  return RunProgram("rocksbench", [&] {
    CLI::App app("Benchmarks RocksDB and says what changed, by how much, how surely, and why.",
                 "rocksbench");
    app.set_version_flag("--version", "rocksbench " ROCKSBENCH_VERSION);
    app.require_subcommand(1);
    AddRunCommand(app);
    AddStudiesCommand(app);
    AddCalibrateCommand(app);
    AddReleasesCommand(app);
    AddReportCommand(app);
    AddParseCommand(app);
    AddGenerateCommand(app);
    try {
      app.parse(argc, argv);
    } catch (const CLI::Success& request) {
      app.exit(request);
    } catch (const CLI::ParseError& error) {
      throw InputError("{}", ExplainUsageError(app, error));
    }
  });
}
