#include <fmt/core.h>

#include "commands.h"
#include "os/process.h"
#include "releases/driver_catalog.h"
#include "releases/editing.h"

namespace rocksbench {
namespace {

void PrintReleases() {
  using Row = std::array<std::string, 7>;
  std::vector<Row> rows = {
      {"release", "RocksDB", "link", "assertions", "allocator", "compiler", "source"}};
  DriverCatalog catalog;
  for (const Release& release : ListReleases()) {
    try {
      const Description& driver = catalog.Describe(release.name);
      const Build& build = driver.build;
      rows.push_back({release.name, driver.release, build.link, build.assertions ? "on" : "off",
                      build.allocator, build.compiler.value_or("unknown"), release.source});
    } catch (const RunError& error) {
      fmt::print(stderr, "Warning: {}\n", error.what());
      rows.push_back({release.name, "broken", "-", "-", "-", "-", release.source});
    }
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

void AddReleaseAndSaySo(const ReleaseRequest& request) {
  CatchInterrupts();
  const std::filesystem::path folder =
      AddRelease(request, [](const std::string& line) { fmt::print(stderr, "{}\n", line); });
  std::vector<Release> others = ListReleases();
  std::erase_if(others, [&](const Release& release) { return release.name == request.name; });
  fmt::print("Added {0}. Compare it with: rocksbench run --release {1},{0}\n", request.name,
             others.back().name);
  if (request.with_micro) {
    fmt::print("Its microbenchmarks: {}\n", (folder / "bin/rocksbench-micro").string());
  }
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
}

}  // namespace rocksbench
