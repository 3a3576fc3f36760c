#include "profile/perf_text.h"

#include <algorithm>
#include <charconv>
#include <set>
#include <utility>

#include "base/text.h"

namespace rocksbench {
namespace {

// clone, start_thread and std::thread's trampoline.
constexpr size_t kThreadStartFrames = 3;

struct StackFrame {
  std::string symbol;   // Empty when perf found none.
  std::string library;  // A file's name, or "[vdso]" and the like.

  bool InFile() const { return !library.starts_with('['); }
  bool InLibc() const { return library.starts_with("libc.") || library.starts_with("libc-"); }
  std::string Name() const {
    std::string name = !symbol.empty() ? symbol : InFile() ? '[' + library + ']' : library;
    std::ranges::replace(name, ';', ':');
    return name;
  }
};

// "4b61ff rocksdb::log::Writer::AddRecord (/usr/lib/librocksdb.so.7.8.3)"
StackFrame ParseStackFrame(std::string_view line) {
  const size_t symbol = line.find(' ');
  // Both a symbol and a path may hold parentheses.
  const size_t path = std::min(line.find(" (/"), line.rfind(" (["));
  if (path == std::string_view::npos) return {"", "[unknown]"};
  std::string_view library = line.substr(path + 2, line.size() - path - 3);
  library.remove_prefix(library.rfind('/') + 1);
  StackFrame frame{path > symbol ? std::string(line.substr(symbol + 1, path - symbol - 1)) : "",
                   std::string(library)};
  if (frame.symbol == "[unknown]") frame.symbol.clear();
  // A version, as in malloc@@GLIBC_2.2.5, would keep one function's samples apart between builds.
  if (const size_t at = frame.symbol.find('@');
      at != std::string::npos && !frame.symbol.ends_with("@plt"))
    frame.symbol.erase(at);
  return frame;
}

std::string RoleOfThread(std::string name) {
  if (name.starts_with("rocksdb:high")) return "flush";
  if (name.starts_with("rocksdb:low") || name.starts_with("rocksdb:bottom")) return "compaction";
  if (name.starts_with("rocksbench")) return "driver";
  std::ranges::replace(name, ';', ':');
  return name;
}

// `frames` run from the root.
bool ReachesRoot(const std::vector<StackFrame>& frames) {
  if (frames.empty()) return false;
  const std::string& root = frames[0].symbol;
  if (root == "_start" || root == "thread_start") return true;
  if (!frames[0].InLibc()) return false;
  // A stripped libc does not name where threads start.
  return root.contains("clone") ||
         (root.empty() && frames.size() >= kThreadStartFrames &&
          frames[kThreadStartFrames - 1].library.starts_with("libstdc++"));
}

class SampleFolder {
 public:
  void Add(const std::string& thread, std::vector<StackFrame> frames) {
    std::ranges::reverse(frames);
    const bool rooted = ReachesRoot(frames);
    std::string stack = RoleOfThread(thread);
    std::set<std::string> unnamed;
    for (size_t i = 0; i < frames.size(); ++i) {
      const StackFrame& frame = frames[i];
      if (frame.symbol.empty() && frame.InFile() && (!rooted || i >= kThreadStartFrames))
        unnamed.insert(frame.library);
      const std::string name = ';' + frame.Name();
      if (!frame.symbol.empty() || !stack.ends_with(name)) stack += name;
    }
    for (const std::string& library : unnamed) ++unnamed_samples_[library];
    ++folded_.stacks[stack];
    ++folded_.samples;
    folded_.rooted += rooted ? 1 : 0;
  }

  FoldedSamples Finish() {
    // Stubs have no name even where there are symbols, so a few prove nothing.
    constexpr double kLeastUnnamedShare = 0.02;
    for (const auto& [library, samples] : unnamed_samples_) {
      if (samples >= kLeastUnnamedShare * folded_.samples)
        folded_.stripped_libraries.push_back(library);
    }
    return std::move(folded_);
  }

 private:
  FoldedSamples folded_;
  std::map<std::string, int64_t> unnamed_samples_;
};

}  // namespace

FoldedSamples FoldSamples(std::string_view script) {
  SampleFolder folder;
  std::string thread;
  std::vector<StackFrame> frames;
  std::vector<std::string> lines = Split(script, '\n');
  lines.emplace_back();
  // A sample is a thread's name, its frames from the leaf, and an empty line.
  for (const std::string& line : lines) {
    if (thread.empty()) {
      thread = line;
    } else if (!line.empty()) {
      frames.push_back(ParseStackFrame(line));
    } else {
      folder.Add(std::exchange(thread, {}), std::exchange(frames, {}));
    }
  }
  return folder.Finish();
}

CounterTotals ParseCounterTotals(std::string_view csv) {
  CounterTotals totals;
  for (const std::string& line : Split(csv, '\n')) {
    const std::vector<std::string> fields = Split(line, ',');
    if (fields.size() < 3) continue;
    const std::string& text = fields[0];
    const std::string& event = fields[2];
    double count = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), count).ec != std::errc()) continue;
    totals.user_only |= event.ends_with(":u") || event.ends_with("/u");
    // A CPU with two kinds of core has a line for each. perf scales each up to the whole time, and
    // gives the percentage for which it really counted.
    if (event.contains('/') && fields.size() > 4)
      count *= std::strtod(fields[4].c_str(), nullptr) / 100;
    for (const auto& [name, total] :
         {std::pair{"cycles", &totals.cycles}, {"instructions", &totals.instructions}}) {
      if (event.contains(name)) *total = total->value_or(0) + count;
    }
  }
  return totals;
}

}  // namespace rocksbench
