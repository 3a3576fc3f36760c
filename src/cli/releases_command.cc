#include <fmt/format.h>

#include "commands.h"
#include "os/process.h"
#include "releases/driver_catalog.h"
#include "releases/editing.h"

namespace rocksbench {
namespace {

void PrintReleases() {
  using Row = std::array<std::string, 8>;
  std::vector<Row> rows = {
      {"release", "RocksDB", "link", "assertions", "allocator", "compiler", "status", "source"}};
  DriverCatalog catalog;
  const std::string default_release = catalog.DefaultRelease();
  for (const Release& release : ListReleases()) {
    std::vector<std::string> status;
    if (release.name == default_release) status.emplace_back("default");
    Row row = {release.name, "broken", "-", "-", "-", "-"};
    try {
      const DriverFacts driver = catalog.FactsOf(release.name);
      const Build& build = driver.build;
      row = {release.name,    driver.release,
             build.link,      build.assertions ? "on" : "off",
             build.allocator, build.compiler.value_or("unknown")};
      if (catalog.IsOutdated(release.name)) {
        status.emplace_back("outdated");
        fmt::print(stderr,
                   "Another version of rocksbench built the driver of {0}. "
                   "'rocksbench releases refresh {0}' builds it again.\n",
                   release.name);
      }
    } catch (const RunError& error) {
      fmt::print(stderr, "Warning: {}\n", error.what());
    }
    row[row.size() - 2] = status.empty() ? "-" : fmt::format("{}", fmt::join(status, ","));
    row.back() = release.source;
    rows.push_back(row);
  }
  std::array<size_t, std::tuple_size_v<Row> - 1> widths{};
  for (const Row& row : rows) {
    for (size_t i = 0; i < widths.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  for (const Row& row : rows) {
    for (size_t i = 0; i < widths.size(); ++i) fmt::print("{:{}}  ", row[i], widths[i]);
    fmt::print("{}\n", row.back());
  }
}

void NarrateBuild(const std::string& line) { fmt::print(stderr, "{}\n", line); }

void SayWhichIsDefault() {
  fmt::print("Runs without --release use {}.\n", DriverCatalog().DefaultRelease());
}

void AddReleaseAndSaySo(const ReleaseRequest& request) {
  CatchInterrupts();
  const std::filesystem::path folder = AddRelease(request, NarrateBuild);
  std::vector<Release> others = ListReleases();
  std::erase_if(others, [&](const Release& release) { return release.name == request.name; });
  fmt::print("Added {0}. Compare it with: rocksbench run --release {1},{0}\n", request.name,
             others.back().name);
  if (request.with_micro) {
    fmt::print("Its microbenchmarks: {}\n", (folder / "bin/rocksbench-micro").string());
  }
  SayWhichIsDefault();
}

void AddDefaultReleaseCommand(CLI::App& releases) {
  const auto name = std::make_shared<std::string>();
  CLI::App& command =
      *releases.add_subcommand("default", "Choose the release of runs without --release");
  CLI::Option* named = command.add_option("LISTED", *name, "A release's name in the list");
  const CLI::Option* automatic = command.add_flag("--auto")
                                     ->description("Go back to the first build without assertions")
                                     ->excludes(named);
  command.callback([=] {
    if (*named || *automatic) ChooseRelease(*name);
    SayWhichIsDefault();
  });
}

void AddRefreshReleaseCommand(CLI::App& releases) {
  const auto name = std::make_shared<std::string>();
  CLI::App& command = *releases.add_subcommand("refresh", "Build a release's driver again");
  command.add_option("RELEASE", *name, "Its name in the list")->required();
  command.callback([name] {
    CatchInterrupts();
    RefreshRelease(*name, true, NarrateBuild);
    fmt::print("Refreshed {}.\n", *name);
  });
}

}  // namespace

void AddReleasesCommand(CLI::App& app) {
  const auto request = std::make_shared<ReleaseRequest>();
  CLI::App& command =
      *app.add_subcommand("releases", "List the RocksDB releases to compare, or add or remove one");
  command.require_subcommand(0, 1);
  command.callback([&command] {
    if (command.get_subcommands().empty()) PrintReleases();
  });

  command.add_subcommand("list", "List them; the same as no command")->callback(PrintReleases);

  CLI::App& add = *command.add_subcommand("add", "Build a driver for another RocksDB");
  add.add_option("NAME", request->name, "A version that conda-forge has; with --from, any name")
      ->required();
  add.add_option("--from", request->from, "RocksDB's install prefix or built source tree")
      ->type_name("DIR");
  add.add_flag("--micro", request->with_micro, "Also build rocksbench-micro against it");
  add.callback([request] { AddReleaseAndSaySo(*request); });

  CLI::App& remove = *command.add_subcommand("remove", "Drop a release that was added");
  remove.add_option("RELEASE", request->name, "Its name in the list")->required();
  remove.callback([request] {
    RemoveRelease(request->name);
    fmt::print("Removed {}.\n", request->name);
  });

  AddDefaultReleaseCommand(command);
  AddRefreshReleaseCommand(command);
}

}  // namespace rocksbench
