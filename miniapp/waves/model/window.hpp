#pragma once

namespace starsem::waves {

/// A weight w(t): 1 from `first` to `last`, but for a half cosine over the share `taper` at each
/// end.
struct Window {
  double first, last, taper;
};

}  // namespace starsem::waves
