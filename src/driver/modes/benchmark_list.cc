#include "driver/modes/benchmark_list.h"

#include <charconv>

#include "base/error.h"
#include "base/text.h"

namespace rocksbench::driver {
namespace {

ListedBenchmark ParseListed(std::string_view item) {
  const size_t open = item.find('[');
  ListedBenchmark listed{&FindBenchmark(item.substr(0, open))};
  if (open == std::string_view::npos) return listed;
  const auto refusal = [&] {
    return InputError(
        "cannot read '{}'. Write {}[-W1-X5] for one run to warm up and five that count.", item,
        listed.benchmark->info.name);
  };
  if (!item.ends_with(']')) throw refusal();
  // People also write [-W1][-X5], which db_bench happens to take.
  std::string words(item.substr(open));
  std::erase_if(words, [](char letter) { return letter == '[' || letter == ']'; });
  for (const std::string& word : Split(words, '-')) {
    if (word.empty()) continue;
    if (word[0] != 'X' && word[0] != 'W') throw refusal();
    const char* end = word.data() + word.size();
    const auto parsed =
        std::from_chars(word.data() + 1, end, word[0] == 'X' ? listed.repeats : listed.warmups);
    if (parsed.ec != std::errc() || parsed.ptr != end || listed.repeats == 0) throw refusal();
  }
  return listed;
}

}  // namespace

std::vector<ListedBenchmark> ParseBenchmarkList(std::string_view text) {
  std::vector<ListedBenchmark> list;
  for (const std::string& item : Split(text, ',')) {
    if (!item.empty()) list.push_back(ParseListed(item));
  }
  if (list.empty()) throw InputError("--benchmarks is empty; name at least one");
  return list;
}

}  // namespace rocksbench::driver
