// What a shot's kernels are for.
#pragma once

#include "miniapp/waves/input/traces.hpp"

namespace starsem::waves {

struct Objective {
  Misfit misfit;
  std::vector<Trace> data{};                    ///< those that this rank has read for it
  Channels channels = codelets::channels::all;  ///< of the seismograms, that the misfit looks at
};

/// Makes the objectives of a shot. All ranks make the same calls. The survey must outlive them.
struct Objectives {
  /// Text that is zero throughout stands for silence, and is not left out as dead.
  Objective observed(Measure measure, std::span<const Recording> recordings,
                     const Processing& processing, const std::string& source) const;
  /// Compares every component of the displacement with zero.
  Objective silence(const Processing& processing) const;
  Objective adjoint_sources(const std::vector<io::SourceFile>& files,
                            const std::vector<WindowRule>& windows, bool are_specfems) const;
  /// Has the misfit refuse kernels of every `stride`-th step that would alias.
  Objective without_aliasing(Objective objective, std::int64_t stride,
                             double stability_limit) const;

  const Survey& survey;
  TimeAxis axis;
  double fastest_speed;
  /// Is told what is left out.
  std::function<void(const std::string&)> warn;
};

}  // namespace starsem::waves
