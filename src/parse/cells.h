#pragma once

#include <string_view>
#include <vector>

#include "base/fields.h"

// Rows as scripts write them, and as spreadsheets save them again.
namespace rocksbench::parse {

using Cells = std::vector<std::string_view>;

// Trimmed and unquoted; a quote inside a cell stays doubled. A space stands for any run of blanks.
void SplitCells(std::string_view line, char separator, Cells& cells);

// The decimal mark that a number shows, or 0: the mark in "1,234" could also group digits.
char DecimalMarkOf(std::string_view cell);

// Takes the number that opens `cell`, whose digits may be grouped in threes.
Real TakeCellNumber(std::string_view& cell, char decimal_mark);

}  // namespace rocksbench::parse
