#pragma once

#include "base/files.h"
#include "records/run_data.h"

namespace rocksbench {

// The folder that a run writes to, held against other runs.
class ResultFolder {
 public:
  // Throws InputError for a folder in use, one that holds anything unless the run resumes, or one
  // of another plan. Writes nothing before Begin().
  ResultFolder(std::filesystem::path path, const Manifest& manifest, bool resume);
  ~ResultFolder();

  void Begin();
  const std::filesystem::path& path() const { return path_; }
  const RunData& earlier() const { return earlier_; }  // What the resumed run left.

  // Each adds to the stored plan, unless that has one of the same name.
  void Admit(const Arm& arm);
  void Admit(const Condition& condition);

  // Replaces the last. Throws RunError.
  void Store(const Conclusion& conclusion) const;

  // Outlasts this process at once, and a power cut once the next measurement is stored.
  void Append(const TimelineEntry& entry) const;
  // Each is on storage when the call returns. Throws RunError.
  void Append(const Measurement& measurement) const;
  void Append(const Overhead& overhead) const;
  void Append(const CellDetail& detail) const;

 private:
  void WriteManifest() const;

  std::filesystem::path path_;
  bool made_here_;
  Descriptor lock_;
  Manifest manifest_;
  RunData earlier_;
  std::optional<Descriptor> timeline_;
};

// Under ./results: a new name or, to resume, the newest folder of this plan and shard.
std::filesystem::path DefaultResultFolder(const std::string& study, const Manifest& manifest,
                                          bool resume);

}  // namespace rocksbench
