#include <unistd.h>

#include <boost/algorithm/string/replace.hpp>

#include "examples.h"
#include "logs/parsed_files.h"
#include "report/report.h"

namespace rocksbench::test {
namespace {

// Added to the page. It logs one line that says what the browser made of it.
constexpr const char* kProbe = R"(<script>
const inked = (canvas) => {
  const {left, top, width, height} = Chart.getChart(canvas).chartArea;
  const {data} = canvas.getContext('2d').getImageData(left, top, width, height);
  // Grid lines are grey; the first two arms' colours are not.
  return data.some((red, i) => i % 4 === 0 && data[i + 3] > 200 && Math.abs(red - data[i + 2]) > 80);
};
addEventListener('load', () => console.log('PROBE' + JSON.stringify({
  drawn: [...document.querySelectorAll('canvas')].filter(inked).map((canvas) => canvas.ariaLabel),
  canvases: document.querySelectorAll('canvas').length,
  flames: document.querySelectorAll('.flame').length,
  seen: look(),
  requests: performance.getEntriesByType('resource').length,
  overflows: document.documentElement.scrollWidth > innerWidth,
  planted: document.querySelectorAll('img').length,
  heading: document.querySelector('h1').textContent,
}) + 'PROBE'));
</script></body>)";

// Fails on any other console message. The page's own policy turns a request into one.
// `look` is the body of a function, whose value becomes "seen".
Json OpenInBrowser(const std::string& html, const std::string& look = "") {
  const TempDir dir;
  WriteFile(dir / "report.html",
            boost::replace_last_copy(
                html, "</body>",
                "<script>const $ = (name) => document.querySelector(name);\n"
                "const $$ = (name) => [...document.querySelectorAll(name)];\nfunction look() {" +
                    look + "}</script>" + kProbe));
  Args command = {"chromium",
                  "--headless",
                  "--disable-gpu",
                  "--no-first-run",
                  "--disable-quic",
                  "--disable-background-networking",
                  "--disable-component-update",
                  "--disable-sync",
                  "--host-resolver-rules=MAP * ~NOTFOUND",
                  "--enable-logging=stderr",
                  "--window-size=500,900",
                  "--user-data-dir=" + dir / "profile",
                  "--dump-dom"};
  if (geteuid() == 0) command.emplace_back("--no-sandbox");
  const Ran ran = Execute(command + Args{"file://" + dir / "report.html"});
  Json probe;
  std::istringstream lines(ran.err);
  for (std::string line; std::getline(lines, line);) {
    if (!line.contains(":CONSOLE")) continue;
    const size_t from = line.find("PROBE{"), to = line.rfind("PROBE");
    EXPECT_NE(from, std::string::npos) << line;
    if (from != std::string::npos) probe = Json::parse(line.substr(from + 5, to - from - 5));
  }
  EXPECT_TRUE(probe.is_object()) << ran.err;
  EXPECT_EQ(probe["drawn"].size(), probe["canvases"]);
  EXPECT_EQ(probe["requests"], 0);
  EXPECT_EQ(probe["overflows"], false);
  return probe;
}

TEST(Browser, DrawsEveryChartAndKeepsNamesAsText) {
  const std::string markup = R"(</script><img src="x" onerror='alert(1)'>{{{css}}}&amp;)";
  RunData run = ExampleRun({"a", markup}, {"readrandom", "overwrite" + markup});
  run.manifest.title = markup;
  run.warnings = {{"id", markup, markup}};
  AddProfiles(run, "operator<" + markup);
  const Json probe = OpenInBrowser(Render(run, "html").output);
  EXPECT_EQ(probe["canvases"], 6);  // The ratios, two of latency, two timelines, and the levels.
  EXPECT_EQ(probe["flames"], 1);
  EXPECT_EQ(probe["planted"], 0);
  EXPECT_EQ(probe["heading"], markup);
}

TEST(Browser, DrawsTheTreeOverTime) {
  EXPECT_THAT(OpenInBrowser(Render(SteadyRun(), "html").output)["drawn"],
              testing::IsSupersetOf({"overwrite: throughput", "overwrite: p99 latency",
                                     "overwrite: share of time stalled", "overwrite: L0 files",
                                     "overwrite: compaction debt"}));
}

TEST(Browser, AFlameGraphIsPickedSearchedAndZoomedByKeyboard) {
  RunData run = PairOf({100, 100}, {80, 80});
  AddProfiles(run, "[librocksdb.so]");
  const Json seen = OpenInBrowser(Render(run, "html").output, R"(
    const search = (text) => {
      $('input').value = text;
      $('input').dispatchEvent(new Event('input'));
      return $('output').value;
    };
    const press = (...keys) => {
      for (const key of keys) $('.flame').dispatchEvent(new KeyboardEvent('keydown', {key}));
      return $$('.frame').at(-1).getAttribute('width');
    };
    const seen = {found: ['gET', 'Get(', '[librocksdb.so]'].map(search), picked: $('select').value};
    $('.flame').focus();
    seen.focused = document.activeElement === $('.flame');
    seen.zoomed = press('ArrowDown', 'ArrowDown', 'ArrowDown', 'Enter');
    seen.status = $('.status').textContent;
    seen.reset = press('Escape');
    $('select').selectedIndex = 0;
    $('select').dispatchEvent(new Event('change'));
    return {...seen, baseline: $('output').value};)")["seen"];
  EXPECT_EQ(seen["picked"], "readrandom: b against a");
  EXPECT_EQ(seen["found"], Json({"1 match, 100.0% of the time", "0 matches, 0.0% of the time",
                                 "1 match, 37.5% of the time"}));
  EXPECT_EQ(seen["focused"], true);
  EXPECT_EQ(seen["zoomed"], "100%");
  EXPECT_EQ(seen["status"],
            "[librocksdb.so]: 1200 ns for each operation, 37.5% of all; 500 ns in the baseline");
  EXPECT_EQ(seen["reset"], "37.5%");
  EXPECT_EQ(seen["baseline"], "1 match, 20.0% of the time");
}

TEST(Browser, ATableKeepsItsNamesWhileItScrollsAndIsCopiedAsNumbers) {
  RunData run = PlanOf({"=a,b", "a_rather_long_name_for_arm"});
  AddTrials(run, "readrandom", "=a,b", {1e6, 1e6});
  AddTrials(run, "readrandom", "a_rather_long_name_for_arm", {1234567, 1234567});
  const Json seen = OpenInBrowser(Render(run, "html").output, R"(
    const name = $('tbody td'), left = name.getBoundingClientRect().left;
    $('.scroll').scrollLeft = 1000;
    return {
      scrolled: $('.scroll').scrollLeft > 0,
      moved: name.getBoundingClientRect().left - left,
      cue: !$('.cue').hidden,
      csv: tableAsText($('table'), ','),
      terms: $$('dt').map((term) => term.textContent),
      links: $$('nav a').map((link) => $(link.hash) !== null),
    };)")["seen"];
  EXPECT_EQ(seen["scrolled"], true);
  EXPECT_NEAR(seen["moved"], 0, 1);
  EXPECT_EQ(seen["cue"], true);
  EXPECT_THAT(seen["csv"].get<std::string>(),
              testing::StartsWith(
                  "group,arm,ops/s,ratio,95% CI,verdict,p50 (ns),p99 (ns),CPU/op (ns)\n"
                  "readrandom (2 trials in turns),\"'=a,b\",1000000,,,baseline,900,3000,1000\n"
                  "readrandom (2 trials in turns),a_rather_long_name_for_arm,1234567,1.234567,"));
  EXPECT_THAT(seen["terms"], testing::IsSupersetOf({"arm", "trial", "p99", "readrandom"}));
  EXPECT_THAT(seen["terms"], Not(testing::Contains("w-amp")));
  EXPECT_THAT(seen["links"], testing::AllOf(Not(testing::IsEmpty()), testing::Each(true)));
}

// Gives the horizontal axes' labels, the number that touch a neighbour, and a tooltip of each
// chart.
constexpr const char* kLookAtCharts = R"(
  const seen = {labels: [], collisions: 0, tips: []};
  for (const chart of $$('canvas').map((canvas) => Chart.getChart(canvas))) {
    const axis = chart.scales.x;
    let free = -Infinity;
    axis.ticks.forEach(({label}, i) => {
      const half = chart.ctx.measureText(label).width / 2, at = axis.getPixelForTick(i);
      if (axis.labelRotation === 0 && at - half < free) ++seen.collisions;
      free = at + half;
      seen.labels.push(String(label));
    });
    chart.tooltip.setActiveElements([{datasetIndex: 0, index: 0}], {x: 0, y: 0});
    seen.tips.push(`${chart.tooltip.title} ${chart.tooltip.body[0].lines}`);
  }
  return seen;)";

