#include <fmt/format.h>

#include "base/manual_page.h"
#include "base/text.h"
#include "commands.h"
#include "releases/driver_catalog.h"
#include "study/study_file.h"

namespace rocksbench {

const std::map<std::string_view, std::string_view>& CompletionFiles();

namespace {

// Calls visit(words, command) for `command` and all below it: "rocksbench releases add".
template <class Visitor>
void ForEachCommand(const CLI::App& command, const std::string& words, const Visitor& visit) {
  visit(words, command);
  for (const CLI::App* below : command.get_subcommands(nullptr)) {
    ForEachCommand(*below, words + ' ' + below->get_name(), visit);
  }
}

bool TakesValue(const CLI::Option& option) { return option.get_items_expected_max() > 0; }

std::string Synopsis(std::string words, const CLI::App& command) {
  std::string operands;
  bool has_options = false;
  for (const CLI::Option* option : command.get_options()) {
    if (option->nonpositional()) {
      has_options |= option != command.get_help_ptr();
      continue;
    }
    const std::string name = option->get_name() + (option->get_expected_max() > 1 ? "..." : "");
    operands += option->get_required() ? ' ' + name : " [" + name + ']';
  }
  return words.append(operands).append(has_options ? " [OPTION]..." : "");
}

void DescribeOptions(const CLI::App& command, ManualPage& page) {
  for (const CLI::Option* option : command.get_options()) {
    if (option == command.get_help_ptr() && command.get_parent() != nullptr) continue;
    const bool shows_value = option->nonpositional() && TakesValue(*option);
    page.Item(option->get_name() + (shows_value ? ' ' + option->get_type_name() : ""),
              option->get_description());
  }
}

std::string FrontEndManual(const CLI::App& app) {
  ManualPage page(app.get_name(), "benchmark suite for RocksDB");
  page.Section("SYNOPSIS");
  page.Paragraph("rocksbench COMMAND [OPTION]...");
  page.Section("DESCRIPTION");
  page.Paragraph(app.get_description());
  page.Paragraph("Results go to standard output; progress and warnings go to standard error.");
  DescribeOptions(app, page);
  page.Section("COMMANDS");
  ForEachCommand(app, app.get_name(), [&](const std::string& words, const CLI::App& command) {
    if (&command == &app) return;
    page.Subsection(Synopsis(words, command));
    page.Paragraph(command.get_description());
    DescribeOptions(command, page);
  });
  page.Section("STUDIES");
  for (const std::string& name : BuiltInStudyNames()) page.Item(name, LoadStudy(name).title);
  page.Section("ENVIRONMENT");
  page.Item("ROCKSBENCH_HOME",
            "Where added releases are kept. By default $XDG_DATA_HOME/rocksbench, or "
            "~/.local/share/rocksbench.");
  page.Section("EXIT STATUS");
  page.Paragraph("0 done, 1 a run failed, 2 bad usage or input, 3 --fail-on was met.");
  page.Section("SEE ALSO");
  page.Paragraph("rocksbench-driver(1), and the manual in share/doc/rocksbench.");
  return page.roff();
}

// The entries of the table that completion.sh explains.
std::map<std::string, std::vector<std::string>> CompletionTable(const CLI::App& app) {
  std::map<std::string, std::vector<std::string>> table = {{"studies", BuiltInStudyNames()}};
  ForEachCommand(app, app.get_name(), [&](const std::string& words, const CLI::App& command) {
    for (const CLI::App* below : command.get_subcommands(nullptr)) {
      table["commands " + words].push_back(below->get_name());
    }
    for (const CLI::Option* option : command.get_options()) {
      if (!option->nonpositional()) {
        table["operand " + words] = {option->get_name()};
        continue;
      }
      table["options " + words].push_back(option->get_name());
      if (TakesValue(*option)) {
        table[fmt::format("value {} {}", words, option->get_name())] = {option->get_type_name()};
      }
    }
  });
  DriverCatalog catalog;
  const Description& driver = catalog.Describe(BuiltInRelease().name);
  for (const BenchmarkInfo& benchmark : driver.benchmarks) {
    table["choices benchmarks"].push_back(benchmark.name);
    if (benchmark.measured) table["steps"].push_back(benchmark.name);
  }
  for (const FlagInfo& flag : driver.flags) {
    table["driver flags"].push_back("--" + flag.name + '=');
    if (!flag.managed) table["study flags"].push_back(flag.name + '=');
    if (flag.type == "bool") table["choices " + flag.name] = {"0", "1"};
    if (!flag.choices.empty()) table["choices " + flag.name] = flag.choices;
  }
  return table;
}

std::string CompletionScript(const CLI::App& app) {
  std::string script(CompletionFiles().at("completion.sh"));
  for (const auto& [key, words] : CompletionTable(app)) {
    script += fmt::format("_rocksbench_table[{}]={}\n", ShellCommand({key}),
                          ShellCommand({fmt::format("{}", fmt::join(words, " "))}));
  }
  return script;
}

}  // namespace

void AddGenerateCommand(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("generate", "Print the man page or bash completion");
  command.require_subcommand(1);
  command.add_subcommand("manual", "Print the man page, in roff")->callback([&app] {
    fmt::print("{}", FrontEndManual(app));
  });
  command.add_subcommand("completion", "Print bash completion for both programs")->callback([&app] {
    fmt::print("{}", CompletionScript(app));
  });
}

}  // namespace rocksbench
