#pragma once

#include <filesystem>

#include "policy/commit_line.h"

namespace rocksbench {

// The user's git repository, which is only read. Each call throws Error.
class Repository {
 public:
  explicit Repository(const std::filesystem::path& folder);

  const std::filesystem::path& folder() const { return folder_; }
  // The same for all the worktrees of one repository.
  const std::filesystem::path& git_folder() const { return git_folder_; }

  // Follows first parents, so a merge stands for all that it brought.
  CommitLine LineBetween(const std::string& good, const std::string& bad) const;
  bool Tracks(const std::string& commit, const std::string& path) const;

  // Puts a commit's files in a clone that borrows this repository's objects, and makes that clone
  // if need be. Untracked files stay, and so do the times of those that have not changed. The
  // caller sees to it that nothing else uses the clone.
  void CheckOut(const std::string& commit, const std::filesystem::path& clone) const;

 private:
  std::string Resolve(const std::string& revision, std::string_view option) const;

  std::filesystem::path folder_, git_folder_;
};

// False for documents, tests and other files that are sure to be no part of librocksdb.
bool CanChangeLibrary(std::string_view path);

// The words that run `command` without the variables by which a hook points git at a repository.
std::vector<std::string> OutsideAnyRepository(const std::vector<std::string>& command);

}  // namespace rocksbench
