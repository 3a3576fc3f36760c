
#include <algorithm>
#include <random>

#include "base/error.h"
#include "fuzz_target.h"
#include "parse_support.h"
#include "support/properties.h"

namespace rocksbench::test {
namespace {

const std::vector<std::string> kFixtureNames = {"LOG", "db_bench.txt", "summary.tsv",
                                                "report_file.csv"};

size_t AnyBelow(size_t end) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<size_t>(0, end));
}

// Whether `part` says nothing that `whole` does not.
bool SaysNoMore(const Json& part, const Json& whole) {
  if (!part.is_structured()) return part.is_null() || part == whole;
  if (part.type() != whole.type() || part.size() > whole.size()) return false;
  size_t index = 0;
  for (const auto& [key, value] : part.items()) {
    if (part.is_object() && !whole.contains(key)) return false;
    if (!SaysNoMore(value, part.is_array() ? whole[index++] : whole[key])) return false;
  }
  return true;
}

class EachKind : public testing::TestWithParam<std::string> {};

TEST_P(EachKind, ACutAtAnyByteInventsNothing) {
  const std::string text = Fixture(GetParam());
  const Json whole = Figures(ParseText(text));
  EXPECT_TRUE(rc::check([&] {
    const std::string cut = text.substr(0, AnyBelow(text.size()));
    ParsedDocument document;
    try {
      document = ParseText(cut);
    } catch (const InputError&) {
      RC_SUCCEED_IF(cut.size() < 300);  // Too little to tell its kind.
      throw;
    }
    Json part = Figures(document);
    part.erase("warnings");
    RC_ASSERT(SaysNoMore(part, whole));

    // What the whole lines gave is all still there.
    const size_t last_line = cut.find_last_of('\n') + 1;
    if (last_line < 300) return;
    Json kept = Figures(ParseText(cut.substr(0, last_line)));
    kept.erase("warnings");
    RC_ASSERT(SaysNoMore(kept, part));
  }));
}

TEST_P(EachKind, SavedOnWindowsReadsLikeTheClean) {
  const std::string text = Fixture(GetParam());
  const Json clean = Figures(ParseText(text));
  EXPECT_EQ(Figures(ParseText("\uFEFF" + Replaced(text, "\n", "\r\n"))), clean);
  EXPECT_EQ(Figures(ParseText("Nightly run, 5 January\n\n" + Replaced(text, "\n", "\n\n"))), clean);
}

TEST_P(EachKind, DamagedBytesStillGiveWellFormedOutput) {
  const std::string text = Fixture(GetParam());
  EXPECT_TRUE(rc::check([&] {
    std::string damaged = text.substr(AnyBelow(text.size()) / 2, 6000);
    for (const char byte : *rc::gen::arbitrary<std::string>())
      damaged[AnyBelow(damaged.size())] = byte;
    LLVMFuzzerTestOneInput(reinterpret_cast<const uint8_t*>(damaged.data()), damaged.size());
  }));
}

INSTANTIATE_TEST_SUITE_P(Parse, EachKind, testing::ValuesIn(kFixtureNames));

using Columns = std::vector<std::pair<std::string, std::string>>;

Json FiguresOfColumns(const Columns& columns, char separator) {
  std::string header;
  std::string row;
  for (const auto& [heading, cell] : columns) {
    header += heading + separator;
    row += cell + separator;
  }
  header.back() = row.back() = '\n';
  return Figures(ParseText(header + row));
}

void AssertOrderIsFree(Columns columns, char separator) {
  const Json in_order = FiguresOfColumns(columns, separator);
  RC_ASSERT(in_order["compaction_stats"].size() + in_order["results"].size() == 1U);
  RC_ASSERT(in_order["warnings"].empty());
  std::ranges::shuffle(columns, std::mt19937(AnyBelow(UINT32_MAX)));
  RC_ASSERT(FiguresOfColumns(columns, separator) == in_order);
}

RC_GTEST_PROP(Columns, OfLevelsMayComeInAnyOrder, (uint16_t number)) {
  AssertOrderIsFree({{"Level", "Sum"},
                     {"Files", "12/4"},
                     {"Size", "1.50 GB"},
                     {"Read(GB)", "6.0"},
                     {"Write(GB)", std::to_string(number) + ".5"},
                     {"WPreComp(GB)", "7.5"},
                     {"W-Amp", "2.7"},
                     {"Comp(sec)", "64.00"},
                     {"KeyIn", "2755K"},
                     {"Future(x)", "3.25"},
                     {"Wblob(GB)", "0.5"}},
                    ' ');
}

RC_GTEST_PROP(Columns, OfReportsMayComeInAnyOrder, (uint16_t number)) {
  AssertOrderIsFree({{"ops_sec", std::to_string(number)},
                     {"lsm_sz", "16GB"},
                     {"w_amp", "NA"},
                     {"p99.9", "7"},
                     {"Nstall", ""},
                     {"test", "readrandom.t16"},
                     {"version", "8.9.1"},
                     {"future", "3.25"}},
                    '\t');
}

}  // namespace
}  // namespace rocksbench::test
