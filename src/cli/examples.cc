#include "commands.h"

namespace rocksbench {
namespace {

// By the words of the command. A test runs each.
const std::map<std::string, std::vector<std::string_view>> kExamples = {
    {"",
     {"run --steps readrandom --vary bloom_bits=0,10", "run --release 8.5.3,11.8.1",
      "report /data/db/LOG", "help run"}},
    {"run",
     {"run --steps readrandom --vary bloom_bits=0,10",
      "run --steps overwrite --release 8.5.3,11.8.1 --budget 10m",
      "run --steps readrandom --release 8.5.3,11.8.1 --defaults library --explain",
      "run --from-log /data/db/LOG",
      "run --vary block_size=4096,16384 -- --benchmarks=fillseq,readrandom"}},
    {"bisect",
     {"bisect --repo ~/rocksdb --good v8.0.0 --bad v8.9.1 --build ./my-build.sh \\\n"
      "    --steps fwdrange --regime settled",
      "bisect --repo ~/rocksdb --good v8.9.1 --bad main --build ./my-build.sh \\\n"
      "    -- --benchmarks=fillseq,seekrandom --num=100000"}},
    {"capacity",
     {"capacity --limit p99=1ms",
      "capacity --limit p99=2ms --limit stall=1% --vary compression_type=lz4,zstd",
      "capacity --limit get.p99=500us --steps mixed --set mix=get=80:put=20"}},
    {"tune",
     {"tune --steps readwhilewriting",
      "tune --from-db /data/db --steps mixed --set mix=get=70:put=20:scan=10 \\\n"
      "    --set cache_size=1GiB --limit p99=2ms --budget 30m",
      "tune --steps readrandom --search bloom_bits=0,16 --search block_size=4KiB,16KiB"}},
    {"studies", {"studies", "studies cache > my-study.toml"}},
    {"calibrate", {"calibrate", "calibrate --steps overwrite --budget 3m"}},
    {"releases", {"releases", "releases add 8.5.3", "releases default 8.5.3"}},
    {"releases list", {"releases list"}},
    {"releases add", {"releases add 8.5.3", "releases add patched --from ~/rocksdb"}},
    {"releases remove", {"releases remove patched"}},
    {"releases default", {"releases default 8.5.3", "releases default --auto"}},
    {"releases refresh", {"releases refresh patched"}},
    {"report",
     {"report results --metric p99", "report results --format html > report.html",
      "report /data/db/LOG", "report before.txt after.txt"}},
    {"history", {"history nights", "history nights --format html > history.html"}},
    {"parse", {"parse /data/db", "parse /data/db/LOG --table jobs --format csv"}},
    {"generate", {"generate manual > rocksbench.1", "generate completion > rocksbench.bash"}},
    {"generate manual", {"generate manual > rocksbench.1"}},
    {"generate completion", {"generate completion > rocksbench.bash"}},
};

}  // namespace

void AddExamples(CLI::App& command, const std::string& words) {
  std::string footer = command.get_footer();
  footer += footer.empty() ? "Examples:" : "\n\nExamples:";
  for (const std::string_view example : kExamples.at(words))
    footer += fmt::format("\n  rocksbench {}", example);
  command.footer(footer);
  for (CLI::App* below : command.get_subcommands(nullptr))
    AddExamples(*below, words.empty() ? below->get_name() : words + ' ' + below->get_name());
}

}  // namespace rocksbench
