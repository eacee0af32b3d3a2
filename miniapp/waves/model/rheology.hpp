// The laws by which stress follows strain. Each enters this list from its file in rheologies/.
#pragma once

#include <algorithm>
#include <map>
#include <memory>

#include "mesh/blocks/block.hpp"
#include "miniapp/waves/model/both_precisions.hpp"
#include "miniapp/waves/model/pml.hpp"

namespace starsem::waves {

template <class Real>
struct Cells;
template <class Real>
class Material;
template <class Real>
using MakeMaterial = std::unique_ptr<Material<Real>>(const Cells<Real>&);

/// An element's kind counts its matter, its stretched axes and its rheology's number, in that
/// order.
inline constexpr int rheologies_per_matter = mesh::kinds_per_family / 8;

struct Rheology {
  Matter matter;
  /// Below rheologies_per_matter, and its own within its matter. Of the rheologies that take a
  /// medium, the one with the highest number gets it.
  int number;
  bool (*takes)(const Medium&);
  int cost;  ///< the time that an element takes, where an elastic one takes 5
  BothPrecisions<MakeMaterial> make{};
  bool is_plain = false;        ///< it reads no more of a medium than its density, κ and μ
  bool attenuates = false;      ///< its force gives the kernels a felt strain
  bool is_anisotropic = false;  ///< the kernels of anisotropy are then computed unasked
  bool has_pml = false;         ///< its material heeds Group::pml_axes

  /// How the mesh's blocks know it. Solids come first, so a point on an interface is in the solid.
  std::uint8_t kind(PmlAxes axes = 0) const {
    return static_cast<int>(matter) * mesh::kinds_per_family + axes * rheologies_per_matter +
           number;
  }
};

/// What a curved element adds to its rheology's cost, by the bytes of its metrics.
inline constexpr int cost_of_curve = 4;
/// And one in a perfectly matched layer, by those of its memory variables.
inline constexpr PerMatter<int> cost_of_pml{14, 5};

/// By their kinds.
inline std::map<std::uint8_t, Rheology>& rheologies() {
  static std::map<std::uint8_t, Rheology> all;
  return all;
}

/// A constant of this type enters a rheology in the list.
struct RheologyRegistration {
  explicit RheologyRegistration(Rheology (*describe)()) noexcept {
    rheologies().emplace(describe().kind(), describe());
  }
};

inline const Rheology& rheology_of(const Medium& medium) {
  return std::find_if(rheologies().rbegin(), rheologies().rend(),
                      [&](const auto& entry) {
                        return entry.second.matter == medium.matter() && entry.second.takes(medium);
                      })
      ->second;
}

inline Matter matter_of(std::uint8_t kind) { return Matter(kind / mesh::kinds_per_family); }
inline PmlAxes pml_axes_of(std::uint8_t kind) {
  return kind % mesh::kinds_per_family / rheologies_per_matter;
}
inline const Rheology& rheology_of(std::uint8_t kind) {
  return rheologies().at(kind - pml_axes_of(kind) * rheologies_per_matter);
}

}  // namespace starsem::waves
