// 1. The reference station's force makes the generating field, whose η = ν·u the surface records.
// 2. The surface plays σ ν η backwards, which makes the correlation field Φ. Its adjoint field
//    gives one half of the structural kernels, and with η that of the strength. As it goes, its own
//    ν·u takes the place of η in the record.
// 3. Played backwards, that drives the adjoint of the generating field, which gives the other half.
//
// The generating field stands for waves that run towards the station, so its body spins backwards.
#include "miniapp/waves/adjoint/noise.hpp"

#include <fmt/format.h>

#include <numeric>

namespace starsem::waves {

double StrengthKernel::integrate(
    const std::function<double(const Point&, double)>& integrand) const {
  const Domain& domain = survey->domain;
  std::vector<double> of_block(domain.dealing.blocks);
  for (std::size_t b = 0; b < at_nodes.size(); ++b) {
    for_each_noise_point(domain, survey->shot.noise, b, Matter::solid, [&](const FacePoint& at) {
      of_block[domain.blocks[b].id] +=
          mesh::length(at.area) * integrand(at.position, at_nodes[b][at.node]);
    });
  }
  of_block = domain.engine.world().sum(of_block);
  return std::accumulate(of_block.begin(), of_block.end(), 0.0);
}

template <class Real>
NoiseRun<Real>::NoiseRun(const Experiment<Real>& experiment, Misfit misfit, AdjointOptions options)
    : WaveStepper(experiment.body.domain),
      experiment_(experiment),
      misfit_(std::move(misfit)),
      options_(std::move(options)),
      loads_(nodal_sources(experiment.body.domain,
                           point_sources(experiment.survey, experiment.axis), experiment.axis.dt)),
      scale_(normalise(experiment.body, loads_, experiment.axis.dt)),
      surface_(experiment) {
  if (misfit_) {
    // The loop begins by checking the choice of variants, so those of the kernels are picked now.
    const Wavefield<Real> field(experiment.body,
                                field_options(experiment, options_, 1, Saved::velocity));
    static_cast<void>(KernelSums<Real>(field, field, options_.wants_anisotropy));
  }
  enter_next_pass();
}

template <class Real>
void NoiseRun<Real>::enter_next_pass() {
  const auto surface_that = [this](NoiseRole role) {
    return [this, role](Wavefield<Real>& field) { surface_.add_term(field, role); };
  };
  const auto station = [this](Wavefield<Real>& field) { add_sources(field, loads_); };
  const Drive<Real> replay{surface_that(NoiseRole::replays), scale_ * surface_.scale()};
  if (++entered_ == 2) {
    first_half_.emplace(static_cast<Adjoint<Real>&>(*current_).result());
    adjoint_scale_ = first_half_->adjoint_scale;
  }
  current_.reset();
  if (entered_ == 0) {
    const auto generate = [&](Wavefield<Real>& field) {
      station(field);
      surface_.add_term(field, NoiseRole::records);
    };
    current_ = std::make_unique<Forward<Real>>(experiment_, Drive<Real>{generate, scale_, -1});
  } else if (!misfit_) {
    current_ = std::make_unique<Forward<Real>>(experiment_, replay);
  } else if (entered_ == 1) {
    current_ = std::make_unique<Adjoint<Real>>(experiment_, misfit_, options_, replay,
                                               Drive<Real>{surface_that(NoiseRole::correlates)});
  } else {
    current_ = std::make_unique<Adjoint<Real>>(experiment_, linear_misfit({}), options_,
                                               Drive<Real>{station, scale_, -1}, replay);
  }
}

template <class Real>
void NoiseRun<Real>::submit_step() {
  current_->submit_step();
  steps_done = (pass * experiment_.axis.steps + current_->steps_done) / passes_;
  if (current_->steps_left() > 0 || pass + 1 == passes_) return;
  ++pass;
  enter_next_pass();
  current_->begin();
}

template <class Real>
std::int64_t NoiseRun<Real>::steps_left() const {
  return current_->steps_left() + (passes_ - 1 - pass) * (misfit_ ? 3 : 1) * experiment_.axis.steps;
}

/// A run that resumes skips the earlier passes, which leaves room for what they gave.
template <class Real>
void NoiseRun<Real>::prepare_exchange() {
  while (entered_ < std::min(pass, passes_ - 1)) enter_next_pass();
}

template <class Real>
void NoiseRun<Real>::exchange_with(runtime::Archive& archive) {
  surface_.fields.exchange_with(archive);
  archive.exchange("pass_steps_done", current_->steps_done);
  current_->exchange_with(archive);
  if (!first_half_) return;
  archive.exchange_real("misfit", first_half_->misfit);
  archive.exchange_real("adjoint_scale", adjoint_scale_);
  exchange_seismograms(archive, "correlations", experiment_.survey, first_half_->seismograms,
                       experiment_.axis.steps);
  first_half_->kernels.exchange_with(archive, "first_half_");
}

template <class Real>
std::string NoiseRun<Real>::progress() const {
  return fmt::format("{} in pass {} of {}", current_->progress(), pass + 1, passes_);
}

template <class Real>
AdjointResult NoiseRun<Real>::result() {
  const AdjointResult other =
      static_cast<Adjoint<Real>&>(*current_).result(adjoint_scale_ * surface_.scale());
  AdjointResult whole = std::move(first_half_.value());  // NOLINT(*-optional-access)
  whole.kernels.add(other.kernels);
  whole.replay = {other.replay.plan, other.replay.bytes,
                  whole.replay.forward_steps + other.replay.forward_steps + experiment_.axis.steps};
  return whole;
}

template <class Real>
StrengthKernel NoiseRun<Real>::strength() const {
  StrengthKernel kernel{&experiment_.survey, {}};
  for (std::size_t b = 0; b < experiment_.body.domain.blocks.size(); ++b)
    kernel.at_nodes.push_back(
        surface_.products(b, experiment_.axis.dt / (scale_ * adjoint_scale_)));
  return kernel;
}

template class NoiseRun<float>;
template class NoiseRun<double>;

}  // namespace starsem::waves
