// A wave problem, in SI units, before it is discretised.
#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>

#include "mesh/mesh.hpp"
#include "miniapp/waves/wavelet.hpp"

namespace starsem::waves {

using mesh::Point;

struct Medium {
  double density, kappa, mu;

  static Medium from_speeds(double density, double vp, double vs) {
    return {density, density * (vp * vp - 4 * vs * vs / 3), density * vs * vs};
  }
  double vp() const { return std::sqrt((kappa + 4 * mu / 3) / density); }
  double vs() const { return std::sqrt(mu / density); }
};

/// The medium at a position within an element. Several threads call it at once.
using Model = std::function<Medium(const mesh::Element&, const Point&)>;

enum class Scheme : std::uint8_t { newmark, stormer3 };

struct Source {
  Point position{};
  Point force{};
  Sym3<double> moment{};
  Wavelet wavelet{};
};

struct Receiver {
  std::string name;
  Point position;
};

struct Problem {
  std::string origin{};  ///< where it came from, for messages
  std::shared_ptr<const mesh::Mesh> mesh;
  int degree = 4;
  Model model;
  std::set<int> absorbing{};  ///< boundaries of the mesh; the others are free
  Scheme scheme = Scheme::newmark;
  std::vector<Source> sources{};
  std::vector<Receiver> receivers{};
};

}  // namespace starsem::waves
