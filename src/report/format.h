#pragma once

#include "analysis/cell_figures.h"
#include "report/document.h"

namespace rocksbench {

// With its unit; empty when it was not measured.
std::string FormatFigure(Unit unit, Real value);

// The same for a table, with the number itself.
Entry FigureEntry(Unit unit, Real value);

// "1.021", and fewer decimals for a large one.
std::string FormatRatio(double ratio);

// Valid UTF-8 on one line, with nothing that a terminal would obey.
std::string Printable(std::string_view text);

// Removes the columns in which no row has any text.
void DropEmptyColumns(Table& table);

}  // namespace rocksbench
