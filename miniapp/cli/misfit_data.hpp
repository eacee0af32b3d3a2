// The traces that `adjoint` and `noise` compare their own with.
#pragma once

#include "miniapp/cli/common.hpp"
#include "miniapp/io/seismograms.hpp"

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
  std::vector<waves::Trace> read(const waves::Subdomain& subdomain, const waves::TimeAxis& axis);

  waves::Misfit misfit(std::vector<waves::Trace> traces) const {
    return misfit_(std::move(traces));
  }

  /// Says so if there is nothing to drive the adjoint field.
  void warn_of_exact_fit(double misfit) const;

 private:
  const Invocation& call_;
  const io::Case& input_;
  io::TraceFolder folder_;
  waves::Misfit (*misfit_)(std::vector<waves::Trace>) = waves::waveform_misfit;
};

}  // namespace starsem::cli
