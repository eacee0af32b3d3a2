#pragma once

#include "miniapp/waves/input/case.hpp"
#include "miniapp/waves/run/memory.hpp"
#include "miniapp/waves/survey/survey.hpp"

namespace starsem::waves {

/// The steps of a run, and how they compare with one step for all elements.
struct Stepping {
  TimeAxis axis;
  double stability_limit;        ///< of a global step
  std::vector<double> levels{};  ///< the elements in each, if the steps are local
  double expected_gain = 1;      ///< over the default global step

  /// With no work but the elements' forces, and a finest step as long as the global one.
  double ideal_gain() const;
};

/// A case that is ready to run: it fits in memory, and its time step is stable.
template <class Real>
class Simulation : public Stepping {
  std::unique_ptr<Scene<Real>> scene_;

 public:
  /// `time` takes the place of the case's.
  Simulation(const runtime::Engine& engine, const io::Case& input, const io::TimeSettings& time,
             RunKind kind);

  Experiment<Real> over(const TimeAxis& times) const { return scene_->over(times); }

  Domain& domain = scene_->domain;
  const Survey& survey = scene_->survey;
  Body<Real>& body = scene_->body;

 private:
  std::unique_ptr<Scene<Real>> set_up(const MemoryEstimate& memory, const io::Case& input,
                                      const io::TimeSettings& time);
};

}  // namespace starsem::waves
