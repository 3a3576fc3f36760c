#include "releases/editing.h"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>

#include "base/files.h"
#include "base/text.h"
#include "os/process.h"
#include "releases/build.h"
#include "releases/package.h"

namespace rocksbench {
namespace {

// A hidden folder beside the releases, locked while in use and removed with this object. Making
// one removes those that killed processes have left.
class ReleaseDraft {
 public:
  ReleaseDraft() {
    constexpr std::string_view kPrefix = ".rocksbench-draft-";
    const std::filesystem::path releases = ReleasesFolder();
    std::error_code error;
    std::filesystem::create_directories(releases, error);
    if (error) throw Unwritable(error.message());
    // Keeps other processes from sweeping the new folder before it is locked.
    const Descriptor list(releases, O_RDONLY);
    flock(list.number(), LOCK_EX);
    for (const auto& entry : std::filesystem::directory_iterator(releases)) {
      if (!entry.path().filename().string().starts_with(kPrefix)) continue;
      try {
        const Descriptor draft(entry.path(), O_RDONLY);
        if (draft.TryLock()) std::filesystem::remove_all(entry.path(), error);
      } catch (const RunError&) {
        continue;  // Another user's, or gone since it was listed.
      }
    }
    std::string pattern = releases / fmt::format("{}XXXXXX", kPrefix);
    if (mkdtemp(pattern.data()) == nullptr) throw Unwritable(std::strerror(errno));
    path_ = pattern;
    lock_.emplace(path_, O_RDONLY).TryLock();
  }
  ~ReleaseDraft() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }

 private:
  static RunError Unwritable(const std::string& cause) {
    return RunError("cannot write to {}: {}. Set ROCKSBENCH_HOME to a folder of yours.",
                    ReleasesFolder().string(), cause);
  }

  std::filesystem::path path_;
  std::optional<Descriptor> lock_;
};

std::filesystem::path FolderOfRelease(const std::string& name) {
  constexpr size_t kLongestName = 64;
  const auto plain = [](unsigned char c) { return std::isalnum(c) != 0; };
  const auto allowed = [&](char c) { return plain(c) || std::strchr("._+-", c) != nullptr; };
  if (name.size() > kLongestName || !plain(name[0]) || !std::ranges::all_of(name, allowed)) {
    throw InputError(
        "'{}' cannot name a release. Use up to {} letters, digits and ._+-, starting with a letter "
        "or a digit. A folder goes after --from.",
        name, kLongestName);
  }
  return ReleasesFolder() / name;
}

bool HoldsRelease(const std::filesystem::path& folder) {
  return std::filesystem::exists(folder / kReleaseFile);
}

void RequireFreeReleaseName(const std::string& name) {
  const std::filesystem::path folder = FolderOfRelease(name);
  if (name == "all") throw InputError("'all' stands for every release. Choose another name.");
  if (name == BuiltInRelease().name) {
    throw InputError(
        "{} is the built-in release. Give another build of it another name, with --from.", name);
  }
  if (HoldsRelease(folder)) {
    throw InputError(
        "{0} has been added already. To replace it, first run 'rocksbench releases remove {0}'.",
        name);
  }
  if (std::filesystem::exists(std::filesystem::symlink_status(folder))) {
    throw InputError("{} is in the way, and is not a release. Move it, or choose another name.",
                     folder.string());
  }
}

std::filesystem::path FetchInto(const ReleaseDraft& draft, const std::string& package,
                                const Narrator& say) {
  say(fmt::format("Fetching {} from conda-forge.", package));
  FetchReleasePackage(package, draft.path() / "package");
  return draft.path() / "package";
}

// Returns a folder in the draft that holds the whole release.
std::filesystem::path BuildInto(const ReleaseDraft& draft, DriverBuild& build,
                                const Release& release, const Narrator& say) {
  say(fmt::format("Building a driver against {}. This takes about a minute.", release.source));
  std::filesystem::path made = draft.path() / "release";
  build.MakeRelease(release, made);
  return made;
}

std::filesystem::path RootToRebuild(const ReleaseDraft& draft, const Release& release,
                                    const Narrator& say) {
  std::filesystem::path kept = FolderOfRelease(release.name) / kKeptLibraryFolder;
  if (std::filesystem::exists(kept)) return kept;
  if (!release.Package().empty()) return FetchInto(draft, release.Package(), say);
  if (!std::filesystem::exists(release.source)) {
    throw InputError(
        "release {0} was made from {1}, which is gone. Run 'rocksbench releases remove {0}', then "
        "'rocksbench releases add {0} --from DIR'.",
        release.name, release.source);
  }
  return std::filesystem::path(release.source).parent_path();
}

// Leaves the old folder in the draft.
void ReplaceReleaseFolder(const std::filesystem::path& made, const std::filesystem::path& folder) {
  if (renameat2(AT_FDCWD, made.c_str(), AT_FDCWD, folder.c_str(), RENAME_EXCHANGE) == 0) return;
  // Network file systems cannot exchange.
  std::filesystem::rename(folder, made.string() + ".old");
  std::filesystem::rename(made, folder);
}

}  // namespace

