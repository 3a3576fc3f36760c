#pragma once

#include "base/error.h"
#include "base/files.h"
#include "bisect/repository.h"
#include "releases/editing.h"

namespace rocksbench {

// The builds that one command has made of one repository's commits, with the checkout in which it
// runs. They outlast the search. Builds that were made in any other way are never mixed with them.
class BuildStore {
 public:
  // Writes nothing. `command` is for bash.
  BuildStore(const Repository& repository, const CommitLine& line, const std::string& command);

  const std::filesystem::path& folder() const { return folder_; }
  bool Has(const std::string& commit) const;
  int64_t commands_run() const { return commands_run_; }

  // A failure of one commit, which another need not share.
  struct Unbuildable : RunError {
    using RunError::RunError;
  };
  // The commit's build, named by its short hash. Builds it unless it is kept. Throws Error.
  Release Get(const Commit& commit, const Narrator& say);

 private:
  void Lock();
  void RunCommand(const Commit& commit, const Narrator& say);
  void AddDriver(const std::string& commit, const std::filesystem::path& root, const Narrator& say);
  std::filesystem::path FolderOf(const std::string& commit) const;

  const Repository& repository_;
  std::string command_;
  std::filesystem::path folder_;
  std::optional<Descriptor> lock_;
  int64_t commands_run_ = 0;
};

}  // namespace rocksbench
