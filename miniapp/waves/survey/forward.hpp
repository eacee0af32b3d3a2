#pragma once

#include "miniapp/waves/stepping/camera.hpp"
#include "miniapp/waves/survey/recorder.hpp"
#include "miniapp/waves/survey/sources.hpp"
#include "miniapp/workloads/stepper.hpp"

namespace starsem::waves {

/// What acts on a field.
template <class Real>
struct Drive {
  std::function<void(Wavefield<Real>&)> add_terms{};
  double scale = 1;  ///< the field is so many times too large; its seismograms are not
  int sense = 1;     ///< as in WavefieldOptions
};

/// The shot's own sources.
template <class Real>
Drive<Real> drive_of(const Experiment<Real>& experiment) {
  return {[&survey = experiment.survey, axis = experiment.axis](Wavefield<Real>& field) {
    add_sources(field, survey, axis);
  }};
}

/// Steps through a domain.
class WaveStepper : public workloads::Stepper {
 public:
  explicit WaveStepper(const Domain& domain) {
    blocks = domain.dealing.blocks;
    cost = static_cast<double>(domain.region.mesh->element_count());
  }

  /// After the last step, in the order of Survey::receivers.
  virtual std::vector<Seismogram>& seismograms() = 0;
};

/// Takes a wavefield through all the steps, and records it at the receivers.
template <class Real>
class Forward : public WaveStepper {
 public:
  Forward(const Experiment<Real>& experiment, const Drive<Real>& drive, const Initial& initial = {})
      : WaveStepper(experiment.body.domain),
        field(experiment.body,
              {.dt = experiment.axis.dt, .initial = initial, .sense = drive.sense}),
        steps_(experiment.axis.steps),
        recorder_(field, experiment, drive.scale) {
    drive.add_terms(field);
    field.start();
  }

  /// Comes before the first step. All ranks call it.
  void film(Movie movie) { cameras_.emplace_back(field, std::move(movie)); }

  void begin() override { recorder_.begin(); }
  void submit_step() override {
    bool has_frame = false;
    for (Camera<Real>& camera : cameras_) has_frame |= camera.before_step(steps_done);
    field.submit_step({steps_done}, /*keeps_apart=*/has_frame);
    recorder_.step_submitted();
    for (Camera<Real>& camera : cameras_) camera.step_submitted(steps_done);
    ++steps_done;
  }
  std::int64_t steps_left() const override { return steps_ - steps_done; }
  std::future<bool> submit_check() override { return field.submit_health_check(); }
  void prepare_exchange() override {
    for (Camera<Real>& camera : cameras_) camera.secure();
  }
  void exchange_with(runtime::Archive& archive) override {
    field.exchange_with(archive, steps_done);
    recorder_.exchange_with(archive);
  }
  /// Also hands over the movies' last frames.
  std::vector<Seismogram>& seismograms() override {
    for (Camera<Real>& camera : cameras_) camera.flush();
    return recorder_.seismograms();
  }

  Wavefield<Real> field;

 private:
  std::int64_t steps_;
  Recorder<Real> recorder_;
  std::deque<Camera<Real>> cameras_;
};

/// The seismograms of a shot's own sources.
template <class Real>
std::vector<Seismogram> run_forward(const Experiment<Real>& experiment, const Initial& initial = {},
                                    const Movie& movie = {}) {
  Forward<Real> run(experiment, drive_of(experiment), initial);
  if (movie.every > 0) run.film(movie);
  run_to_end(experiment.body.domain.engine, run);
  return std::move(run.seismograms());
}

}  // namespace starsem::waves
