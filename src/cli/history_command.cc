#include "commands.h"
#include "history/history_report.h"
#include "history/run_folders.h"

namespace rocksbench {
namespace {

struct HistoryRequest {
  std::vector<std::string> paths;
  std::string format = "text";
  std::optional<std::string> fail_on;
};

void PrintHistory(const HistoryRequest& request) {
  const auto format = ParseWord<HistoryFormat>("format", request.format);
  if (request.fail_on) RequireKnown("--fail-on verdict", *request.fail_on, {"slower"});
  const History history = FollowRuns(ReadRunFolders(request.paths));
  PrintRendered(RenderHistory(history, format));
  if (request.fail_on) FailOnSlower(history);
}

}  // namespace

void AddHistoryCommand(CLI::App& app) {
  const auto request = std::make_shared<HistoryRequest>();
  CLI::App& command = *app.add_subcommand("history", "Find the runs with which a ratio moved");
  command.add_option("PATH", request->paths, "Result folders, or a folder that holds them")
      ->required();
  command.add_option("--format", request->format, "Text by default")
      ->type_name(OneOf(Words<HistoryFormat>()));
  command
      .add_option("--fail-on", request->fail_on, "Exit 3 when an arm is slower than it once was")
      ->type_name("slower");
  command.callback([request] { PrintHistory(*request); });
}

}  // namespace rocksbench
