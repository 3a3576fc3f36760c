#include "examples.h"
#include "schema_builder.h"

namespace rocksbench::test {
namespace {

fs::path SchemaPath() { return SourceDir() / "docs/rocksbench.schema.json"; }

// The validator's complaints; empty when every record is valid.
std::string SchemaErrors(const std::vector<Json>& records) {
  const TempDir dir;
  Args command = {JSONSCHEMA, "--error-format", "{error.absolute_path}: {error.message:.200}\n"};
  for (const Json& record : records) {
    command = command + Args{"--instance", dir / std::to_string(command.size())};
    WriteFile(command.back(), Dump(record));
  }
  const Ran ran = Execute(command + Args{SchemaPath()});
  return ran.status == 0 ? "" : "invalid: " + ran.err;
}

std::vector<Json> RecordsOfFolder(const fs::path& folder) {
  std::vector<Json> records =
      ParseJsonLines(ReadFile(folder / kResultsFile) + ReadFile(folder / kDetailsFile));
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.path().extension() == ".json") records.push_back(Json::parse(ReadFile(entry.path())));
  }
  records.push_back(Json::parse(Report({folder, "--format", "json"}).out));
  return records;
}

TEST(Schema, FollowsTheRecords) {
  const std::string schema = Dump(SchemaBuilder::Build(), 1) + "\n";
  if (std::getenv("ROCKSBENCH_UPDATE_DOCS") != nullptr) WriteFile(SchemaPath(), schema);
  EXPECT_TRUE(ReadFile(SchemaPath()) == schema)
      << "A record has changed. Run this test with ROCKSBENCH_UPDATE_DOCS=1 to rewrite the schema.";
}

TEST(Schema, AcceptsAFolderWithProfilesAndRefusesWrongRecords) {
  const TempDir dir;
  RunData run = PairOf({100, 100}, {90, 91});
  AddProfiles(run, "Lookup");
  const std::vector<Json> records = RecordsOfFolder(WriteFolder(run, dir / "run"));
  EXPECT_EQ(SchemaErrors(records), "");
  std::vector<Json> wrong = {records.front(), records.front(), records.back()};
  wrong[0]["result"]["ops"] = "many";
  wrong[1].erase("trial");
  wrong[2]["cells"][1]["verdict"] = "better";
  EXPECT_THAT(SchemaErrors(wrong),
              testing::AllOf(HasSubstr("many"), HasSubstr("'trial'"), HasSubstr("'better'")));
}

TEST(Schema, AcceptsARealRun) {
  const TempDir dir;
  const Ran run = Execute({"env",
                           "ROCKSBENCH_HOME=" + dir / "home",
                           Program("rocksbench"),
                           "run",
                           "--steps",
                           "readwhilewriting",
                           "--set",
                           "write_buffer_size=128KiB",
                           "--set",
                           "num=2000",
                           "--set",
                           "duration=0.1",
                           "--vary",
                           "cache_size=1MiB,2MiB",
                           "--trials",
                           "2",
                           "--out",
                           dir / "run",
                           "--db-dir",
                           dir / "db"});
  ASSERT_EQ(run.status, 0) << run.err;
  const std::vector<Json> records = RecordsOfFolder(dir / "run");
  EXPECT_EQ(records.back()["cells"].at(1)["pairs"], 2);
  EXPECT_EQ(SchemaErrors(records), "");
}

TEST(Schema, AcceptsTheDriversRecordsAndItsParsedText) {
  const TempDir dir;
  const Ran driver =
      Execute({Program("rocksbench-driver"), "--db=" + dir / "db", "--json=" + dir / "records",
               "--benchmarks=fillrandom,readwhilewriting,waitforcompaction,stats", "--num=10000",
               "--write_buffer_size=256KiB", "--histogram=1", "--statistics=1",
               "--stats_interval_seconds=1", "--duration=1"});
  ASSERT_EQ(driver.status, 0) << driver.err;
  WriteFile(dir / "out", driver.out + driver.err);
  std::string lines = ReadFile(dir / "records");
  for (const char* format : {"json", "jsonl"}) {
    lines +=
        Execute({Program("rocksbench"), "parse", dir / "db", dir / "out", "--format", format}).out;
  }
  std::map<std::string, Json> last_of_each;
  for (const Json& record : ParseJsonLines(lines)) {
    last_of_each[record.value("type", record.value("kind", "")) +
                 (record.contains("file") ? " parsed" : "")] = record;
  }
  std::vector<Json> records = {
      Json::parse(Report({dir / "db", dir / "out", "--format", "json"}).out)};
  for (const auto& [type, record] : last_of_each) records.push_back(record);
  for (const char* type :
       {"context", "interval", "result", "log parsed", "db_bench parsed", "job parsed"}) {
    EXPECT_TRUE(last_of_each.contains(type)) << type;
  }
  EXPECT_EQ(SchemaErrors(records), "");
}

}  // namespace
}  // namespace rocksbench::test
