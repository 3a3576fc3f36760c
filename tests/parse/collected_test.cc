#include <sstream>

#include "base/error.h"
#include "parse_support.h"
#include "support/properties.h"

namespace rocksbench::test {
namespace {

using Collector = std::function<std::string(const std::string& line, int number)>;

std::string Collected(const std::string& text, const Collector& collect) {
  std::istringstream lines(text);
  std::string collected;
  int number = 0;
  for (std::string line; std::getline(lines, line);) collected += collect(line, ++number) + '\n';
  return collected;
}

// With {0} for the line, and {1} for a number that grows.
Collector Formatting(const std::string& format) {
  return [=](const std::string& line, int number) {
    return fmt::format(fmt::runtime(format), line, number);
  };
}

TEST(Collectors, ChangeNoFigure) {
  for (const char* name : {"LOG", "db_bench.txt"}) {
    const Json plain = Figures(ParseText(Fixture(name)));
    for (const char* format :
         {"db-1  | {0}", "\x1B[36mdb_1  |\x1B[0m {0}", "2027-01-04T11:01:41.{1}Z {0}",
          "2027-01-04T11:01:41.{1:09}Z stdout F {0}", "Jan 04 11:01:41 node2 app[{1}]: {0}",
          "[pod/db-0/db] {0}", "[{1:5}.1] {0}", "{1:6}\t{0}", "db/LOG:{1}:{0}", "> {0}"}) {
      EXPECT_EQ(Json::diff(plain, Figures(ParseText(Collected(Fixture(name), Formatting(format))))),
                Json::array())
          << name << " as " << format;
    }
  }
}

TEST(Collectors, DockersJsonIsUnwrapped) {
  const std::string wrapped = Collected(Fixture("LOG"), [](const std::string& line, int) {
    return Dump(Json{{"log", line + '\n'}, {"stream", "stderr"}});
  });
  EXPECT_EQ(Figures(ParseText(wrapped)), Figures(ParseText(Fixture("LOG"))));
}

TEST(Collectors, OtherServicesArePassedOver) {
  const std::string mixed = "web-1 | starting\n" +
                            Collected(Fixture("LOG"), Formatting("db-1  | {0}")) + "web-1 | done\n";
  EXPECT_EQ(Figures(ParseText(mixed)), Figures(ParseText(Fixture("LOG"))));
}

TEST(Collectors, TwoDatabasesInOneFileGetAWarning) {
  const std::string both = Collected(Fixture("LOG"), Formatting("db-1  | {0}")) +
                           Collected(Fixture("LOG"), Formatting("db-2  | {0}"));
  EXPECT_THAT(Warnings(ParseText(both)), ElementsAre("sources-mixed:231"));
}

Json FiguresButWarnings(const ParsedDocument& document) {
  Json figures = Figures(document);
  figures.erase("warnings");
  return figures;
}

TEST(Zeros, AtTheEndOfALogGiveOneWarning) {
  const ParsedDocument crashed = ParseText(Fixture("LOG") + std::string(5 * kMiB + 7, '\0'));
  EXPECT_THAT(Warnings(crashed), ElementsAre("zero-bytes:231"));
  EXPECT_EQ(FiguresButWarnings(crashed), FiguresButWarnings(ParseText(Fixture("LOG"))));
}

TEST(Zeros, AloneAreRefused) { EXPECT_THROW(ParseText(std::string(kMiB, '\0')), InputError); }

RC_GTEST_PROP(Zeros, CutALineAsTheEndOfAFileDoes, ()) {
  const auto between = [](size_t least, size_t end) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, end));
  };
  const std::string log = Fixture("LOG");
  const std::string cut = log.substr(0, between(300, log.size()));
  // The reader takes 128 KiB at a time, and the run ends near that mark.
  const std::string zeros(between(131'000, 131'150) - cut.size(), '\0');
  const std::string reopened = Message("RocksDB version: 7.8.3") + Message("Options.a: 1");
  Json expected = FiguresButWarnings(ParseText(cut));
  Json figures = FiguresButWarnings(ParseText(cut + zeros + reopened));
  RC_ASSERT(figures["options"].back()["name"] == "a");
  figures["options"].erase(figures["options"].size() - 1);
  RC_ASSERT(figures == expected);
}

}  // namespace
}  // namespace rocksbench::test
