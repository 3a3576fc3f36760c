#include "bisect/repository.h"

#include <set>

#include "base/files.h"
#include "base/text.h"
#include "os/process.h"

namespace rocksbench {
namespace {

Finished TryGit(const std::filesystem::path& folder, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"git", "-C", folder, "-c", "core.hooksPath=/dev/null", "-c",
                                       "core.quotePath=false"});
  return RunToEnd({OutsideAnyRepository(arguments), {}, SIGTERM});
}

std::string Git(const std::filesystem::path& folder, const std::vector<std::string>& arguments) {
  Finished finished = TryGit(folder, arguments);
  if (finished.status != 0)
    throw RunError("'git {}' failed in {}: {}", ShellCommand(arguments), folder.string(),
                   finished.errors);
  if (finished.output.ends_with('\n')) finished.output.pop_back();
  return finished.output;
}

// The commits from `tip` back to `fork`, which is left out, that can change the library. The tip is
// always among them, so that the search measures the very ends that were named.
std::vector<Commit> CandidatesOf(const std::filesystem::path& folder, const std::string& tip,
                                 const std::string& fork, int64_t& passed_over) {
  const std::string log =
      Git(folder,
          {"log", "--first-parent", "--diff-merges=first-parent", "--name-only", "--no-renames",
           "--no-relative", "--no-show-signature", "--format=%x00%H %s", fork + ".." + tip, "--"});
  std::vector<Commit> commits;
  for (const std::string& entry : Split(log, '\0')) {
    const std::vector<std::string> lines = Split(entry, '\n');
    if (lines.empty()) continue;
    const Commit commit{lines[0].substr(0, tip.size()),
                        lines[0].substr(std::min(tip.size() + 1, lines[0].size()))};
    const auto matters = [](const std::string& path) {
      return !path.empty() && CanChangeLibrary(path);
    };
    if (commit.hash == tip || std::any_of(lines.begin() + 1, lines.end(), matters)) {
      commits.push_back(commit);
    } else {
      ++passed_over;
    }
  }
  return commits;
}

}  // namespace

bool CanChangeLibrary(std::string_view path) {
  constexpr std::array kFolders = {".circleci/",  ".github/",        "buckifier/",
                                   "coverage/",   "db_stress_tool/", "docs/",
                                   "examples/",   "fuzz/",           "java/",
                                   "microbench/", "tools/advisor/",  "unreleased_history/"};
  constexpr std::array kEndings = {".md",      "_test.cc", "_test.c",
                                   "_test.py", "_test.sh", "_bench.cc"};
  constexpr std::array kFiles = {"BUCK", "TARGETS", "tools/db_bench_tool.cc",
                                 "tools/db_crashtest.py"};
  return std::ranges::none_of(kFolders, [&](const char* each) { return path.starts_with(each); }) &&
         std::ranges::none_of(kEndings, [&](const char* each) { return path.ends_with(each); }) &&
         !std::ranges::contains(kFiles, path);
}

std::vector<std::string> OutsideAnyRepository(const std::vector<std::string>& command) {
  std::vector<std::string> words = {"env", "-uGIT_DIR", "-uGIT_WORK_TREE", "-uGIT_INDEX_FILE",
                                    "-uGIT_COMMON_DIR"};
  words.insert(words.end(), command.begin(), command.end());
  return words;
}

Repository::Repository(const std::filesystem::path& folder)
    : folder_(std::filesystem::absolute(folder)) {
  if (!FindProgram("git")) throw InputError("bisect needs git, which is not on the PATH");
  const Finished found = TryGit(folder_, {"rev-parse", "--git-common-dir"});
  if (found.status != 0) {
    throw InputError("--repo must name a git repository, but '{}' is not one: {}", folder.string(),
                     found.errors);
  }
  git_folder_ = std::filesystem::canonical(folder_ / Split(found.output, '\n').at(0));
}

std::string Repository::Resolve(const std::string& revision, std::string_view option) const {
  const Finished found =
      TryGit(folder_, {"rev-parse", "--verify", "--end-of-options", revision + "^{commit}"});
  if (found.status != 0 || found.output.starts_with('^')) {
    throw InputError(
        "{} names '{}', which is not a commit of {}. Check it, or fetch it there first.", option,
        revision, folder_.string());
  }
  return Split(found.output, '\n').at(0);
}

CommitLine Repository::LineBetween(const std::string& good, const std::string& bad) const {
  const std::string first = Resolve(good, "--good"), last = Resolve(bad, "--bad");
  if (first == last) throw InputError("--good and --bad name the same commit");
  const auto ancestry = [&](const std::string& tip) {
    return Split(Git(folder_, {"rev-list", "--first-parent", tip, "--"}), '\n');
  };
  const std::vector<std::string> of_good = ancestry(first), of_bad = ancestry(last);
  const std::set<std::string> known(of_good.begin(), of_good.end());
  const auto fork =
      std::ranges::find_if(of_bad, [&](const std::string& hash) { return known.contains(hash); });
  if (fork == of_bad.end()) {
    throw InputError(
        "{} and {} have no history in common. If the clone is shallow, run 'git fetch --unshallow' "
        "in it.",
        good, bad);
  }
  CommitLine line;
  line.commits = CandidatesOf(folder_, first, *fork, line.passed_over);
  line.fork = line.commits.size();
  line.commits.push_back(
      {*fork, Git(folder_, {"log", "-1", "--no-show-signature", "--format=%s", *fork, "--"})});
  const std::vector<Commit> forward = CandidatesOf(folder_, last, *fork, line.passed_over);
  line.commits.insert(line.commits.end(), forward.rbegin(), forward.rend());
  return line;
}

bool Repository::Tracks(const std::string& commit, const std::string& path) const {
  const std::string plain = std::filesystem::path(path).lexically_normal();
  return !plain.starts_with("../") &&
         TryGit(folder_, {"cat-file", "-e", commit + ':' + plain}).status == 0;
}

void Repository::CheckOut(const std::string& commit, const std::filesystem::path& clone) const {
  if (!exists(clone / ".git")) {
    const std::filesystem::path draft = clone.string() + ".new";
    remove_all(draft);
    remove_all(clone);
    Git(clone.parent_path(), {"clone", "--shared", "--no-checkout", "--", git_folder_, draft});
    // Git copies a shallow repository instead, and the copy would lack its later commits.
    ReplaceFile(draft / ".git/objects/info/alternates", (git_folder_ / "objects\n").string());
    rename(draft, clone);
  }
  // What a killed checkout leaves.
  for (const char* lock : {"index.lock", "HEAD.lock"}) remove(clone / ".git" / lock);
  // Named outright, so that git cannot take a repository further up for a damaged clone.
  Git(clone, {"--git-dir=.git", "checkout", "--quiet", "--force", "--detach", commit});
}

}  // namespace rocksbench
