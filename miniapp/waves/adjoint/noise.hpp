// Correlations of ambient noise, and their kernels, after Tromp, Luo, Hanasoge and Peter (2010).
#pragma once

#include "miniapp/waves/adjoint/adjoint.hpp"
#include "miniapp/waves/survey/noise_surface.hpp"

namespace starsem::waves {

/// A density on the noise's faces: δΨ = ∫ K δσ dS.
struct StrengthKernel {
  const Survey* survey;
  std::vector<std::vector<double>> at_nodes;  ///< of each block's solid

  /// ∫ integrand(position, K) dS. All ranks call it.
  double integrate(const std::function<double(const Point&, double)>& integrand) const;
};

/// The shot's one source is the force at the reference station, whose wavelet is the noise's
/// autocorrelation. With that centred in the axis, a receiver's time is the lag, and its seismogram
/// a correlation. The steps that count as done are the mean over the passes.
template <class Real>
class NoiseRun : public WaveStepper {
 public:
  /// With a misfit of the correlations, it also gives that misfit's kernels.
  explicit NoiseRun(const Experiment<Real>& experiment, Misfit misfit = {},
                    AdjointOptions options = {});

  void begin() override { current_->begin(); }
  void submit_step() override;
  std::int64_t steps_left() const override;
  std::future<bool> submit_check() override { return current_->submit_check(); }
  void prepare_exchange() override;
  void exchange_with(runtime::Archive& archive) override;
  bool is_due(std::int64_t every) const override { return current_->is_due(every); }
  std::string progress() const override;
  std::vector<Seismogram>& seismograms() override { return current_->seismograms(); }

  /// With a misfit. All ranks call it.
  AdjointResult result();
  StrengthKernel strength() const;

 private:
  void enter_next_pass();

  Experiment<Real> experiment_;
  Misfit misfit_;
  AdjointOptions options_;
  std::int64_t passes_ = misfit_ ? 3 : 2;
  std::vector<NodalSource> loads_;  ///< of the reference station
  double scale_;                    ///< of the generating field
  NoiseSurface<Real> surface_;
  std::optional<AdjointResult> first_half_;
  double adjoint_scale_ = 1;
  std::int64_t entered_ = -1;
  std::unique_ptr<WaveStepper> current_;
};

}  // namespace starsem::waves
