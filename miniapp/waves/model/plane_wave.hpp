// A plane wave that comes up through flat, solid layers to a free surface. Its horizontal slowness
// p is the same in all of them, so the field in each is the sum of four plane waves, its branches.
#pragma once

#include <vector>

#include "miniapp/io/traces/time_axis.hpp"
#include "miniapp/waves/model/medium.hpp"

namespace starsem::waves {

/// With r along the heading, its fields are these times A(t − p r − q (z − top)).
struct Branch {
  double q;
  double velocity_r, velocity_z, stress_rz, stress_zz;
};

struct PlaneWave {
  struct Layer {
    double top, density, vp, vs;
  };

  std::vector<Layer> layers;  ///< from the surface down; the wave comes from the last
  bool is_shear;              ///< SV, or else P
  Point heading;              ///< a horizontal unit vector
  double slowness;            ///< p, which is below every 1/vp
  /// The incident displacement is `peak`·exp(−((t − arrival)/`width`)²).
  double peak, width;
  Point origin;
  double origin_time;  ///< its arrival there

  /// Of the incident wave, as if the last layer filled all space.
  double arrival(const Point& x) const;
  std::size_t layer_at(double z) const;
  /// P and SV that go up, and then those that go down.
  std::array<Branch, 4> branches(std::size_t layer) const;

  /// How many samples of each series amplitudes() works with.
  double work_for(const Point& x, const TimeAxis& axis) const;
  /// The A of each layer's branches, one series after the other, with r = 0 at x.
  std::vector<double> amplitudes(const Point& x, const TimeAxis& axis) const;
};

}  // namespace starsem::waves
