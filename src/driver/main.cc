#include <algorithm>
#include <csignal>
#include <filesystem>

#include "base/error.h"
#include "base/json.h"
#include "driver/db/build_info.h"
#include "driver/flags/command_line.h"
#include "driver/loop/clock.h"
#include "driver/loop/private_code.h"
#include "driver/modes/description.h"
#include "driver/modes/sequence.h"
#include "driver/modes/steering.h"
#include "driver/probes/data_size.h"

int main(int argc, char** argv) {
  using namespace rocksbench;
  using namespace rocksbench::driver;
  return RunProgram("rocksbench-driver", [&] {
    std::vector<std::string> arguments(argv + 1, argv + argc);
    const auto take = [&](const std::string& mode) {
      return std::erase(arguments, "--" + mode) + std::erase(arguments, "-" + mode) > 0;
    };
    // A file that outgrows its limit should fail as an error, not end the process.
    std::signal(SIGXFSZ, SIG_IGN);
    if (take("help") || take("h")) {
      fmt::print("{}", HelpText());
    } else if (take("version")) {
      fmt::print("{} version {}\n", std::filesystem::path(argv[0]).filename().string(),
                 LibraryRelease());
    } else if (take("describe")) {
      fmt::print("{}\n", Dump(Describe()));
    } else if (take("reference")) {
      fmt::print("{}", ReferencePage());
    } else if (take("manual")) {
      fmt::print("{}", ManualText());
    } else if (take("size")) {
      fmt::print("{}\n", Dump(SizeOfDatabase(ParseCommandLine(arguments)[flag::kDb])));
    } else if (take("check")) {
      ServeChecks();
    } else if (!arguments.empty() && arguments[0].starts_with(kSteerOption)) {
      ServeFrontEnd(Json::parse(arguments[0].substr(kSteerOption.size())),
                    {arguments.begin() + 1, arguments.end()});
    } else {
      const Settings settings = ParseCommandLine(arguments);
      if (settings[flag::kPrivateCode]) MakeCodePrivate();
      Clock::Calibrate();
      RunSequence(settings);
    }
  });
}
