// A planet whose medium depends on the radius alone.
#pragma once

#include "miniapp/waves/model/problem.hpp"

namespace starsem::waves {

inline constexpr double earth_rotation = 7.292115e-5;

/// A layer within which the medium is continuous and of one rheology.
struct Stratum {
  double top;
  /// `up` is a unit vector.
  std::function<Medium(double radius, const Point& up)> medium;
};

/// From the centre out.
using RadialModel = std::vector<Stratum>;

/// Dziewonski and Anderson's model of 1981, at 1 Hz, with crust in place of its ocean. Without a
/// crust, the mantle goes on to the surface.
RadialModel prem(bool is_transverse, bool has_crust);

RadialModel without_loss(RadialModel model);

/// What a stratum's medium amounts to.
struct StratumSurvey {
  double bottom, top;
  const Rheology* rheology;
  double slowest, fastest;  ///< speeds
  Loss largest_loss;
};

using Strata = std::vector<StratumSurvey>;

Strata survey(const RadialModel& model);

/// The longest time that a wave takes across an element, with `side` of them along a chunk.
double crossing_time(const Strata& strata, mesh::GlobalId side);

/// How many elements make_globe() gives it.
mesh::GlobalId globe_elements(const Strata& strata, mesh::GlobalId side);

/// Gives a problem its mesh, model and gravity, and returns the model's survey.
Strata make_globe(Problem& problem, const RadialModel& model, mesh::GlobalId side,
                  bool has_gravity);

}  // namespace starsem::waves
