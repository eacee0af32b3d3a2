// The traces that `adjoint` and `noise` compare their own with.
#pragma once

#include "miniapp/cli/common.hpp"
#include "miniapp/waves/output/seismograms.hpp"

namespace starsem::cli {

Options misfit_options();

class MisfitData {
 public:
  /// Without an option that names a folder, it takes `default_sources` if that is not empty, and
  /// else compares every component with silence.
  MisfitData(const Invocation& call, const io::Case& input, const io::Path& default_sources = {});

  /// The case's and its own. All ranks call it.
  io::InputFiles files() const;

  /// Those of this rank's receivers, with their windows. All ranks call it.
  std::vector<waves::Trace> read(const waves::Domain& domain, const waves::TimeAxis& axis);

  /// Of those traces. It tells what it leaves out, and refuses a --kernel-every that would alias.
  waves::Misfit misfit(std::vector<waves::Trace> traces, const waves::Domain& domain,
                       double stability_limit) const;

  /// Says so if there is nothing to drive the adjoint field.
  void warn_of_exact_fit(double misfit) const;

 private:
  enum class Measure : std::uint8_t { waveform, traveltime, linear };

  const Invocation& call_;
  const io::Case& input_;
  io::TraceFolder folder_;
  Measure measure_ = Measure::waveform;
  bool is_specfems_ = false;  ///< the folder is SEM/ of a SPECFEM3D case
};

}  // namespace starsem::cli