std::filesystem::path AddRelease(const ReleaseRequest& request, const Narrator& say) {
  RequireFreeReleaseName(request.name);
  if (request.from && !std::filesystem::is_directory(*request.from)) {
    throw InputError(
        "'{}' is not a folder. --from takes RocksDB's install prefix or built source tree.",
        *request.from);
  }
  const std::string package = request.from ? "" : FindReleasePackage(request.name);
  const ReleaseDraft draft;
  DriverBuild build(draft.path());
  const std::filesystem::path root =
      request.from ? std::filesystem::absolute(*request.from) : FetchInto(draft, package, say);
  const std::string library = build.Configure(root, request.with_micro, "");
  const Release release{.name = request.name,
                        .source = request.from ? library : std::string(kPackageSource) + package};
  const std::filesystem::path made = BuildInto(draft, build, release, say);
  RequireFreeReleaseName(request.name);  // Another process may have taken it meanwhile.
  std::filesystem::rename(made, FolderOfRelease(request.name));
  return FolderOfRelease(request.name);
}

Release RefreshRelease(const std::string& name, bool always, const Narrator& say) {
  if (name == BuiltInRelease().name)
    throw InputError("{} is built in, so its driver comes with rocksbench.", name);
  const std::filesystem::path folder = FolderOfRelease(FindRelease(name).name);
  // Of shards that start together, one builds and the others wait for it.
  const Descriptor turn(folder, O_RDONLY);
  flock(turn.number(), LOCK_EX);
  ThrowIfInterrupted();
  Release release = ReadAddedRelease(name);
  if (!always && release.driver_sources == DriverSourcesId()) return release;

  const ReleaseDraft draft;
  DriverBuild build(draft.path());
  const bool keeps_compiler =
      std::getenv("CXX") == nullptr && std::filesystem::exists(release.compiler);
  build.Configure(RootToRebuild(draft, release, say),
                  std::filesystem::exists(folder / "bin/rocksbench-micro"),
                  keeps_compiler ? release.compiler : "");
  ReplaceReleaseFolder(BuildInto(draft, build, release, say), folder);
  return ReadAddedRelease(name);
}

void RemoveRelease(const std::string& name) {
  const std::filesystem::path folder = FolderOfRelease(name);
  if (!HoldsRelease(folder)) {
    if (name == BuiltInRelease().name)
      throw InputError("{} is built in, and cannot be removed.", name);
    std::vector<std::string> added;
    for (const Release& release : ListReleases()) added.push_back(release.name);
    added.erase(added.begin());
    throw InputError("no release '{}' has been added.{}", name, Suggest(name, added));
  }
  const ReleaseDraft bin;
  std::filesystem::rename(folder, bin.path() / name);
  if (ChosenRelease() == name) ChooseRelease("");
}

}  // namespace rocksbench
