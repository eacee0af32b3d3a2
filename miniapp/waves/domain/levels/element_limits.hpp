// The largest stable step of each element, if it were alone.
#pragma once

#include "miniapp/waves/domain/domain.hpp"

namespace starsem::waves {

/// A step in whole 32nds of an octave, so that sums and choices over the mesh are exact.
using Notch = std::int16_t;
inline constexpr Notch unmeasured = INT16_MAX;
inline constexpr int notches_per_octave = 32;

inline double step_at(int notch) { return std::exp2(notch / double{notches_per_octave}); }

inline Notch notch_below(double step) {
  const double notch = std::floor(notches_per_octave * std::log2(step));
  return static_cast<Notch>(std::isnan(notch) ? -4096 : std::clamp(notch, -4096.0, 4096.0));
}

/// Something for each element of each of this rank's blocks.
template <class T>
using OfElements = std::vector<std::vector<T>>;

/// 2/ω, with ω² the largest eigenvalue of an element's M⁻¹K. It takes about one in `stride` of the
/// mesh's elements, whatever the blocks.
template <class Real>
OfElements<Notch> element_limits(const Domain& domain, std::int64_t stride = 1);

/// For each node of each block, the largest value of the elements of one matter that touch it in
/// any block. The values are from 0 to `largest_spread`. All ranks call it.
std::vector<mesh::RawVector<std::int16_t>> spread_to_nodes(const Domain& domain, Matter matter,
                                                           const OfElements<std::int16_t>& values);
inline constexpr int largest_spread = 399;

/// A solid is less stiff within a mesh than alone, which may raise its limit by a third. This is a
/// guess at that, for those elements that lie on no edge of the mesh.
OfElements<Notch> raised_by_neighbours(const Domain& domain, OfElements<Notch> limits, int notches);

/// Gives each element outside a PML the least limit of those of its matter that it touches. The
/// fastest waves of a level then die away before they reach a coarser one. All ranks call it.
OfElements<Notch> with_buffers(const Domain& domain, OfElements<Notch> limits);

}  // namespace starsem::waves
