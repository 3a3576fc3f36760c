#include "base/json_writer.h"

#include <algorithm>
#include <cmath>

#include "base/json.h"
#include "base/table.h"

namespace rocksbench {

void AppendJsonText(std::string& out, std::string_view text) {
  const auto plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, plain)) {
    out += '"';
    out += text;
    out += '"';
  } else {
    out += Dump(text);
  }
}

void AppendJsonNumber(std::string& out, double number) {
  if (!std::isfinite(number)) return AppendJson(out, Real());
  const size_t start = out.size();
  AppendNumber(out, number);
  // Readers that infer a column's type from its first rows need the point.
  if (std::none_of(out.begin() + start, out.end(), [](char c) { return c == '.' || c == 'e'; }))
    out += ".0";
}

}  // namespace rocksbench
