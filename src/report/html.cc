#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include <mustache.hpp>
#include <span>

#include "base/error.h"
#include "base/json.h"
#include "report/assets.h"
#include "report/document.h"
#include "report/format.h"

namespace rocksbench {

namespace {

using kainjow::mustache::data;
using Fields = kainjow::mustache::object;

data ListData(const auto& items, auto&& convert) {
  data list(data::type::list);
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

data TextsData(const std::vector<std::string>& texts) {
  return ListData(texts, [](const std::string& text) { return data(Printable(text)); });
}

data OptionalText(const std::string& text) {
  return text.empty() ? data(false) : data(Printable(text));
}

data TableData(const Table& table, bool alone) {
  constexpr size_t kMostRows = 1000;  // A browser crawls beyond this; CSV has them all.
  constexpr size_t kNeverWrapped = 40;
  data rows(data::type::list);
  std::string_view group;
  for (const Row& row : std::span(table.rows).first(std::min(kMostRows, table.rows.size()))) {
    data entries(data::type::list);
    for (size_t i = 0; i < row.entries.size(); ++i) {
      const Entry& entry = row.entries[i];
      std::string style = table.columns[i].numeric ? "number" : "words";
      if (entry.text.size() > kNeverWrapped) style += " long";
      if (entry.tone != Tone::kPlain) style += entry.tone == Tone::kGood ? " good" : " bad";
      entries.push_back(Fields{
          {"text", Printable(entry.text)},
          {"style", style},
          {"number", entry.number ? data(fmt::format("{:.10g}", *entry.number)) : data(false)},
          {"unit", std::string(entry.unit)}});
    }
    const bool opens_group = !row.group.empty() && row.group != group;
    rows.push_back(Fields{{"group", opens_group ? data(Printable(row.group)) : data(false)},
                          {"entries", std::move(entries)}});
    group = row.group;
  }
  std::vector<std::string> footnotes = table.footnotes;
  if (table.rows.size() > kMostRows) {
    footnotes.push_back(fmt::format("The first {} of {} rows. The CSV and JSON reports have all.",
                                    kMostRows, table.rows.size()));
  }
  return Fields{
      {"title", Printable(table.title)},
      {"open", alone || table.brief_rows > 0},
      {"span", std::to_string(table.columns.size())},
      {"columns", ListData(table.columns,
                           [](const Column& column) {
                             return Fields{{"text", Printable(column.heading)},
                                           {"style", column.numeric ? "number" : "words"}};
                           })},
      {"rows", std::move(rows)},
      {"footnotes", TextsData(footnotes)},
      {"has_terms", !table.terms.empty()},
      {"terms", ListData(table.terms, [](const Term& term) {
         return Fields{{"word", std::string(term.word)}, {"meaning", std::string(term.meaning)}};
       })}};
}

data SectionData(const Section& section, int number) {
  const auto shown_first = std::ranges::find(section.pictures, true, &Picture::compares);
  const bool one_table = section.charts.empty() && section.tables.size() == 1;
  return Fields{
      {"title", Printable(section.title)},
      {"id", fmt::format("part{}", number)},
      {"has_pictures", !section.pictures.empty()},
      {"caption", OptionalText(section.caption)},
      {"charts", ListData(section.charts,
                          [](const Chart& chart) {
                            return Fields{{"title", Printable(chart.title)}, {"json", Dump(chart)}};
                          })},
      {"tables",
       ListData(section.tables, [&](const Table& table) { return TableData(table, one_table); })},
      {"pictures", ListData(section.pictures, [&](const Picture& picture) {
         return Fields{{"title", Printable(picture.title)},
                       {"svg", picture.svg},
                       {"selected", &picture == std::to_address(shown_first)}};
       })}};
}

}  // namespace

std::string AsHtml(const Document& document) {
  // The packaged library points at a source map, which a browser's tools would try to fetch.
  std::string library = Asset("chart.min.js");
  boost::replace_all(library, "//# sourceMappingURL=", "// ");
  int sections = 0;
  const data page =
      Fields{{"title", Printable(document.title)},
             {"caveat", OptionalText(document.caveat)},
             {"setting", TextsData(document.setting)},
             {"answer", TextsData(document.answer)},
             {"warnings", ListData(document.warnings,
                                   [](const Warning& warning) {
                                     return Fields{{"finding", Printable(warning.finding)},
                                                   {"remedy", Printable(warning.remedy)}};
                                   })},
             {"notes", TextsData(document.notes)},
             {"sections",
              ListData(document.sections,
                       [&](const Section& section) { return SectionData(section, ++sections); })},
             {"command", OptionalText(document.command)},
             {"command_needs", OptionalText(document.command_needs)},
             {"css", Asset("report.css")},
             {"library", library},
             {"script", Asset("charts.js") + Asset("flame.js") + Asset("report.js")}};
  kainjow::mustache::mustache page_template(Asset("report.mustache"));
  std::string html = page_template.render(page);
  if (!page_template.is_valid()) throw RunError("bad template: {}", page_template.error_message());
  return html;
}

}  // namespace rocksbench
