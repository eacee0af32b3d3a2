// What a shot's kernels are for.
#pragma once

#include "miniapp/waves/input/traces.hpp"
#include "starsem/error.hpp"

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

/// What the work gives. Its InputError begins with the label, which tells one shot of many.
template <class Work>
auto labelled(const std::string& label, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    if (label.empty()) throw;
    throw InputError(label + error.what());
  }
}

/// Likewise, and so do the errors of its misfit.
Objective labelled_objective(const std::string& label, const std::function<Objective()>& make);

}  // namespace starsem::waves
