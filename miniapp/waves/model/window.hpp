// Which parts of the traces a misfit looks at, in time and in frequency.
#pragma once

#include <set>

#include "miniapp/io/traces/recording.hpp"

namespace starsem::waves {

/// The components 0 to 2 are along a receiver's axes. These follow.
inline constexpr int pressure_component = 3, radial_component = 4, transverse_component = 5;
/// One that only its orientation describes, such as BH1.
inline constexpr int other_component = 6;

/// A weight w(t): 1 from `first` to `last`, but for a half cosine over the share `taper` at each
/// end.
struct Window {
  double first, last, taper;
};

/// A window of the misfit, and the traces that it is for.
struct WindowRule {
  Window window;
  std::optional<std::size_t> receiver{};  ///< in the shot's list; by default all
  /// With both X and Y, it is for any horizontal one.
  std::set<int> components{0, 1, 2, pressure_component};
  std::string place = "window";  ///< for messages
};

/// The corners of a filter, in Hz. With `low` at 0 it is a low-pass.
struct Band {
  double low, high;
};

/// How a shot's recordings are made comparable with its seismograms.
struct Processing {
  /// The one to compare, and that of recordings that do not tell theirs. By default it is the first
  /// that any of them has.
  std::optional<Quantity> quantity{};
  std::optional<Band> band{};
  std::vector<WindowRule> windows{};  ///< with any, a trace that gets none is not used
  std::string select = "*";           ///< a shell's pattern for the recordings' ids
  double scale = 1;                   ///< takes the samples to SI units
  double date = 0;                    ///< of the origin time, in seconds since 1970; 0 if not known
};

}  // namespace starsem::waves
