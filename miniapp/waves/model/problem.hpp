// A wave problem, in SI units, before it is discretised.
#pragma once

#include <functional>
#include <memory>
#include <numbers>
#include <set>
#include <string>

#include "mesh/geometry/axes.hpp"
#include "miniapp/waves/model/attenuation.hpp"
#include "miniapp/waves/model/wavelet.hpp"

namespace starsem::waves {

/// The medium at a position within an element. Several threads call it at once. The kind of medium
/// is the same throughout an element.
using Model = std::function<Medium(const mesh::Element&, const Point&)>;

enum class Scheme : std::uint8_t { newmark, stormer3 };

/// A force or a moment.
struct Source {
  Point position{};
  Point force{};
  Sym3<double> moment{};
  Wavelet wavelet{};
  std::string name{};  ///< for messages
};

struct Receiver {
  std::string name;
  Point position;
  mesh::Axes axes = mesh::axes_of_space;  ///< of its components
};

/// Water that is not meshed, and weighs on the solid at some boundaries.
struct Ocean {
  std::set<int> boundaries{};
  std::function<double(const Point&)> mass_per_area{};
};

/// Random forces on some boundaries, which are not correlated from one place to another.
struct Noise {
  std::set<int> boundaries{};
  std::function<double(const Point&)> strength{};
  std::function<Point(const Point&)> direction{};  ///< a unit vector
};

inline constexpr double four_pi_g = 4 * std::numbers::pi * 6.6743e-11;

/// Which operation computes the force of an element.
enum class Force : std::uint8_t { elastic, viscoelastic, acoustic, curved_solid, curved_fluid };

struct Problem {
  std::string origin{};  ///< where it came from, for messages
  std::shared_ptr<const mesh::Mesh> mesh;
  int degree = 4;
  Model model;
  /// The share of the elements of each kind, for estimates that come before the mesh is built.
  std::array<double, 5> kind_shares{1};
  bool is_transverse = true;  ///< no medium has less symmetry than that about its axis
  Attenuation attenuation{};
  /// Boundaries of the mesh; the others are free. A wall is rigid to a fluid and free to a solid.
  std::set<int> absorbing{}, rigid{}, walls{};
  Ocean ocean{};
  Scheme scheme = Scheme::newmark;
  std::vector<Source> sources{};
  std::vector<Receiver> receivers{};
  /// g/r at a radius, if gravity pulls towards the origin.
  std::function<double(double)> gravity{};
  std::vector<double> levels{};  ///< of a globe: the radii that bound its layers, from 0 up
  double rotation = 0;           ///< about z, in rad/s; no face of a body that rotates absorbs
  Noise noise{};

  /// Whether each point has a metric of its own, in place of its element's shape.
  bool stores_metrics() const { return mesh->is_curved() || gravity || rotation != 0; }

  Force force_of(Kind kind) const {
    if (kind == Kind::fluid) return stores_metrics() ? Force::curved_fluid : Force::acoustic;
    if (kind == Kind::elastic && !gravity) return Force::elastic;
    return stores_metrics() ? Force::curved_solid : Force::viscoelastic;
  }

  /// A fluid's c: its displacement is c∇χ/ρ, and but for gravity its pressure is −cχ̈.
  double fluid_weight(const Medium& medium) const { return gravity ? medium.density : 1; }

  /// Gives an element's Kind, for as long as the problem lasts.
  auto classifier() const {
    return [this](const mesh::Element& element) {
      return static_cast<std::uint8_t>(model(element, element.centre()).kind());
    };
  }
};

}  // namespace starsem::waves
