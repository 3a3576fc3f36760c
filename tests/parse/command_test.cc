#include <algorithm>

#include "parse_support.h"

namespace rocksbench::test {
namespace {

Ran ParseCommand(const Args& arguments) {
  return Execute(Args{Program("rocksbench"), "parse"} + arguments);
}

ptrdiff_t CountLines(const std::string& text) { return std::ranges::count(text, '\n'); }

TEST(Command, WritesTheRecordsOwnJsonOneDocumentALine) {
  const Args paths = {FixturePath("LOG"), FixturePath("db_bench.txt"), FixturePath("summary.tsv"),
                      FixturePath("report_file.csv")};
  const Ran ran = ParseCommand(paths);
  EXPECT_EQ(ran.status, 0);
  EXPECT_EQ(ran.err, "");
  std::vector<Json> documents = ParseJsonLines(ran.out);
  ASSERT_EQ(documents.size(), paths.size());
  for (size_t i = 0; i < paths.size(); ++i) {
    EXPECT_EQ(documents[i]["schema"], 1);
    documents[i].erase("schema");
    EXPECT_EQ(documents[i], Json(ParseDocument(paths[i])));
  }
}

TEST(Command, ReadsGzipFromStandardInput) {
  const auto piped = [](const std::string& filter) {
    return Execute({"sh", "-c", R"(gzip <"$1" | )" + filter + R"( | "$0" parse -)",
                    Program("rocksbench"), FixturePath("LOG")});
  };
  EXPECT_EQ(Json::parse(piped("cat").out)["jobs"].size(), 9);
  const Ran cut = piped("head -c 4000");
  EXPECT_EQ(cut.status, 0);
  EXPECT_THAT(cut.err, HasSubstr("gzip data stops early"));
  EXPECT_THAT(Json::parse(cut.out)["jobs"].size(), testing::AllOf(testing::Gt(0), testing::Lt(9)));
}

TEST(Command, EveryFormatHasTheSameRows) {
  const std::vector<std::tuple<std::string, std::string, int>> tables = {
      {"levels", "LOG", 8},          {"jobs", "LOG", 9},
      {"stalls", "LOG", 14},         {"options", "db_bench.txt", 19},
      {"results", "summary.tsv", 4}, {"intervals", "report_file.csv", 4}};
  for (const auto& [table, file, rows] : tables) {
    const Args arguments = {FixturePath(file), "--table", table, "--format"};
    const Json objects = Json::parse(ParseCommand(arguments + Args{"json"}).out);
    ASSERT_EQ(objects.size(), rows) << table;
    EXPECT_EQ(Json(ParseJsonLines(ParseCommand(arguments + Args{"jsonl"}).out)), objects);
    EXPECT_EQ(CountLines(ParseCommand(arguments + Args{"csv"}).out), rows + 1);
    EXPECT_EQ(CountLines(ParseCommand(arguments + Args{"tsv"}).out), rows + 1);
  }
}

TEST(Command, JsonLinesEndWithTheDocument) {
  const auto records = ParseJsonLines(ParseCommand({FixturePath("LOG"), "--format", "jsonl"}).out);
  EXPECT_EQ(
      std::ranges::count_if(records, [](const Json& record) { return record["type"] == "job"; }),
      9);
  EXPECT_EQ(records.back()["type"], "document");
  EXPECT_EQ(records.back()["rocksdb_version"], "7.8.3");
}

TEST(Command, SaysWhenTheDefaultTableMissesAFile) {
  const Ran ran = ParseCommand({FixturePath("LOG"), FixturePath("summary.tsv"), "--format", "csv"});
  EXPECT_EQ(CountLines(ran.out), 9);
  EXPECT_EQ(CountLines(ran.err), 1);
  EXPECT_THAT(ran.err, HasSubstr("summary.tsv has no rows for the levels table"));
}

TEST(Command, UsersTextStaysText) {
  const TempDir folder;
  WriteFile(folder / "LOG", Message("RocksDB version: 8.9.1") +
                                Message("Options.a: =SUM(A1,\"x\")") + Message("Options.b: -1") +
                                Message("Options.c: @x\t\xFF"));
  const auto options = [&](const std::string& format) {
    return ParseCommand({folder / "LOG", "--table", "options", "--format", format}).out;
  };
  EXPECT_THAT(options("csv"), HasSubstr(",a,\"'=SUM(A1,\"\"x\"\")\"\n"));
  EXPECT_THAT(options("csv"), HasSubstr(",b,-1\n"));
  EXPECT_THAT(options("tsv"), HasSubstr("\tc\t'@x \uFFFD\n"));
  EXPECT_EQ(Json::parse(options("json"))[2]["value"], "@x\t\uFFFD");
}

TEST(Command, ABadFileLosesNoOtherOutput) {
  const TempDir folder;
  WriteFile(folder / "notes", "Date: today\nnothing of RocksDB's\n");
  WriteFile(folder / "empty", "");
  WriteFile(folder / "long", Message("a") + std::string(5 * kMiB, 'x'));
  const std::vector<std::pair<std::string, std::string>> refusals = {
      {"notes", "Expected a RocksDB LOG"},
      {"empty", "Expected a RocksDB LOG"},
      {"long", "long:2: the line is longer than the limit of 4 MiB"},
      {"missing", "No such file"},
      {"", "has no LOG"}};
  for (const auto& [name, message] : refusals) {
    const Ran ran = ParseCommand({FixturePath("LOG"), folder / name, FixturePath("summary.tsv")});
    EXPECT_EQ(ran.status, 2) << name;
    EXPECT_THAT(ran.err, HasSubstr(message));
    EXPECT_EQ(ParseJsonLines(ran.out).size(), 2) << name;
  }
}

TEST(Command, SuggestsAName) {
  const Ran ran = ParseCommand({FixturePath("LOG"), "--table", "job"});
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.err, HasSubstr("Did you mean 'jobs'?"));
}

TEST(Command, StreamsInBoundedMemory) {
  const TempDir folder;
  const std::string log = Fixture("LOG");
  std::string megabyte;
  while (megabyte.size() < kMiB) megabyte += log;
  WriteFile(folder / "LOG", megabyte);
  // A sanitizer's own memory would hide the figure, so compare two sizes.
  const auto peak_kib = [&](const std::string& copies) {
    return std::stol(
        Execute(
            {"sh", "-c",
             R"(for i in $(seq "$2"); do cat "$1"; done | ASAN_OPTIONS=quarantine_size_mb=0 /usr/bin/time -f %M "$0" parse - --format jsonl >/dev/null)",
             Program("rocksbench"), folder / "LOG", copies})
            .err);
  };
  EXPECT_LT(peak_kib("40") - peak_kib("2"), 2048);
}

}  // namespace
}  // namespace rocksbench::test
