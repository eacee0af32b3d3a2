// A wave problem, in SI units, before it is discretised.
#pragma once

#include <functional>
#include <memory>
#include <numbers>
#include <set>
#include <string>

#include "mesh/geometry/axes.hpp"
#include "miniapp/case/spectrum.hpp"
#include "miniapp/waves/model/attenuation.hpp"
#include "miniapp/waves/model/boundary.hpp"
#include "miniapp/waves/model/plane_wave.hpp"
#include "miniapp/waves/model/rheology.hpp"

namespace starsem::waves {

using starsem::has_begun, starsem::onset, starsem::ricker, starsem::sample, starsem::spectrum_of;
using starsem::Samples, starsem::Spectrum, starsem::Wavelet;

/// The medium at a position within an element. Several threads call it at once. The rheology
/// is the same throughout an element.
using Model = std::function<Medium(const mesh::Element&, const Point&)>;

enum class Scheme : std::uint8_t { newmark, stormer3 };

/// A force or a moment.
struct Source {
  Point position{};
  Point force{};
  Sym3<double> moment{};
  Wavelet wavelet{};
  std::string name{};                ///< for messages
  std::vector<double> amplitudes{};  ///< if not empty, one for each step, in place of the wavelet
};

struct Receiver {
  std::string name;
  Point position;
  mesh::Axes axes = mesh::axes_of_space;  ///< of its components
};

/// Random forces on some boundaries, which are not correlated from one place to another.
struct Noise {
  std::set<int> boundaries{};
  std::function<double(const Point&)> strength{};
  std::function<Point(const Point&)> direction{};  ///< a unit vector
};

inline constexpr double four_pi_g = 4 * std::numbers::pi * 6.6743e-11;

/// What waves travel through.
struct Region {
  std::string origin{};  ///< where it came from, for messages
  std::shared_ptr<const mesh::Mesh> mesh;
  int degree = 4;
  Model model;
  /// The share of the elements of each kind, for estimates before the mesh is built.
  std::map<std::uint8_t, double> shares{{0, 1}};
  double curved_share = 0;    ///< likewise, of those that count as curved
  bool is_transverse = true;  ///< no medium has less symmetry than that about its axis
  Attenuation attenuation{};
  std::vector<Boundary> boundaries{};
  Pml pml{};  ///< the boundary pml_back() goes with it
  Scheme scheme = Scheme::newmark;
  /// g/r at a radius, if gravity pulls towards the origin.
  std::function<double(double)> gravity{};
  std::vector<double> levels{};  ///< of a globe: the radii that bound its layers, from 0 up
  double rotation = 0;           ///< about z, in rad/s; no face of a body that rotates absorbs

  /// Whether each of its points has a metric of its own, in place of its shape. Only the forces for
  /// such elements know gravity and rotation.
  bool counts_as_curved(const mesh::Element& element) const {
    return element.curve != nullptr || gravity || rotation != 0;
  }
  bool has_curved() const { return mesh->is_curved() || gravity || rotation != 0; }
  /// A fluid's c: its displacement is c∇χ/ρ, and but for gravity its pressure is −cχ̈.
  double fluid_weight(const Medium& medium) const { return gravity ? medium.density : 1; }
  double fluid_stiffness(const Medium& medium) const {
    return fluid_weight(medium) * fluid_weight(medium) / medium.density;
  }
  /// The mass per volume; in a fluid, c²/κ plays that part.
  double inertia(const Medium& medium) const {
    const double c = fluid_weight(medium);
    return medium.matter() == Matter::solid ? medium.density : c * c / medium.kappa;
  }

  /// The condition on one of the mesh's faces; null if it is free.
  const Boundary* boundary_at(int face) const {
    const auto has_it = [&](const Boundary& own) { return own.faces.contains(face); };
    const auto found = std::ranges::find_if(boundaries, has_it);
    return found != boundaries.end() ? &*found : nullptr;
  }
  std::set<int> faces_of(std::string_view name) const {
    const auto found = std::ranges::find(boundaries, name, &Boundary::name);
    return found != boundaries.end() ? found->faces : std::set<int>{};
  }
  bool damps() const {
    return std::ranges::any_of(boundaries, [](const Boundary& own) { return !!own.damping; });
  }

  /// Gives an element's kind, for as long as the region lasts.
  auto classifier() const {
    return [this](const mesh::Element& element) {
      return rheology_of(model(element, element.centre())).kind(pml.axes_of(element));
    };
  }
};

/// What makes waves, and what records them.
struct Shot {
  std::vector<Source> sources{};
  std::vector<Receiver> receivers{};
  Noise noise{};
  /// The one source then has no force, and the wave's pulse as it first reaches the mesh.
  std::optional<PlaneWave> plane_wave{};
};

struct Problem : Region, Shot {};

}  // namespace starsem::waves
