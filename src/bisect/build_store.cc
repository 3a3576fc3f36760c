#include "bisect/build_store.h"

#include <fcntl.h>

#include <deque>
#include <fstream>
#include <sstream>

#include "base/stopwatch.h"
#include "base/text.h"
#include "base/units.h"
#include "os/process.h"
#include "records/bisection.h"
#include "releases/build.h"

namespace rocksbench {
namespace {

namespace fs = std::filesystem;

// The command, and all that may decide what it builds besides the commit.
struct BuildCommand {
  std::string command, identity;
};

// A script that git does not track is absent from our checkout, so it is named by its full path.
BuildCommand ReadBuildCommand(const std::string& command, const Repository& repository,
                              const CommitLine& line) {
  std::vector<std::string> words;
  std::istringstream text(command);
  for (std::string word; text >> word;) words.push_back(word);
  if (words.empty()) throw InputError("--build needs a command");
  BuildCommand read{command};
  std::error_code absent;
  // A path with spaces, which the user's shell has already unquoted.
  if (words.size() > 1 && fs::is_regular_file(command, absent)) {
    words = {fs::absolute(command)};
    read.command = ShellCommand(words);
  }
  const auto program = std::ranges::find_if(words, [](const std::string& word) {
    return word != "sh" && word != "bash" && !word.contains('=');
  });
  for (auto word = words.begin(); word != words.end(); ++word) {
    const bool is_script =
        word == program && (word->find('/') != std::string::npos || word->ends_with(".sh"));
    fs::path file = *word;
    if (file.is_relative()) {
      if (!is_script || repository.Tracks(line.commits.front().hash, *word) ||
          repository.Tracks(line.commits.back().hash, *word))
        continue;
      file = fs::exists(file, absent) ? fs::absolute(file) : repository.folder() / file;
      if (!fs::is_regular_file(file, absent)) continue;
      size_t at = 0;
      for (auto earlier = words.begin(); earlier != word; ++earlier)
        at = read.command.find(*earlier, at) + earlier->size();
      read.command.replace(read.command.find(*word, at), word->size(),
                           ShellCommand({file.lexically_normal()}));
    }
    if (!fs::is_regular_file(file, absent)) continue;
    std::ostringstream content;
    content << std::ifstream(file).rdbuf();
    read.identity += HashText(content.view());
  }
  read.identity += read.command;
  for (const char* name : {"CC", "CXX", "CFLAGS", "CXXFLAGS", "LDFLAGS", "EXTRA_CXXFLAGS",
                           "EXTRA_LDFLAGS", "DEBUG_LEVEL", "PORTABLE", "OPT"}) {
    if (const char* value = std::getenv(name)) read.identity += fmt::format("\n{}={}", name, value);
  }
  return read;
}

std::string EndOfLog(const fs::path& log) {
  constexpr size_t kLines = 5;
  std::deque<std::string> lines;
  std::ifstream file(log);
  for (std::string line; std::getline(file, line);) {
    lines.push_back(fmt::format("\n  {}", line.substr(0, 200)));
    if (lines.size() > kLines) lines.pop_front();
  }
  return fmt::format("{}", fmt::join(lines, ""));
}

}  // namespace

BuildStore::BuildStore(const Repository& repository, const CommitLine& line,
                       const std::string& command)
    : repository_(repository) {
  const BuildCommand read = ReadBuildCommand(command, repository, line);
  command_ = read.command;
  folder_ = ReleasesFolder().replace_filename("bisect") /
            HashText(repository.git_folder().string() + '\n' + read.identity);
}

fs::path BuildStore::FolderOf(const std::string& commit) const {
  return folder_ / "builds" / commit;
}

bool BuildStore::Has(const std::string& commit) const {
  return fs::exists(FolderOf(commit) / kReleaseFile);
}

void BuildStore::Lock() {
  if (lock_) return;
  std::error_code error;
  for (const char* part : {"builds", "logs"}) fs::create_directories(folder_ / part, error);
  if (error) {
    throw RunError("cannot write to {}: {}. Set ROCKSBENCH_HOME to a folder of yours.",
                   folder_.string(), error.message());
  }
  if (!lock_.emplace(folder_, O_RDONLY).TryLock()) {
    throw InputError("another search is using the checkout in {}. Wait for it to end.",
                     folder_.string());
  }
  ReplaceFile(folder_ / "about.txt", fmt::format("repository: {}\ncommand: {}\n",
                                                 repository_.folder().string(), command_));
}

void BuildStore::RunCommand(const Commit& commit, const Narrator& say) {
  // The trap passes a stop on to all that the command has started, even when we are killed.
  constexpr const char* kRunner = R"(trap 'trap - TERM; kill 0' TERM
cd "$1" && exec </dev/null >"$2" 2>&1 || exit
bash -c "$3" &
wait $!)";
  const fs::path checkout = folder_ / "checkout";
  const fs::path log = folder_ / "logs" / (ShortHash(commit.hash) + ".log");
  say(fmt::format("Building {}; its output goes to {}", ShortHash(commit.hash), log.string()));
  repository_.CheckOut(commit.hash, checkout);
  const Stopwatch watch;
  ++commands_run_;
  const int status =
      RunToEnd(
          {OutsideAnyRepository({"sh", "-c", kRunner, "sh", checkout, log, command_}), {}, SIGTERM})
          .status;
  if (status != 0) {
    throw Unbuildable("the build command exited with {}; see {}{}", status, log.string(),
                      EndOfLog(log));
  }
  say(fmt::format("Built {} in {}.", ShortHash(commit.hash), FormatSeconds(watch.Seconds())));
}

void BuildStore::AddDriver(const std::string& commit, const fs::path& root, const Narrator& say) {
  const fs::path scratch = folder_ / "driver" / DriverSourcesId(), draft = folder_ / "draft";
  if (!fs::exists(scratch)) {
    say("Compiling a driver, which takes about a minute. It is compiled again only when RocksDB's "
        "public headers change.");
    fs::remove_all(scratch.parent_path());
    fs::create_directories(scratch);
  }
  fs::remove_all(draft);
  DriverBuild build(scratch);
  try {
    build.MakeRelease({.name = ShortHash(commit), .source = build.Configure(root, false, "")},
                      draft);
  } catch (const Interrupted&) {
    throw;
  } catch (const Error& error) {
    throw Unbuildable("{}", error.what());
  }
  fs::remove_all(FolderOf(commit));
  fs::rename(draft, FolderOf(commit));
}

Release BuildStore::Get(const Commit& commit, const Narrator& say) {
  Lock();
  const fs::path kept = FolderOf(commit.hash);
  if (!Has(commit.hash)) {
    RunCommand(commit, say);
    AddDriver(commit.hash, folder_ / "checkout", say);
  } else if (ReadReleaseFolder(kept).driver_sources != DriverSourcesId()) {
    AddDriver(commit.hash, kept / kKeptLibraryFolder, say);
  }
  return ReadReleaseFolder(kept);
}

}  // namespace rocksbench
