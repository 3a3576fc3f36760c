#include "base/error.h"
#include "base/text.h"
#include "commands.h"
#include "releases/driver_catalog.h"

namespace rocksbench {
namespace {

bool IsDriverFlag(const std::string& word) {
  const size_t start = word.find_first_not_of('-'), equals = word.find('=');
  if (start == 0 || start >= equals) return false;
  DriverCatalog catalog;
  const std::vector<FlagInfo>& flags = catalog.Describe(BuiltInRelease().name).flags;
  return std::ranges::contains(flags, word.substr(start, equals - start), &FlagInfo::name);
}

// The same command, with db_bench's words moved behind "--".
std::string WithPastedCommand(const CLI::App& run, const std::vector<std::string>& words) {
  std::vector<std::string> own = {"rocksbench", "run"}, pasted = {"--"};
  for (auto word = words.begin() + 1; word != words.end(); ++word) {
    const std::string name = word->substr(0, word->find('='));
    const CLI::Option* option = name.starts_with("--") ? run.get_option_no_throw(name) : nullptr;
    (option != nullptr ? own : pasted).push_back(*word);
    if (option != nullptr && option->get_expected_min() > 0 && name == *word &&
        word + 1 != words.end())
      own.push_back(*++word);
  }
  own.insert(own.end(), pasted.begin(), pasted.end());
  return ShellCommand(own);
}

// For db_bench's flags. Empty for any other word.
std::string WhereADriverFlagGoes(const CLI::App& command, const std::string& word,
                                 const std::vector<std::string>& words) {
  if (command.get_option_no_throw("--set") == nullptr || !IsDriverFlag(word)) return "";
  const bool is_whole_command =
      command.get_name() == "run" && std::ranges::any_of(words, [](const std::string& each) {
        return each.starts_with("--benchmarks") || each.starts_with("-benchmarks");
      });
  if (is_whole_command)
    return " A db_bench command goes after --:\n  " + WithPastedCommand(command, words) + "\n";
  const std::string flag = word.substr(word.find_first_not_of('-'));
  if (flag.starts_with("db=") || flag == "db" || flag.starts_with("use_existing_db"))
    return " --from-db measures clones of your database, and --db-dir says where databases go.";
  return fmt::format(" It is a driver flag; use: {}.",
                     ShellCommand({"--set", !flag.contains('=') ? flag + "=VALUE" : flag}));
}

// CLI11 lists the words that it did not expect, but suggests nothing.
std::string ExplainUsageError(CLI::App& app, const CLI::ParseError& error,
                              const std::vector<std::string>& given) {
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
  // The program's name may stand first.
  const auto flag =
      std::ranges::find_if(extra, [](const std::string& word) { return word.starts_with('-'); });
  std::string hint = flag != extra.end() ? WhereADriverFlagGoes(*command, *flag, given) : "";
  if (hint.empty()) hint = Suggest(extra[0].substr(0, extra[0].find('=')), known);
  return fmt::format("unexpected '{}'.{}{}See '{} --help'.", extra[0], hint,
                     hint.ends_with('\n') ? "" : " ", words);
}

// "help run" stands for "run --help".
std::vector<std::string> Arguments(int argc, char** argv) {
  std::vector<std::string> words(argv + 1, argv + argc);
  if (!words.empty() && words.front() == "help") {
    words.erase(words.begin());
    words.emplace_back("--help");
  }
  return words;
}

// Takes a db_bench command off the end of the words of `run` or `bisect`.
std::vector<std::string> TakePasted(std::vector<std::string>& words) {
  const auto mark = std::ranges::find(words, "--");
  if (mark == words.end() || (words.front() != "run" && words.front() != "bisect")) return {};
  std::vector<std::string> pasted(mark + 1, words.end());
  if (pasted.empty()) throw InputError("a db_bench command must follow --");
  words.erase(mark, words.end());
  return pasted;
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
    std::vector<std::string> words = Arguments(argc, argv);
    const std::vector<std::string> pasted = TakePasted(words);
    AddRunCommand(app, pasted);
    AddBisectCommand(app, pasted);
    AddCapacityCommand(app);
    AddTuneCommand(app);
    AddStudiesCommand(app);
    AddCalibrateCommand(app);
    AddReleasesCommand(app);
    AddReportCommand(app);
    AddHistoryCommand(app);
    AddParseCommand(app);
    AddGenerateCommand(app);
    AddExamples(app);
    try {
      app.parse(std::vector(words.rbegin(), words.rend()));
    } catch (const CLI::Success& request) {
      app.exit(request);
    } catch (const CLI::ParseError& error) {
      throw InputError("{}", ExplainUsageError(app, error, words));
    }
  });
}
