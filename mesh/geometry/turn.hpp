// The 24 ways to lay the axes ξ, η and ζ into a hexahedron without mirroring it.
#pragma once

#include <array>
#include <cstdint>

#include "starsem/tensor.hpp"

namespace starsem::mesh {

/// Says where the faces, points and directions of a turned element were before it was turned.
class Turn {
 public:
  static constexpr int count = 24;

  /// Leaves all as it is.
  constexpr Turn() = default;
  /// The new faces ξ = 1 and η = 1 are these old ones, which must not be across the same axis.
  /// Faces are numbered as in Element.
  constexpr Turn(int xi, int eta) {
    const bool is_cyclic = eta / 2 == (xi / 2 + 1) % 3;
    const int zeta = 2 * (3 - xi / 2 - eta / 2) + (is_cyclic == (xi % 2 == eta % 2) ? 1 : 0);
    high_faces_ = {static_cast<std::uint8_t>(xi), static_cast<std::uint8_t>(eta),
                   static_cast<std::uint8_t>(zeta)};
  }
  static constexpr Turn numbered(int number) {
    const int xi = number % 6;
    return {xi, (xi / 2 * 2 + 2 + number / 6) % 6};
  }

  constexpr bool operator==(const Turn&) const = default;

  constexpr int old_face(int face) const { return high_faces_[face / 2] ^ (1 - face % 2); }
  /// Of a grid of `side`³ places, counted along ξ, then η, then ζ.
  constexpr int old_place(int place, int side) const {
    int old = 0;
    for (const int face : high_faces_) {
      const int stride = face < 2 ? 1 : face < 4 ? side : side * side;
      old += stride * (face % 2 == 1 ? place % side : side - 1 - place % side);
      place /= side;
    }
    return old;
  }
  /// Of (ξ, η, ζ).
  Vec3<double> old_coordinates(const Vec3<double>& r) const {
    Vec3<double> old{};
    for (int axis = 0; axis < 3; ++axis) old[old_axis(axis)] = sense(axis) * r[axis];
    return old;
  }
  constexpr int old_axis(int axis) const { return high_faces_[axis] / 2; }
  /// −1 if a new axis runs against its old one, and else 1.
  constexpr double sense(int axis) const { return high_faces_[axis] % 2 == 1 ? 1 : -1; }

 private:
  std::array<std::uint8_t, 3> high_faces_{1, 3, 5};
};

}  // namespace starsem::mesh
