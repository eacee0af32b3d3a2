#pragma once

#include <string>
#include <vector>

namespace starsem::driver {

struct ChildResult {
  std::string output;  ///< standard output and standard error together
  int signal;          ///< that ended it, or 0
};

/// Runs the program `starsem` that belongs to this library, outside any MPI job, and waits for it.
ChildResult run_starsem(std::vector<std::string> words);

}  // namespace starsem::driver
