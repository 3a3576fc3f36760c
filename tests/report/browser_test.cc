#include <unistd.h>

#include <boost/algorithm/string/replace.hpp>

#include "examples.h"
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
  frames: document.querySelectorAll('iframe').length,
  requests: performance.getEntriesByType('resource').length,
  overflows: document.documentElement.scrollWidth > innerWidth,
  planted: document.querySelectorAll('img').length,
  heading: document.querySelector('h1').textContent,
}) + 'PROBE'));
</script></body>)";

// Fails on any other console message. The page's own policy turns a request into one.
Json OpenInBrowser(const std::string& html) {
  const TempDir dir;
  WriteFile(dir / "report.html", boost::replace_last_copy(html, "</body>", kProbe));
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
    if (line.find(":CONSOLE") == std::string::npos) continue;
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
  EXPECT_EQ(probe["frames"], 1);
  EXPECT_EQ(probe["planted"], 0);
  EXPECT_EQ(probe["heading"], markup);
}

TEST(Browser, DrawsTheTreeOverTime) {
  EXPECT_THAT(OpenInBrowser(Render(SteadyRun(), "html").output)["drawn"],
              testing::IsSupersetOf({"overwrite: throughput", "overwrite: p99 latency",
                                     "overwrite: share of time stalled", "overwrite: L0 files",
                                     "overwrite: compaction debt"}));
}

TEST(Browser, DrawsLatencyAgainstLoad) {
  const std::string html = Render(LoadRun(), "html").output;
  EXPECT_TRUE(html.find("b, service time") != std::string::npos);
  EXPECT_THAT(OpenInBrowser(html)["drawn"], testing::Contains("readrandom: p99"));
}

}  // namespace
}  // namespace rocksbench::test
