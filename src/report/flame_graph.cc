#include "report/flame_graph.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <mustache.hpp>

#include "analysis/call_tree.h"
#include "analysis/profile_samples.h"
#include "records/run.h"
#include "report/assets.h"
#include "report/format.h"

namespace rocksbench {
namespace {

constexpr int kFrameHeight = 18, kKeyHeight = 26;
constexpr std::string_view kNoiseColour = "#d9d9d9", kPlainColour = "#ecd9b0";

std::string XmlText(std::string_view text) {
  return kainjow::mustache::html_escape(Printable(text));
}

// From pale to deep red as `heat` goes to 1, and to blue as it goes to -1.
std::string HeatColour(double heat) {
  return fmt::format("hsl({},85%,{:.0f}%)", heat > 0 ? 8 : 212,
                     88 - 28 * std::sqrt(std::abs(heat)));
}

double LargestChangeUnder(const CallNode& node) {
  double largest = std::abs(node.change_ns);
  for (const CallNode& callee : node.callees)
    largest = std::max(largest, LargestChangeUnder(callee));
  return largest;
}

class FlamePainter {
 public:
  FlamePainter(const CallNode& root, bool compared)
      : total_ns_(root.ns), largest_ns_(LargestChangeUnder(root)), compared_(compared) {
    PaintKey();
    Paint(root, 0, 0);
  }

  int height() const { return kKeyHeight + rows_ * kFrameHeight; }
  std::string Element(int top) const {
    return fmt::format(
        R"svg(<svg class="flame" y="{}" width="100%" height="{}" font-family="sans-serif" font-size="12">{}</svg>)svg",
        top, height(), body_);
  }

 private:
  void PaintKey() {
    constexpr int kSwatch = 14, kCharacter = 7;
    int x = 0;
    const auto entry = [&](std::string_view colour, const std::string& text) {
      body_ += fmt::format(
          R"svg(<rect x="{}" y="4" width="{}" height="{}" fill="{}"/><text x="{}" y="15">{}</text>)svg",
          x + 4, kSwatch, kSwatch, colour, x + kSwatch + 9, text);
      x += 2 * kSwatch + kCharacter * static_cast<int>(text.size());
    };
    if (!compared_) return entry(kPlainColour, "Width is CPU time for each operation");
    if (largest_ns_ > 0) {
      entry(HeatColour(1), "Costs more than in the baseline");
      entry(HeatColour(-1), "Costs less");
    }
    entry(kNoiseColour,
          largest_ns_ > 0
              ? fmt::format(
                    "Within noise. The deepest colour is a change of {:.0f} ns for each operation.",
                    largest_ns_)
              : "Every change from the baseline is within noise");
  }

  std::string Describe(const CallNode& node) const {
    std::string text = fmt::format("{}: {:.0f} ns for each operation, {:.1f}% of all",
                                   node.function, node.ns, 100 * node.ns / total_ns_);
    if (!compared_) return text;
    return text + fmt::format("; {:.0f} ns in the baseline{}", node.baseline_ns,
                              node.change_ns == 0 ? ", which is within noise" : "");
  }

  // A nested svg clips its text, so zooming only has to move it.
  void Paint(const CallNode& node, double from_ns, int depth) {
    constexpr double kNarrowest = 0.001;
    if (node.ns < kNarrowest * total_ns_) return;
    rows_ = std::max(rows_, depth + 1);
    body_ += fmt::format(
        R"svg(<svg class="frame" x="{:.4f}%" y="{}" width="{:.4f}%" height="{}"><title>{}</title>)svg"
        R"svg(<rect width="100%" height="{}" fill="{}" stroke="#fff"/><text x="3" y="13">{}</text></svg>)svg",
        100 * from_ns / total_ns_, kKeyHeight + depth * kFrameHeight, 100 * node.ns / total_ns_,
        kFrameHeight, XmlText(Describe(node)), kFrameHeight,
        node.change_ns != 0 ? HeatColour(node.change_ns / largest_ns_)
                            : std::string(compared_ ? kNoiseColour : kPlainColour),
        XmlText(node.function));
    for (const CallNode& callee : node.callees) {
      Paint(callee, from_ns, depth + 1);
      from_ns += callee.ns;
    }
  }

  double total_ns_, largest_ns_;
  bool compared_;
  int rows_ = 0;
  std::string body_;
};

FlamePainter PaintProfile(const Profile& profile, const Profile* baseline) {
  if (baseline != nullptr && !HasSamples(*baseline)) baseline = nullptr;
  return {CallTree(profile, baseline), baseline != nullptr};
}

}  // namespace

std::string FlameGraphElement(const Profile& profile, const Profile* baseline) {
  return PaintProfile(profile, baseline).Element(0);
}

std::string FlameGraphFile(const Profile& profile, const Profile* baseline) {
  constexpr int kTitleHeight = 28;
  std::string title = CaseName(profile.step, profile.condition) + ", " + profile.arm;
  if (baseline != nullptr) title += " against " + baseline->arm;
  const FlamePainter painter = PaintProfile(profile, baseline);
  return fmt::format(
      R"svg(<svg xmlns="http://www.w3.org/2000/svg" width="1200" height="{}" style="background:#fff">)svg"
      R"svg(<text x="4" y="19" font-family="sans-serif" font-size="16">{}</text>{})svg"
      "<script><![CDATA[{}\nnew FlameGraph(document.querySelector('.flame'));]]></script></svg>\n",
      kTitleHeight + painter.height(), XmlText(title), painter.Element(kTitleHeight),
      Asset("flame.js"));
}

}  // namespace rocksbench
