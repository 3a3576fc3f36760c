#include "parse/log_prefix.h"

#include "parse/scan.h"

namespace rocksbench::parse {
namespace {

// 2024/01/29-09:35:20.827990 7f82bd676200 body
std::optional<LogMessage> SplitNative(std::string_view line) {
  constexpr std::string_view kShape = "0000/00/00-00:00:00.000000 ";
  if (!HasShape(line, kShape)) return {};
  std::string_view body = line.substr(kShape.size());
  TakeWord(body);
  TakePrefix(body, " ");
  return LogMessage{line, body};
}

// [2024/01/29 09:35:20.827 +08:00][5][INFO] body
std::optional<LogMessage> SplitTikv(std::string_view line) {
  if (!HasShape(line, "[0000/00/00 00:00:00")) return {};
  const size_t end = line.find("] ");
  return LogMessage{line.substr(1), end == kNowhere ? "" : line.substr(end + 2)};
}

// debug 2024-01-29T09:35:20.827+0000 7f82bd676200  4 rocksdb: body
std::optional<LogMessage> SplitCeph(std::string_view line) {
  constexpr size_t kLongestPrefix = 256;  // Leaves room for what journald puts in front.
  constexpr std::string_view kTag = " rocksdb:";
  const std::string_view head = line.substr(0, kLongestPrefix);
  const size_t name = head.find(kTag.substr(1));
  if (name == kNowhere || !head.substr(0, name).ends_with(' ')) return {};
  for (size_t start = name; start-- > 0;) {
    if (!HasShape(line.substr(start), "0000-00-00?00:00:00")) continue;
    std::string_view body = line.substr(name - 1 + kTag.size());
    TakePrefix(body, " ");
    return LogMessage{line.substr(start), body};
  }
  return {};
}

void SkipSeverity(std::string_view& body) {
  for (const std::string_view severity : {"[WARN] ", "[DEBUG] ", "[ERROR] ", "[FATAL] "}) {
    if (TakePrefix(body, severity)) return;
  }
}

// [db/flush_job.cc:301]
void SkipSourceLine(std::string_view& body) {
  const size_t close = body.starts_with('[') ? body.find(']') : kNowhere;
  if (close == kNowhere) return;
  size_t colon = close - 1;
  while (IsDigit(body[colon])) --colon;
  const std::string_view file = body.substr(0, colon + 1);
  if (!file.ends_with(".cc:") && !file.ends_with(".h:")) return;
  body.remove_prefix(close + 1);
  TakePrefix(body, " ");
}

}  // namespace

size_t FindLogPrefix(std::string_view line, size_t most) {
  for (size_t start = 0; start < std::min(most, line.size()); ++start) {
    if (SplitNative(line.substr(start)) || SplitTikv(line.substr(start))) return start;
  }
  const std::optional<LogMessage> ceph = SplitCeph(line);
  if (!ceph) return kNowhere;
  std::string_view lead = line.substr(0, line.size() - ceph->stamp.size());
  constexpr std::string_view kCephLead = "debug ";  // Only a message's first line has it.
  if (lead.ends_with(kCephLead)) lead.remove_suffix(kCephLead.size());
  return lead.size();
}

std::optional<LogMessage> SplitLogPrefix(std::string_view line) {
  std::optional<LogMessage> message = SplitNative(line);
  if (!message) message = SplitTikv(line);
  if (!message) message = SplitCeph(line);
  if (!message) return {};

  std::string_view& body = message->body;
  SkipSeverity(body);
  if (TakePrefix(body, "(Original Log Time ")) {
    message->stamp = TakeWord(body);
    TakePrefix(body, " ");
  }
  SkipSourceLine(body);
  return message;
}

}  // namespace rocksbench::parse
