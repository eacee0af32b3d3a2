// A wave problem, in SI units, before it is discretised.
#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>

#include "miniapp/waves/attenuation.hpp"
#include "miniapp/waves/wavelet.hpp"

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
};

/// Water that is not meshed, and weighs on the solid at some boundaries.
struct Ocean {
  std::set<int> boundaries{};
  std::function<double(const Point&)> mass_per_area{};
};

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

  /// Gives an element's Kind, for as long as the problem lasts.
  auto classifier() const {
    return [this](const mesh::Element& element) {
      return static_cast<std::uint8_t>(model(element, element.centre()).kind());
    };
  }
};

}  // namespace starsem::waves
