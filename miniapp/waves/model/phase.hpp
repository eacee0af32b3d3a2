#pragma once

#include "codelets/shared/fields/nodal_layout.hpp"
#include "miniapp/waves/model/medium.hpp"

namespace starsem::waves {

/// Each has its own nodes and unknown: the displacement u in a solid, the potential χ in a fluid.
enum class Phase : std::uint8_t { solid, fluid };

inline constexpr std::array phases{Phase::solid, Phase::fluid};

template <class T>
struct PerPhase {
  T solid, fluid;

  T& operator[](Phase phase) { return phase == Phase::solid ? solid : fluid; }
  const T& operator[](Phase phase) const { return phase == Phase::solid ? solid : fluid; }
};

inline constexpr PerPhase<codelets::NodalLayout> layouts{{3, 4}, {1, 1}};

inline Phase phase_of(Kind kind) { return kind == Kind::fluid ? Phase::fluid : Phase::solid; }

/// A set of kinds, a bit for each, as in mesh::Block::kinds_at_node.
struct Kinds {
  unsigned bits = 0;

  bool has(Kind kind) const { return (bits >> static_cast<int>(kind) & 1) != 0; }
  bool has(Phase phase) const {
    return phase == Phase::fluid ? has(Kind::fluid)
                                 : bits % (1 << static_cast<int>(Kind::fluid)) != 0;
  }
  bool has_both_phases() const { return has(Phase::solid) && has(Phase::fluid); }
  bool has_attenuation() const {
    return has(Kind::attenuating) || has(Kind::attenuating_anisotropic);
  }
  bool has_anisotropy() const {
    return has(Kind::anisotropic) || has(Kind::attenuating_anisotropic);
  }
};

}  // namespace starsem::waves
