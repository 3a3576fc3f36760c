#include "base/error.h"
#include "base/text.h"
#include "commands.h"
#include "releases/driver_catalog.h"

namespace rocksbench {
namespace {

// For db_bench's flags. Empty for any other word.
std::string WhereADriverFlagGoes(const std::string& word) {
  const size_t start = word.find_first_not_of('-'), equals = word.find('=');
  if (start == 0 || start >= equals) return "";
  const std::string name = word.substr(start, equals - start);
  const std::string value = equals == std::string::npos ? "VALUE" : word.substr(equals + 1);
  if (name == "benchmarks") return " Use: " + ShellCommand({"--steps", value}) + ".";
  if (name == "db" || name == "use_existing_db")
    return " --from-db measures clones of your database, and --db-dir says where databases go.";
  DriverCatalog catalog;
  const std::vector<FlagInfo>& flags = catalog.Describe(BuiltInRelease().name).flags;
  const auto flag = std::ranges::find(flags, name, &FlagInfo::name);
  if (flag == flags.end() || flag->managed) return "";
  return " It is a driver flag; use: " + ShellCommand({"--set", name + '=' + value}) + ".";
}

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
  if (extra.empty()) return fmt::format("{}. See '{} --help'.", error.what(), words);
  std::string hint = std::ranges::count(known, "--set") > 0 ? WhereADriverFlagGoes(extra[0]) : "";
  if (hint.empty()) hint = Suggest(extra[0].substr(0, extra[0].find('=')), known);
  return fmt::format("unexpected '{}'.{} See '{} --help'.", extra[0], hint, words);
}

// In the order that CLI11 takes them. "help run" stands for "run --help".
std::vector<std::string> ReversedArguments(int argc, char** argv) {
  std::vector<std::string> words(argv + 1, argv + argc);
  if (!words.empty() && words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  return {words.rbegin(), words.rend()};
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
    AddHistoryCommand(app);
    AddParseCommand(app);
    AddGenerateCommand(app);
    try {
      app.parse(ReversedArguments(argc, argv));
    } catch (const CLI::Success& request) {
      app.exit(request);
    } catch (const CLI::ParseError& error) {
      throw InputError("{}", ExplainUsageError(app, error));
    }
  });
}
