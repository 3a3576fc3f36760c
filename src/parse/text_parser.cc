#include "parse/text_parser.h"

#include "parse/log_prefix.h"
#include "parse/scan.h"
#include "parse/stalls.h"

namespace rocksbench::parse {

TextParser::TextParser(Context& context)
    : context_(context),
      header_(context),
      jobs_(context),
      dump_(context),
      statistics_(context),
      bench_(context, [this] { CloseBlocks(); }),
      histograms_(context, [this](ParsedHistogram&& histogram) {
        bench_.Claim(histogram);
        histogram.session = context_.session;
        context_.Emit(std::move(histogram));
      }) {}

void TextParser::RecogniseLog() {
  if (context_.source.kind.empty()) context_.source.kind = "log";
}

void TextParser::Parse(const Line& line) {
  const std::optional<LogMessage> message = SplitLogPrefix(line.text);
  if (held_line_) ReleaseHeldLine(message.has_value());
  context_.line = line.number;
  if (message) RecogniseLog();

  if (!line.ended && !EndsWhole(line.text)) {
    if (context_.source.kind.empty()) return;
    context_.Warn("file-cut", "The file ends in the middle of this line, which was dropped.",
                  "If RocksDB was still writing, parse the file again.");
    CloseBlocks(true);
  } else if (message) {
    CloseBlocks();
    context_.SetTime(message->stamp);
    message_bytes_ = line.text.size() + 1;
    ParseMessage(message->body);
  } else {
    if (message_bytes_ > 0) message_bytes_ += line.text.size() + 1;
    if (!AtMessageLimit()) return ParseUnprefixed(line.text, line.fed);
    held_line_ = line.text;
    held_line_number_ = line.number;
  }
}

// RocksDB cuts a message to its buffer and adds a line feed, so a cut figure can look whole.
bool TextParser::AtMessageLimit() const {
  constexpr size_t kLimit = 65536;
  constexpr size_t kLimitBefore5 = 30000;
  if (message_bytes_ == kLimit || message_bytes_ == kLimit - 1) return true;
  return message_bytes_ == kLimitBefore5 &&
         context_.source.rocksdb_version.value_or("4.").starts_with("4.");
}

void TextParser::ReleaseHeldLine(bool message_ended) {
  const std::string line = *std::exchange(held_line_, {});
  context_.line = held_line_number_;
  if (!message_ended) return ParseUnprefixed(line);
  context_.Warn("dump-cut",
                "RocksDB cut this dump at its size limit. The last line was dropped, and later "
                "column families are missing.",
                "Read those from the rocksdb.cfstats property, or use the jobs table.");
  CloseBlocks(true);
}

void TextParser::ParseMessage(std::string_view body) {
  if (TakePrefix(body, "EVENT_LOG_v1")) {
    header_.Close();
    jobs_.ParseEvent(body);
  } else if (body.starts_with('[')) {
    header_.Close();
    ParseFamilyMessage(body.substr(1));
  } else if (!ParseHeader(body, true) && body.starts_with("** ")) {
    ParseUnprefixed(body);
  }
}

void TextParser::ParseFamilyMessage(std::string_view body) {
  const size_t end = body.find("] ");
  if (end == kNowhere) return;
  const std::string_view family = body.substr(0, end);
  body.remove_prefix(end + 2);
  if (TakePrefix(body, "[JOB ")) {
    jobs_.ParseMessage(family, body);
  } else {
    ParseStallMessage(context_, family, body);
  }
}

bool TextParser::ParseHeader(std::string_view line, bool starts_message) {
  if (const Text version = LogHeaderParser::Version(Trim(line))) {
    RecogniseLog();
    CloseBlocks();
    header_.Open(*version);
    return true;
  }
  return !context_.source.kind.empty() && header_.Parse(line, starts_message);
}

void TextParser::ParseUnprefixed(std::string_view tangled, bool fed) {
  const std::optional<std::string_view> line = bench_.Untangle(tangled, fed);
  if (!line) return;
  const std::string_view text = Trim(*line);
  if (text.empty() || ParseHeader(*line, false)) return;  // TiKV's header has no prefixes.
  if (text.starts_with("** ") || text.starts_with("rocksdb.")) header_.Close();

  if (statistics_.Parse(text) || histograms_.Parse(text) || dump_.Parse(text)) {
    RecogniseLog();
    blocks_open_ = true;
  } else if (text.starts_with("EVENT_LOG_v1 {")) {
    RecogniseLog();
    ParseMessage(text);
  } else {
    bench_.Parse(text);
  }
}

void TextParser::CloseBlocks(bool warned) {
  if (!std::exchange(blocks_open_, false)) return;
  dump_.Close(warned);
  histograms_.Close();
  statistics_.Close();
}

void TextParser::EndFile() {
  if (held_line_) ReleaseHeldLine(true);
  CloseBlocks();
  header_.Close();
  bench_.Close();
  context_.SetTime("");
  message_bytes_ = 0;
}

}  // namespace rocksbench::parse
