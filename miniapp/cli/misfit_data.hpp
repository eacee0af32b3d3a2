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

  /// It tells what it leaves out, and refuses a --kernel-every that would alias. All ranks call it.
  waves::Objective objective(const waves::Survey& survey, const TimeAxis& axis,
                             double stability_limit);

 private:
  enum class Measure : std::uint8_t { waveform, traveltime, linear };

  /// Those of this rank's receivers, with their windows.
  std::vector<waves::Trace> read(const waves::Survey& survey, const TimeAxis& axis);

  const Invocation& call_;
  const io::Case& input_;
  io::TraceFolder folder_;
  Measure measure_ = Measure::waveform;
  bool is_specfems_ = false;  ///< the folder is SEM/ of a SPECFEM3D case
};

}  // namespace starsem::cli
