// The vector Laplacian on triangles, whose unknown is the normal component u on each edge.
//
// A field holds all the levels of one edge, cell or vertex side by side, and starts on a 16-byte
// boundary. In a table, −1 marks a missing neighbour.
#pragma once

#include "starsem/fields.hpp"
#include "starsem/storage.hpp"

namespace starsem {

/// For each cell or vertex, the sum of factor · u over its `Width` edges.
template <class Real, int Width>
struct EdgeSum {
  static constexpr int width = Width;

  int levels;
  View<const LocalId> edges;
  View<const Real> factors;
  View<const Real> u;
  View<Real> sums;
};

template <class Real>
struct IconRot : EdgeSum<Real, 6> {
  static constexpr const char* name = "icon_rot";
};

template <class Real>
struct IconDiv : EdgeSum<Real, 3> {
  static constexpr const char* name = "icon_div";
};

/// On each edge, ∇²u = T₂ − T₁, with T₁ = τ (rot₁ − rot₀)/l and T₂ = (div₁ − div₀)/d.
template <class Real>
struct IconLaplacian {
  static constexpr const char* name = "icon_laplacian";

  int levels;
  View<const Pair<LocalId>> vertices, cells;
  View<const Pair<Real>> factors;  ///< τ/l and 1/d
  View<const Real> rot, div;
  View<Real> laplacian;
  View<Real> t1{}, t2{};  ///< are written unless they are empty
};

/// u += change.
template <class Real>
struct IconUpdate {
  static constexpr const char* name = "icon_update";

  View<const Real> change;
  View<Real> u;
};

}  // namespace starsem
