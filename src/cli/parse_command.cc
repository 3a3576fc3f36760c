#include <fmt/format.h>

#include <cstring>

#include "base/error.h"
#include "commands.h"
#include "parse/writer.h"

namespace rocksbench {
namespace {

struct ParseArguments {
  std::vector<std::string> paths;
  std::string format = "json";
  std::string table;
};

void WriteParsedOutput(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) {
    throw RunError("cannot write to standard output: {}", std::strerror(errno));
  }
}

void ParseFiles(const ParseArguments& arguments) {
  const auto writer = ParsedWriter::Make(arguments.format, arguments.table, WriteParsedOutput);
  const RecordSink sink = [&](const ParsedSource& source, ParsedRecord&& record) {
    if (const auto* warning = std::get_if<ParseWarning>(&record)) {
      fmt::print(stderr, "warning: {} {}\n", warning->finding, warning->remedy);
    }
    writer->Add(source, record);
  };
  std::vector<std::string> refusals;
  for (const std::string& path : arguments.paths) {
    try {
      const ParsedSource source = ParseStream(path, sink);
      writer->EndFile(&source);
      if (const Text table = writer->UnsuitedTable()) {
        fmt::print(stderr, "warning: {} has no rows for the {} table. Pick another with --table.\n",
                   path, *table);
      }
    } catch (const InputError& error) {
      writer->EndFile(nullptr);
      refusals.emplace_back(error.what());
    }
  }
  writer->Finish();
  if (!refusals.empty()) throw InputError("{}", fmt::join(refusals, "\nrocksbench: "));
}

}  // namespace

void AddParseCommand(CLI::App& app) {
  const auto arguments = std::make_shared<ParseArguments>();
  CLI::App* command = app.add_subcommand(
      "parse", "Turn LOGs, db_bench output and benchmark.sh reports into JSON or tables.");
  command
      ->add_option("FILE", arguments->paths,
                   "A file, plain or gzipped; a database folder; or - for standard input.")
      ->required();
  command->add_option("--format", arguments->format, "Of the output.")
      ->type_name(OneOf(ParsedWriter::kFormats))
      ->capture_default_str();
  command
      ->add_option("--table", arguments->table,
                   "Write one flat table. For csv and tsv the default is levels for a LOG, and "
                   "otherwise results.")
      ->type_name(OneOf(ParsedWriter::kTables));
  command->callback([arguments] { ParseFiles(*arguments); });
}

}  // namespace rocksbench
