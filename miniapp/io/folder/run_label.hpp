#pragma once

#include <cstdint>
#include <string>

namespace starsem::io {

/// What decides a run's results, beside its case.
struct RunLabel {
  std::string command;            ///< with the options that matter, such as "run in fp32"
  std::int64_t input_digest = 0;  ///< see InputFiles
};

}  // namespace starsem::io
