#include "run/launcher.h"

#include <algorithm>

namespace rocksbench {

Launched Launcher::Launch(const Work& work, const Arm& arm, Order order,
                          SteeredDriver::PointSink sink) {
  order.benchmark = work.invocation.benchmark;
  order.own_data = work.invocation.own_options.has_value();
  order.method = work.method;
  // Enough points for a chart, and never so few that a run which is cut short loses much.
  order.point_seconds = std::clamp(work.assessment.seconds / 200, 0.1, 10.0);
  if (work.method == Method::kAge) {
    order.turnover_ops = work.assessment.steady->turnover_ops;
    order.catches_up = work.assessment.steady->writing != Writing::kFullSpeed;
  }
  if (work.start && work.start->aged()) order.aged_by = work.start->maker.invocation.benchmark;

  Launched launched;
  Command command{arm.wrapper, arm.env};
  command.argv.insert(command.argv.end(),
                      {catalog_.DriverOf(work.release), std::string(kSteerOption) + Dump(order)});
  const std::vector<FlagInfo>& flags = catalog_.Describe(work.release).flags;
  const auto log_folder = std::ranges::find(flags, FlagRole::kLogFolder, &FlagInfo::role);
  for (auto [name, value] : work.invocation.flags) {
    if (name == log_folder->name && !value.empty()) {
      value = launched.logs.emplace(workspace_.NewWalFolder(value)).path();
      MoveLogs(order.folder, value);
    }
    command.argv.push_back(fmt::format("--{}={}", name, value));
  }
  launched.driver = std::make_unique<SteeredDriver>(command, work.release, order.folder,
                                                    patience_seconds_, std::move(sink));
  return launched;
}

}  // namespace rocksbench
