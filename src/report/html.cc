#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>

#include <mustache.hpp>
#include <span>

#include "base/error.h"
#include "base/json.h"
#include "report/document.h"
#include "report/format.h"

namespace rocksbench {

const std::map<std::string_view, std::string_view>& ReportAssets();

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
      entries.push_back(Fields{{"text", Printable(entry.text)}, {"style", style}});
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
  return Fields{{"title", Printable(table.title)},
                {"open", alone || table.brief_rows > 0},
                {"span", std::to_string(table.columns.size())},
                {"columns", ListData(table.columns,
                                     [](const Column& column) {
                                       return Fields{
                                           {"text", Printable(column.heading)},
                                           {"style", column.numeric ? "number" : "words"}};
                                     })},
                {"rows", std::move(rows)},
                {"footnotes", TextsData(footnotes)}};
}

data SectionData(const Section& section) {
  const bool one_table = section.charts.empty() && section.tables.size() == 1;
  return Fields{
      {"title", Printable(section.title)},
      {"caption", OptionalText(section.caption)},
      {"charts", ListData(section.charts,
                          [](const Chart& chart) {
                            return Fields{{"title", Printable(chart.title)}, {"json", Dump(chart)}};
                          })},
      {"tables",
       ListData(section.tables, [&](const Table& table) { return TableData(table, one_table); })},
      {"pictures", ListData(section.pictures, [](const Picture& picture) {
         return Fields{{"title", Printable(picture.title)}, {"svg", std::string(picture.svg)}};
       })}};
}

std::string Asset(std::string_view name) { return std::string(ReportAssets().at(name)); }

}  // namespace

std::string AsHtml(const Document& document) {
  // The packaged library points at a source map, which a browser's tools would try to fetch.
  std::string library = Asset("chart.min.js");
  boost::replace_all(library, "//# sourceMappingURL=", "// ");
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
             {"sections", ListData(document.sections, SectionData)},
             {"command", OptionalText(document.command)},
             {"css", Asset("report.css")},
             {"library", library},
             {"script", Asset("report.js")}};
  kainjow::mustache::mustache page_template(Asset("report.mustache"));
  std::string html = page_template.render(page);
  if (!page_template.is_valid()) throw RunError("bad template: {}", page_template.error_message());
  return html;
}

}  // namespace rocksbench
