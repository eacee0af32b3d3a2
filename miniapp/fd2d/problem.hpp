// Elastic waves in the x-z plane, by finite differences.
#pragma once

#include "miniapp/case/survey.hpp"
#include "miniapp/workloads/fields/field_solver.hpp"

namespace starsem::fd2d {

/// Along x and z.
template <class T>
using Both = std::array<T, 2>;

enum Field : std::uint8_t { velocity, stress };

/// v_x, v_z, σ_xx, σ_xz and σ_zz: their fields, their places there, and how far from a cell's
/// corner they lie.
struct Component {
  const char* name;
  Field field;
  int index;
  Both<double> offset;
};

inline constexpr std::array<Component, 5> components{{{"velocity_x", velocity, 0, {0.5, 0}},
                                                      {"velocity_z", velocity, 1, {0, 0.5}},
                                                      {"stress_xx", stress, 0, {0, 0}},
                                                      {"stress_xz", stress, 1, {0.5, 0.5}},
                                                      {"stress_zz", stress, 2, {0, 0}}}};

struct Source {
  Both<double> position;
  std::array<double, 5> strength;  ///< the force and the moment, per metre along y
  Wavelet wavelet;
};

struct Receiver {
  std::string name;
  Both<double> position;
};

struct Problem : workloads::FieldWorkload {
  std::unique_ptr<workloads::Solver> set_up(const runtime::Engine& engine,
                                            Precision precision) const override;

  mesh::Point position(double i, double k) const {
    return {corner[0] + i * spacing, 0, corner[1] + k * spacing};
  }

  Both<int> cells{};
  Both<double> corner{};
  double spacing = 0;
  Both<int> border{};  ///< absorbing cells at each end; 0 on a periodic axis
  workloads::Formula density, vp, vs;
  std::array<workloads::Formula, 5> initial;
  std::vector<Source> sources;
  std::vector<Receiver> receivers;
};

}  // namespace starsem::fd2d
