#pragma once

#include <algorithm>
#include <bit>
#include <string>
#include <vector>

namespace rocksbench {

struct Commit {
  std::string hash, subject;
};

// The way from the good end to the bad: back along the good end's branch to where the two fork,
// then forward. Neighbours differ by one commit that can change the library.
struct CommitLine {
  std::vector<Commit> commits;  // Two or more.
  size_t fork = 0;
  int64_t passed_over = 0;  // Commits on the way that cannot change it.

  size_t last() const { return commits.size() - 1; }
  // Of the neighbours at `position` and `position + 1`, the one that makes them differ.
  size_t Newer(size_t position) const { return position < fork ? position : position + 1; }
  size_t Older(size_t position) const { return position < fork ? position + 1 : position; }
};

// The most builds that it takes to find one of this many commits, besides those of the ends.
inline int64_t Halvings(size_t commits) { return std::bit_width(std::max<size_t>(commits, 1) - 1); }

}  // namespace rocksbench
