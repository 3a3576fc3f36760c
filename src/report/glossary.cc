#include "report/glossary.h"

#include <algorithm>
#include <set>

namespace rocksbench {
namespace {

// clang-format off
constexpr Term kTerms[] = {
    {"arm", "One of the things compared: a setting or a release of RocksDB."},
    {"baseline", "The first arm. Every ratio is another arm's figure over this one's."},
    {"trial", "One measurement of every arm, close together in time. The spread between trials gives the interval."},
    {"in turns", "The arms ran alternately in short slices, so that the machine's noise reached all alike."},
    {"run whole", "The arms ran one after another, in shuffled order."},
    {"ops/s", "Operations a second, over all threads. Each key of a batch counts."},
    {"ratio", "The arm's figure over the baseline's: 1.10 is 10% more."},
    {"95% CI", "The confidence interval. It holds the true value 19 times in 20."},
    {"same", "The whole interval lies within the threshold, the least change that matters."},
    {"slightly", "The change is real, but smaller than the threshold, the least change that matters."},
    {"unresolved", "The run cannot tell: the interval is too wide, no steady state was reached, or the option had nothing to act on."},
    {"p50", "The median latency of a call. A batch, or a seek with its scan, is one call."},
    {"p99", "The latency that 99 calls in 100 stay under."},
    {"CPU/op", "The whole process's CPU time for each operation, flushes and compactions included."},
    {"w-amp", "Write amplification: the bytes that flushes and compactions wrote, over those that the workload wrote."},
    {"stalled", "The share of the time in which RocksDB held writes back."},
    {"turnovers", "The keys written since the load, over the keys in the database."},
    {"cycles", "Whole rounds of compaction. In a profile, CPU cycles."},
    {"moved", "Bytes in files that went to this level without being rewritten."},
    {"self", "Time in the function itself."},
    {"inclusive", "Time in the function and in all that it calls."},

    {"fillseq", "Loads an empty database, in key order."},
    {"fillrandom", "Loads an empty database, in random order."},
    {"overwrite", "Writes new values to random keys."},
    {"updaterandom", "Reads a random key, then writes it."},
    {"readrandom", "Gets random keys."},
    {"multireadrandom", "Gets batches of random keys, with MultiGet."},
    {"readseq", "Scans the database in key order."},
    {"seekrandom", "Seeks to random keys."},
    {"fwdrange", "Seeks to a random key and scans forward."},
    {"revrange", "Seeks to a random key and scans backward."},
    {"readwhilewriting", "Gets random keys while another thread writes. The figures are the readers'."},
    {"fwdrangewhilewriting", "Scans short ranges forward while another thread writes. The figures are the readers'."},
    {"revrangewhilewriting", "Scans short ranges backward while another thread writes. The figures are the readers'."},
    {"readrandomwriterandom", "Each thread mixes Gets and writes of random keys."},
};
// clang-format on

// As a word of its own, or its plural.
bool UsesWord(std::string_view text, std::string_view word) {
  const auto in_word = [&](size_t i) {
    return i < text.size() && (std::isalnum(static_cast<unsigned char>(text[i])) != 0 ||
                               text[i] == '_' || text[i] == '.');
  };
  for (size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    const size_t end = at + word.size();
    if (!in_word(at - 1) && !in_word(text.substr(end).starts_with('s') ? end + 1 : end))
      return true;
  }
  return false;
}

std::string WordsIn(const Table& table) {
  std::set<std::string_view> texts;
  for (const Column& column : table.columns) texts.insert(column.heading);
  for (const Row& row : table.rows) {
    texts.insert(row.group);
    for (const Entry& entry : row.entries) {
      if (!entry.number) texts.insert(entry.text);
    }
  }
  // The column of arms may be headed by their flag.
  std::string words = texts.contains("baseline") ? "arm" : "";
  for (const std::string_view text : texts) (words += '\n') += text;
  return words;
}

}  // namespace

void ExplainTerms(Document& document) {
  std::vector<Term> left(std::begin(kTerms), std::end(kTerms));
  for (Section& section : document.sections) {
    for (Table& table : section.tables) {
      if (table.is_legend) continue;
      const auto used = [words = WordsIn(table)](const Term& term) {
        return UsesWord(words, term.word);
      };
      std::ranges::copy_if(left, std::back_inserter(table.terms), used);
      // A folded table may never be opened.
      if (table.brief_rows > 0) std::erase_if(left, used);
    }
  }
}

}  // namespace rocksbench