TEST(Browser, ALogsChartsTellTheTimeOfDay) {
  const std::vector files = {StallingLog()};
  const Json seen = OpenInBrowser(Render(RunFromParsed(files), "html", {.files = files}).output,
                                  kLookAtCharts)["seen"];
  EXPECT_THAT(seen["labels"].dump(), testing::ContainsRegex("\"10:[0-9][0-9]\""));
  EXPECT_EQ(seen["collisions"], 0);
  EXPECT_THAT(seen["tips"][0].get<std::string>(),
              testing::ContainsRegex("^2024-01-05 10:00.* MiB/s$"));
}

TEST(Browser, LongNamesLeaveTheChartsReadable) {
  const std::string stem = "options=block_based_table_factory={block_restart_interval=";
  const Json seen =
      OpenInBrowser(Render(ExampleRun({stem + "4}", stem + "16}"}, {"overwrite"}), "html").output,
                    kLookAtCharts)["seen"];
  EXPECT_EQ(seen["collisions"], 0);
  EXPECT_THAT(seen["tips"].dump(), testing::ContainsRegex("0.2 seconds A: [0-9.]+k ops/s"));
}

TEST(Browser, DrawsLatencyAgainstLoad) {
  const std::string html = Render(LoadRun(), "html").output;
  EXPECT_TRUE(html.contains("b, service time"));
  EXPECT_THAT(OpenInBrowser(html)["drawn"], testing::Contains("readrandom: p99"));
}

}  // namespace
}  // namespace rocksbench::test
