#pragma once

#include "report/tables.h"

// Each gives a section's caption and charts; it has no charts where there is nothing to draw.
namespace rocksbench {

Section RatioCharts(const RunView& view);
Section ScalingCharts(const RunView& view);
Section LoadCharts(const RunView& view);
Section PercentileCharts(const RunView& view);
Section TimelineCharts(const RunView& view);
Section LevelCharts(const RunView& view);
Section LogCharts(const LogSummary& log);

// At most `most` points. Each is the mean of a stretch, and keeps its stalls and compactions; a
// stretch that stalled is drawn at its lowest.
std::vector<Point> Thinned(const std::vector<Point>& points, size_t most);

}  // namespace rocksbench
