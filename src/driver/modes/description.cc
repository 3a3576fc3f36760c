#include "driver/modes/description.h"

#include <fmt/format.h>

#include "base/manual_page.h"
#include "driver/db/build_info.h"
#include "driver/db/release.h"
#include "driver/flags/assignments.h"
#include "driver/loop/benchmark.h"
#include "driver/modes/purposes.h"

namespace rocksbench::driver {
namespace {

FlagInfo DescribeFlag(const Flag& flag, const FlagGroup& group) {
  constexpr std::array kTypeNames = {"bool", "integer", "number",  "seconds",
                                     "text", "choice",  "choices", "text"};
  FlagInfo info{.name = std::string(flag.name),
                .type = kTypeNames.at(flag.type.kind),
                .group = std::string(group.title),
                .help = std::string(flag.help),
                .supported = flag.supported && flag.fate != Fate::kRefused,
                .sets_option = !group.describes_workload && flag.fate == Fate::kUsed,
                .shapes_files = flag.traits.shapes_files,
                .needed_by_load = flag.traits.needed_by_load,
                .sets_format = flag.traits.forces_rewrite,
                .managed = flag.traits.managed,
                .role = RoleOf(flag)};
  if (!flag.default_value.empty()) info.default_value = flag.default_value;
  if (flag.since > 0) info.since = VersionText(flag.since);
  for (const Choice& choice : flag.type.choices) info.choices.emplace_back(choice.name);
  return info;
}

// The same for every release, so that the reference page is.
std::string Explanation(const Flag& flag) {
  std::string text(flag.help);
  if (const std::string_view option = MainOption(flag); !option.empty() && option != flag.name)
    text += fmt::format(" Sets {}.", option);
  std::vector<std::string> choices;
  for (const Choice& choice : flag.type.choices) {
    std::string& name = choices.emplace_back(choice.name);
    if (flag.type.numbered) name += fmt::format(" ({})", choices.size() - 1);
    if (choice.since > 0) name += fmt::format(" (from {})", VersionText(choice.since));
  }
  if (!choices.empty()) text += fmt::format(" One of {}.", fmt::join(choices, ", "));
  if (flag.since > 0) text += fmt::format(" From RocksDB {}.", VersionText(flag.since));
  return text;
}

std::string Explanation(const Benchmark& benchmark) {
  std::string text = benchmark.info.help;
  for (const auto& [flag, value] : benchmark.defaults)
    text += fmt::format(" Defaults to {}={}.", flag, value);
  return text;
}

std::string WithItsDefault(const Flag& flag) {
  return fmt::format("--{}{}{}", flag.name, flag.default_value.empty() ? "" : "=",
                     flag.default_value);
}

constexpr std::string_view kConventions =
    "Sizes and counts take units (40M, 512MiB), and so do times (90s, 5m). K, M and G are "
    "decimal;\n"
    "KiB, MiB and GiB are binary. Defaults are db_bench 8.9's on every release. A flag without "
    "one\n"
    "leaves the release's own default in effect.\n\n"
    "Each of RocksDB's options is also a flag by its own name, such as "
    "max_sequential_skip_in_iterations\n"
    "or compaction_options_universal.size_ratio; rocksbench-driver --help lists those of its "
    "release.\n"
    "cf.NAME.FLAG gives a flag to the column family NAME alone, as in cf.default.bloom_bits=10.\n"
    "num_column_families names its families column_family_name_000001 and so on.\n";

// One row for each reason.
std::string LeftOutTable(const FlagGroup& group) {
  std::string text =
      fmt::format("\n## {}\n\n{}\n\n| Flags | Reason |\n|---|---|\n", group.title,
                  group.flags[0].fate == Fate::kRefused
                      ? "Any value but db_bench's default ends the run before it starts."
                      : "A warning names those that were given.");
  std::vector<std::string_view> names;
  for (auto flag = group.flags.begin(); flag != group.flags.end(); ++flag) {
    names.push_back(flag->name);
    if (flag + 1 != group.flags.end() && flag[1].help == flag->help) continue;
    text += fmt::format("| `{}` | {} |\n", fmt::join(names, "`, `"), flag->help);
    names.clear();
  }
  return text;
}

}  // namespace

Description Describe() {
  Description description{.protocol = kProtocolVersion,
                          .release = LibraryRelease(),
                          .build = LibraryBuild(),
                          .data_bytes = DataBytesFormula()};
  for (const FlagGroup& group : FlagGroups()) {
    for (const Flag& flag : group.flags) description.flags.push_back(DescribeFlag(flag, group));
  }
  for (const Benchmark& benchmark : AllBenchmarks())
    description.benchmarks.push_back(benchmark.info);
  return description;
}

std::string HelpText() {
  std::string text = fmt::format(
      "Runs benchmarks on RocksDB {} in one process, with db_bench's flags and output.\n\n"
      "Usage: rocksbench-driver --benchmarks=fillseq,readrandom [--flag=value]...\n"
      "       rocksbench-driver --help | --version | --describe | --reference | "
      "--manual\n\n"
      "Examples:\n"
      "  rocksbench-driver --benchmarks=fillseq,flush,readrandom --num=1M --bloom_bits=10\n"
      "  rocksbench-driver --benchmarks=fillrandom,stats --num=1M --json=run.jsonl\n\n"
      "{}\nBenchmarks:\n",
      LibraryRelease(), kConventions);
  for (const Benchmark& benchmark : AllBenchmarks()) {
    text += fmt::format("  {:<24}{}\n", benchmark.info.name, Explanation(benchmark));
  }
  for (const FlagGroup& group : FlagGroups()) {
    text += fmt::format("\n{}:\n", group.title);
    for (const Flag& flag : group.flags) {
      text += fmt::format("  {}\n      {}\n", WithItsDefault(flag), Explanation(flag));
    }
  }
  return text;
}

std::string ManualText() {
  ManualPage page("rocksbench-driver", "run RocksDB benchmarks with db_bench's flags and output");
  page.Section("SYNOPSIS");
  page.Paragraph("rocksbench-driver --benchmarks=fillseq,readrandom [--flag=value]...");
  page.Section("DESCRIPTION");
  page.Paragraph(kConventions);
  page.Section("BENCHMARKS");
  for (const Benchmark& benchmark : AllBenchmarks())
    page.Item(benchmark.info.name, Explanation(benchmark));
  page.Section("FLAGS");
  for (const FlagGroup& group : FlagGroups()) {
    page.Subsection(group.title);
    for (const Flag& flag : group.flags) page.Item(WithItsDefault(flag), Explanation(flag));
  }
  page.Section("SEE ALSO");
  page.Paragraph("rocksbench(1)");
  return page.roff();
}

std::string ReferencePage() {
  std::string text = fmt::format(
      "# Benchmarks and flags\n\n"
      "`rocksbench-driver --reference` prints this page. The driver takes each flag as "
      "`--name=value`;\n"
      "`rocksbench run` takes it in `--set`, `--vary`, `--across` and study files.\n\n{}\n"
      "## Benchmarks\n\n| Name | Takes `duration` | Work |\n|---|---|---|\n",
      kConventions);
  for (const Benchmark& benchmark : AllBenchmarks()) {
    text += fmt::format("| `{}` | {} | {} |\n", benchmark.info.name,
                        benchmark.info.timed ? "yes" : "no", Explanation(benchmark));
  }
  text += "\n| Left out of db_bench's | Because |\n|---|---|\n";
  for (const auto& [name, reason] : BenchmarksLeftOut())
    text += fmt::format("| `{}` | {} |\n", name, reason);
  text +=
      "\nBelow, \"files\" marks a flag that shapes the files on disk, so that arms which differ in "
      "it get\n"
      "loads of their own. \"driver\" marks one that `rocksbench run` sets by itself. A flag is "
      "refused on a\n"
      "release that lacks its option. An option without a row here counts as shaping the files.\n";
  for (const FlagGroup& group : FlagGroups()) {
    if (group.from_library) continue;
    if (group.flags[0].fate != Fate::kUsed) {
      text += LeftOutTable(group);
      continue;
    }
    text += fmt::format("\n## {}\n\n| Flag | Default | Kind | Meaning |\n|---|---|---|---|\n",
                        group.title);
    for (const Flag& flag : group.flags) {
      const char* kind = flag.traits.shapes_files ? "files" : flag.traits.managed ? "driver" : "";
      text += fmt::format("| `{}` | {} | {} | {} |\n", flag.name, flag.default_value, kind,
                          Explanation(flag));
    }
  }
  return text;
}

}  // namespace rocksbench::driver
