#pragma once

#include <set>
#include <string>

#include "miniapp/waves/model/both_precisions.hpp"
#include "miniapp/waves/model/medium.hpp"

namespace starsem::waves {

template <class Real>
class Wavefield;
template <class Real>
using AddTerm = void(Wavefield<Real>&);

/// A condition on some of the mesh's outer faces; the files of boundaries/ make them. As far as it
/// says nothing, the faces are free to a solid and rigid to a fluid. Faces with no condition at all
/// are free to both.
struct Boundary {
  std::string name;
  std::set<int> faces;       ///< as mesh::Element::boundary numbers them
  bool holds_solid = false;  ///< u = 0
  bool holds_fluid = false;  ///< χ = 0
  /// What a point adds to C, where `area` is W_s n; in a fluid, xx alone.
  std::function<Sym3<double>(const Medium&, const Point& area)> damping{};
  /// Adds whatever else it does to each wavefield. All ranks call it.
  BothPrecisions<AddTerm> term{};
  bool tracks_nodes = false;  ///< its term needs their velocity, or their force in one step
};

}  // namespace starsem::waves
