#include <fmt/core.h>

#include "commands.h"
#include "study/study_file.h"

namespace rocksbench {

void AddStudiesCommand(CLI::App& app) {
  const auto name = std::make_shared<std::string>();
  CLI::App& command =
      *app.add_subcommand("studies", "List the built-in studies, or print one to copy");
  command.add_option("NAME", *name, "The study to print");
  command.callback([name] {
    if (!name->empty()) return fmt::print("{}", BuiltInStudyText(*name));
    for (const std::string& each : BuiltInStudyNames())
      fmt::print("{:<13}{}\n", each, LoadStudy(each).title);
  });
}

}  // namespace rocksbench
