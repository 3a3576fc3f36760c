#include "commands.h"
#include "experiment.h"
#include "explain_run.h"

namespace rocksbench {

void AddRunCommand(CLI::App& app, const std::vector<std::string>& pasted) {
  const auto options = std::make_shared<RunOptions>();
  options->study.db_bench_command = pasted;
  CLI::App& command = *app.add_subcommand("run", "Run a study and report what changed");
  command.add_option("STUDY", options->study.study,
                     "A built-in study or a TOML file; quick by default");
  AddRunOptions(command, *options);
  command
      .add_option("--db-bench", options->db_bench,
                  "One arm for each of these db_bench programs, which run the command after --")
      ->type_name("PATH,PATH")
      ->group("What to compare")
      ->excludes("--release", "--profile", "--defaults");
  const CLI::Option* explain =
      command.add_flag("--explain")
          ->description("Split the change between two releases among their defaults and their code")
          ->group("What to compare")
          ->excludes("--db-bench", "--shard", "--fail-on");
  command.footer("After --, a db_bench command is run as it is.");
  command.callback([options, explain] {
    const Study study = RequestedStudy(options->study);
    explain->as<bool>() ? ExplainStudy(study, *options) : RunStudy(study, *options);
  });
}

}  // namespace rocksbench
