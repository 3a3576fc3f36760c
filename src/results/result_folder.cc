#include "results/result_folder.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "base/json.h"
#include "base/text.h"
#include "records/conclusion.h"
#include "results/folder_reader.h"
#include "results/record_reader.h"

namespace rocksbench {
namespace {

bool MakeResultFolder(const std::filesystem::path& path) {
  std::error_code error;
  const bool made = std::filesystem::create_directories(path, error);
  if (error)
    throw InputError("cannot make {}: {}. Name another folder with --out.", path.string(),
                     error.message());
  return made;
}

bool IsSameRun(const Manifest& a, const Manifest& b) {
  return std::tie(a.plan_id, a.shard, a.shards) == std::tie(b.plan_id, b.shard, b.shards);
}

void RequireSameBuilds(const Manifest& earlier, const Manifest& now,
                       const std::filesystem::path& path) {
  for (const Arm& arm : earlier.arms) {
    const auto same = std::ranges::find(now.arms, arm.release, &Arm::release);
    if (same == now.arms.end() || same->build == arm.build) continue;
    throw InputError(
        "{} was measured with another build of release {}, or of rocksbench, so its trials cannot "
        "be pooled with new ones. 'rocksbench report' still reads it. Name another folder with "
        "--out.",
        path.string(), arm.release);
  }
}

// What a run that was killed before it wrote its plan may have left.
bool HoldsOnlyLeftovers(const std::filesystem::path& path) {
  return std::ranges::all_of(std::filesystem::directory_iterator(path), [](const auto& entry) {
    return entry.path().filename() == "rocksbench-db" || entry.path().filename() == "plan.json.new";
  });
}

// The next record would otherwise be lost with the torn one.
void DropTornLine(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  int64_t whole = 0;
  for (std::string line; std::getline(file, line);) {
    if (!file.eof()) {
      whole = file.tellg();
    } else if (Json::accept(line)) {
      Descriptor(path, O_WRONLY | O_APPEND).WriteDurably("\n");
    } else {
      std::filesystem::resize_file(path, whole);
    }
  }
}

template <class T>
bool AddByName(std::vector<T>& items, const T& item) {
  if (std::ranges::contains(items, item.name, &T::name)) return false;
  items.push_back(item);
  return true;
}

void AppendLine(const std::filesystem::path& path, const Json& record) {
  Descriptor(path, O_WRONLY | O_CREAT | O_APPEND).WriteDurably(Dump(record) + '\n');
}

}  // namespace

ResultFolder::ResultFolder(std::filesystem::path path, const Manifest& manifest, bool resume)
    : path_(std::move(path)),
      made_here_(MakeResultFolder(path_)),
      lock_(path_, O_RDONLY | O_DIRECTORY),
      manifest_(manifest) {
  if (!lock_.TryLock()) {
    throw InputError(
        "another run is writing to {}. Wait for it, or name another folder with --out.",
        path_.string());
  }
  if (!IsResultFolder(path_)) {
    if (HoldsOnlyLeftovers(path_)) return;
    throw InputError("{} holds other files. Name a new or empty folder with --out.",
                     path_.string());
  }
  if (!resume) {
    throw InputError(
        "{} already holds results. Add --resume to go on with them, or name another folder with "
        "--out.",
        path_.string());
  }
  earlier_ = ReadResultFolder(path_);
  RequireSameBuilds(earlier_.manifest, manifest, path_);
  if (!IsSameRun(earlier_.manifest, manifest)) {
    throw InputError(
        "the plan has changed since {} was written, so its trials cannot be pooled with new ones. "
        "Name another folder with --out, or resume with: {} --resume",
        path_.string(), ShellCommand(earlier_.manifest.command));
  }
  manifest_.started = earlier_.manifest.started;
  for (const Arm& arm : earlier_.manifest.arms) AddByName(manifest_.arms, arm);
  for (const Condition& each : earlier_.manifest.conditions) AddByName(manifest_.conditions, each);
}

ResultFolder::~ResultFolder() {
  std::error_code holds_results;
  if (made_here_) std::filesystem::remove(path_, holds_results);
}

void ResultFolder::Begin() {
  WriteManifest();
  for (const std::string_view name : {kResultsFile, kDetailsFile, kTimelineFile})
    DropTornLine(path_ / name);
  timeline_.emplace(path_ / kTimelineFile, O_WRONLY | O_CREAT | O_APPEND);
}

void ResultFolder::Admit(const Arm& arm) {
  if (AddByName(manifest_.arms, arm)) WriteManifest();
}

void ResultFolder::Admit(const Condition& condition) {
  if (AddByName(manifest_.conditions, condition)) WriteManifest();
}

void ResultFolder::WriteManifest() const {
  ReplaceFile(path_ / kManifestFile, Dump(manifest_, 2) + '\n');
}

void ResultFolder::Store(const Conclusion& conclusion) const {
  ReplaceFile(path_ / kConclusionFile,
              std::visit([](const auto& found) { return Dump(found); }, conclusion.found) + '\n');
}

void ResultFolder::Append(const TimelineEntry& entry) const {
  timeline_->Write(Dump(entry) + '\n');
}

void ResultFolder::Append(const Measurement& measurement) const {
  timeline_->WriteDurably("");
  AppendLine(path_ / kResultsFile, measurement);
}
void ResultFolder::Append(const Overhead& overhead) const {
  AppendLine(path_ / kResultsFile, overhead);
}
void ResultFolder::Append(const CellDetail& detail) const {
  AppendLine(path_ / kDetailsFile, detail);
}

std::filesystem::path DefaultResultFolder(const std::string& study, const Manifest& manifest,
                                          bool resume) {
  const std::filesystem::path root = "results";
  if (!resume) {
    std::string name = study + "-" + manifest.started;
    std::erase(name, ':');
    if (manifest.shards > 1) name += fmt::format("-shard{}", manifest.shard);
    std::filesystem::path path = root / name;
    for (int copy = 2; std::filesystem::exists(path); ++copy)
      path = root / fmt::format("{}-{}", name, copy);
    return path;
  }
  std::filesystem::path newest;
  std::error_code absent;
  for (const auto& folder : std::filesystem::directory_iterator(root, absent)) {
    if (!IsResultFolder(folder) || folder.path() < newest) continue;
    if (IsSameRun(ReadRecordFile<Manifest>(folder.path() / kManifestFile), manifest))
      newest = folder;
  }
  if (newest.empty())
    throw InputError(
        "no folder under ./results holds this plan. Repeat the run's own options, or name its "
        "folder with --out.");
  return newest;
}

}  // namespace rocksbench
