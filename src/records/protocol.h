#pragma once

#include <vector>

#include "records/context.h"
#include "records/steady.h"

// What the front end and a driver say to each other. docs/architecture.md shows the exchange.
namespace rocksbench {

inline constexpr int kProtocolVersion = 3;

// What a driver's own error messages start with.
inline constexpr std::string_view kDriverPrefix = "rocksbench-driver: ";
// The type of the line that a steered driver sends now and then, as long as it does operations.
inline constexpr std::string_view kHeartbeat = "alive";
// The key in Result::details under which a steered driver lists the flags that it had no use for.
inline constexpr std::string_view kIgnoredFlags = "ignored_flags";

// What the front end must know of a few flags, none of which it knows by name.
enum class FlagRole {
  kNone,
  kLength,       // How long a step runs, or for how many operations.
  kOptionsFile,  // Brings the user's own options.
  kCacheSize,    // Is in no OPTIONS file.
  kLogFolder,    // Names a folder that each process needs to itself.
  kRate,         // Offers operations at a fixed rate.
};
inline constexpr auto WordsOf(FlagRole) {
  return std::array<std::string_view, 6>{"none",       "length",     "options-file",
                                         "cache-size", "log-folder", "rate"};
}

struct FlagInfo {
  std::string name;
  std::string type;
  std::optional<std::string> default_value;  // Empty where the release's own default applies.
  std::vector<std::string> choices;
  std::string group;
  std::string help;
  bool supported = true;
  std::optional<std::string> since;  // The first release that has it.
  bool sets_option = false;          // One of RocksDB's, not something about the workload.
  bool shapes_files = false;
  bool needed_by_load = false;  // It shapes no files, but a load must be given it.
  bool sets_format = false;     // Existing files follow it only once they are rewritten.
  bool managed = false;         // The front end sets it, so a study may not.
  FlagRole role = FlagRole::kNone;
  ROCKSBENCH_FIELDS(name, type, default_value, choices, group, help, supported, since, sets_option,
                    shapes_files, needed_by_load, sets_format, managed, role)
};

struct BenchmarkInfo {
  std::string name;
  std::string help;
  bool measured = true;     // False for housekeeping, which the front end does by itself.
  bool timed = false;       // A duration can replace its count.
  bool reads = false;       // It reads the database, so warm caches matter.
  bool reads_only = false;  // Its own threads write nothing; a background writer may.
  bool writes = false;      // In the foreground or the background.
  bool starts_empty = false;
  bool leaves_state = false;           // Later steps start from what it leaves.
  std::string needs;                   // The benchmark that makes the data it starts from, if any.
  std::string provides;                // The benchmark whose data it makes.
  std::vector<std::string> shaped_by;  // Further flags that shape its data.
  // The benchmark whose writes age a tree for it. Empty where it has no steady state.
  std::string aged_by;
  ROCKSBENCH_FIELDS(name, help, measured, timed, reads, reads_only, writes, starts_empty,
                    leaves_state, needs, provides, shaped_by, aged_by)
};

// The answer to --describe.
struct Description {
  static constexpr std::string_view kType = "description";
  int64_t protocol = 0;
  std::string release;
  Build build;
  std::vector<FlagInfo> flags;
  std::vector<BenchmarkInfo> benchmarks;
  std::string data_bytes;  // A formula over flags, for the size of generated data.
  ROCKSBENCH_FIELDS(protocol, release, build, flags, benchmarks, data_bytes)
};

// Why a driver is started. Each purpose has defaults of its own.
enum class Purpose {
  kMeasure,
  kPrepare,  // A step that the study does not measure.
  kLoad,     // Makes data that a step needs.
  kPasted,   // A db_bench command, which gets no defaults.
};
inline constexpr auto WordsOf(Purpose) {
  return std::array<std::string_view, 4>{"measure", "prepare", "load", "pasted"};
}

// One benchmark with its flags, or a pasted list of them: a line of --check's input.
struct Invocation {
  std::string benchmark;
  TextMap flags;
  Purpose purpose = Purpose::kMeasure;
  Regime regime = Regime::kSettled;
  std::optional<std::string> own_options;  // With the user's own data: its OPTIONS file.
  bool own_code = false;  // The arms differ in their code, so each needs its own copy.
  // A pasted command, which each release reads for itself. `flags` win over it.
  std::vector<std::string> arguments;
  ROCKSBENCH_FIELDS(benchmark, flags, purpose, regime, own_options, own_code, arguments)
  auto operator<=>(const Invocation&) const = default;
};

enum class Writing { kNone, kPaced, kFullSpeed };
inline constexpr auto WordsOf(Writing) {
  return std::array<std::string_view, 3>{"none", "paced", "full speed"};
}

// How a step gets to its steady state.
struct SteadyRoute {
  Writing writing = Writing::kNone;
  Invocation ageing;
  std::string ageing_key;  // Equal when two ageings give the same kind of tree.
  std::string trials_key;  // The same, for the tree that trials hand on to each other.
  double ageing_seconds = 0;
  double trial_seconds = 0;
  int64_t turnover_ops = 0;  // Of the ageing, which write as many keys as the tree holds.
  int64_t span_bytes = 0;    // The least that a trial must write.
  ROCKSBENCH_FIELDS(writing, ageing, ageing_key, trials_key, ageing_seconds, trial_seconds,
                    turnover_ops, span_bytes)
};

// What a pasted command says of things that the front end sees to.
struct PastedCommand {
  std::string benchmarks;
  // The name of each that will run, or "" for one that is not measured.
  std::vector<std::string> parts;
  std::string db;
  bool uses_existing_db = false;
  ROCKSBENCH_FIELDS(benchmarks, parts, db, uses_existing_db)
};

// A line of --check's output. Sizes and times are estimates.
struct Assessment {
  std::optional<std::string> error;
  bool unsupported = false;  // The error is that this release lacks something.
  TextMap defaults;          // Flags that its purpose adds to those given.
  std::optional<PastedCommand> pasted;
  std::string files_key;     // Equal when two invocations leave the same files.
  std::string work_key;      // Equal when they do the same in every way.
  std::string why_no_turns;  // Why it may not be frozen between turns; empty when it may.
  double turn_seconds = 0;
  bool only_reads = false;  // No thread writes.
  bool stretches = false;   // It runs for a time, and a longer one would do the same work.
  bool fixed_rate = false;
  bool evicts = false;      // It drops its files from the page cache.
  std::string readers;      // The name of the foreground's threads, if they write nothing.
  int64_t threads = 0;      // In the foreground.
  int64_t disk_bytes = 0;   // The settled database.
  bool rewrites = false;    // It may replace most files, rather than add a few.
  bool repeatable = false;  // From the same start, it leaves a tree of the same shape each time.
  int64_t memory_bytes = 0;
  double seconds = 0;
  double warm_seconds = 0;
  // In the steady regime, a benchmark that can be aged has one of these two.
  std::optional<SteadyRoute> steady;
  std::optional<SteadyEvidence> never_steady;
  ROCKSBENCH_FIELDS(error, unsupported, defaults, pasted, files_key, work_key, why_no_turns,
                    turn_seconds, only_reads, stretches, fixed_rate, evicts, readers, threads,
                    disk_bytes, rewrites, repeatable, memory_bytes, seconds, warm_seconds, steady,
                    never_steady)
};

// How a steered driver goes through its benchmark.
enum class Method {
  kOnce,    // From its first operation to its last.
  kAge,     // Until the tree has stopped changing.
  kSteady,  // A lead-in, then whole compaction cycles.
};
inline constexpr auto WordsOf(Method) {
  return std::array<std::string_view, 3>{"once", "age", "steady"};
}

// The value of --steer: what a driver needs besides its flags.
struct Order {
  std::string benchmark;
  std::string folder;     // Empty of files, or holding the database to go on with.
  bool own_data = false;  // The folder holds the user's data, with the two files named below.
  uint64_t seed = 0;
  double point_seconds = 0;  // Between the points of its timeline, unless a flag says.
  Method method = Method::kOnce;
  Real seconds_allowed;  // For kAge and kSteady, which then end without their evidence.
  int64_t span_bytes = 0;
  int64_t turnover_ops = 0;  // The least that kAge runs for.
  bool catches_up =
      false;            // kAge waits for compactions after each memtable, as a slow writer would.
  std::string aged_by;  // The benchmark that aged the tree, whose writes keep it so for a reader.
  bool continues = false;  // The tree was left by a process that wrote as this one will.
  double phase = 0;        // From 0 to 1: where in their spacing sampled windows lie.
  // Under a profiler nothing is skipped, and a benchmark that stretches runs this many times
  // longer.
  Real profile_stretch;
  ROCKSBENCH_FIELDS(benchmark, folder, own_data, seed, point_seconds, method, seconds_allowed,
                    span_bytes, turnover_ops, catches_up, aged_by, continues, phase,
                    profile_stretch)
};

inline constexpr std::string_view kSteerOption = "--steer=";
inline constexpr std::string_view kKeySampleFile = "keys.sample";
inline constexpr std::string_view kOwnOptionsFile = "source.options";

// How a driver leaves its database.
enum class Ending {
  kDiscarded,
  kAsItStands,  // With its L0 files and its debt.
  kCaughtUp,    // Flushed, and with no compaction pending.
  kSettled,     // The same, and with L0 merged into the levels below.
};
inline constexpr auto WordsOf(Ending) {
  return std::array<std::string_view, 4>{"discarded", "as-it-stands", "caught-up", "settled"};
}

// Why a driver's turn ended.
enum class TurnEnd {
  kPaused,
  kWaiting,  // What comes next should be timed beside the same stretch of the other arms.
  kDone,
};
inline constexpr auto WordsOf(TurnEnd) {
  return std::array<std::string_view, 3>{"paused", "waiting", "done"};
}

// The answer to --size.
struct DataSize {
  int64_t bytes = 0;  // Before compression and without blobs, as a block cache would hold it.
  ROCKSBENCH_FIELDS(bytes)
};

// A steered driver's first line.
struct Hello {
  static constexpr std::string_view kType = "hello";
  int64_t protocol = 0;
  int64_t pid = 0;
  ROCKSBENCH_FIELDS(protocol, pid)
};

}  // namespace rocksbench
