#pragma once

#include <stdexcept>

namespace starsem {

/// The user's case, files or options are at fault. The program exits with status 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The computation gave a result that cannot be right. The program exits with status 3.
class NumericalError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace starsem
