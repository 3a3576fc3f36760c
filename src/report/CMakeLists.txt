find_path(MUSTACHE_INCLUDE_DIR mustache.hpp PATH_SUFFIXES kainjow REQUIRED)
find_file(CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED)

rocksbench_module(report USES analysis logs)
target_include_directories(rocksbench_report SYSTEM PRIVATE ${MUSTACHE_INCLUDE_DIR})
file(GLOB assets CONFIGURE_DEPENDS assets/*)
rocksbench_embed(rocksbench_report ReportAssets ${assets} ${CHART_JS})
