#include <cmath>

#include "base/error.h"
#include "base/table.h"
#include "results/record_reader.h"
#include "support/properties.h"
#include "support/support.h"

namespace rocksbench::test {
namespace {

enum class Colour { kRed, kDarkGreen };
constexpr auto WordsOf(Colour) { return std::array<std::string_view, 2>{"red", "dark green"}; }

struct Swatch {
  Colour colour = Colour::kDarkGreen;
  std::optional<Colour> trim;
  Count limit = 7;
  int64_t coats = 2;
  double share = 0.5;
  std::vector<std::string> tags = {"plain"};
  std::map<std::string, Count> sizes;
  ROCKSBENCH_FIELDS(colour, trim, limit, coats, share, tags, sizes)
  bool operator==(const Swatch&) const = default;
};

Swatch FromTree(const std::string& text) { return Json::parse(text).get<Swatch>(); }

Swatch FromStored(const std::string& text) {
  simdjson::dom::parser parser;
  Swatch swatch;
  ReadJsonInto(parser.parse(text), swatch);
  return swatch;
}

TEST(Enums, AreWordsInMessagesTablesAndJson) {
  EXPECT_EQ(fmt::format("{:>4}|{}", Colour::kRed, Colour::kDarkGreen), " red|dark green");
  EXPECT_EQ(Words<Colour>(), (Args{"red", "dark green"}));
  EXPECT_EQ(Json(Colour::kDarkGreen), "dark green");
  std::string row;
  TableWriter(TableFormat::kCsv, row).Row(Colour::kRed, std::optional<Colour>(), 1);
  EXPECT_EQ(row, "red,,1\n");
}

TEST(Enums, AnUnknownWordGetsASuggestion) {
  EXPECT_EQ(ParseWord<Colour>("colour", "dark green"), Colour::kDarkGreen);
  EXPECT_THAT([] { ParseWord<Colour>("colour", "rad"); },
              testing::ThrowsMessage<InputError>("unknown colour 'rad'. Did you mean 'red'?"));
}

TEST(Records, NullEmptiesAnOptionalAndLeavesOtherDefaults) {
  const std::string text = R"({"colour":null,"limit":null,"coats":null,"tags":null,"later":1})";
  EXPECT_EQ(FromTree(text), Swatch{.limit = {}});
  EXPECT_EQ(FromStored(text), Swatch{.limit = {}});
}

TEST(Records, AValueOfTheWrongTypeIsRefused) {
  for (const char* text : {R"({"colour":"blue"})", R"({"colour":0})", R"({"coats":1.5})",
                           R"({"tags":"a"})", R"({"share":"1"})", "[]"}) {
    EXPECT_THROW(FromTree(text), Json::exception) << text;
    EXPECT_THROW(FromStored(text), simdjson::simdjson_error) << text;
  }
}

TEST(Records, WhatIsNoNumberIsNullAlsoInATree) {
  EXPECT_TRUE(Json(Swatch{.share = NAN})["share"].is_null());
  EXPECT_TRUE(Json(Real(INFINITY)).is_null());
}

RC_GTEST_PROP(Records, ReadBackAsTheyWereWritten, (bool red, int64_t coats, int32_t thousandths)) {
  const auto text = rc::gen::container<std::string>(rc::gen::inRange<char>(0, 127));
  const Swatch swatch{.colour = red ? Colour::kRed : Colour::kDarkGreen,
                      .trim = red ? std::optional(Colour::kDarkGreen) : std::nullopt,
                      .limit = red ? Count() : coats,
                      .coats = coats,
                      .share = thousandths / 1000.0,
                      .tags = *rc::gen::container<Args>(text),
                      .sizes = {{*text, Count()}}};
  for (const std::string& written : {Dump(swatch), Dump(swatch, 2)}) {
    RC_ASSERT(FromTree(written) == swatch);
    RC_ASSERT(FromStored(written) == swatch);
  }
}

}  // namespace
}  // namespace rocksbench::test
