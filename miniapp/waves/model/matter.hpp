#pragma once

#include "codelets/shared/fields/nodal_layout.hpp"
#include "miniapp/waves/model/medium.hpp"

namespace starsem::waves {

/// Each has its own nodes and unknown: the displacement u in a solid, the potential χ in a fluid.
enum class Matter : std::uint8_t { solid, fluid };

inline constexpr std::array matters{Matter::solid, Matter::fluid};

template <class T>
struct PerMatter {
  T solid, fluid;

  T& operator[](Matter matter) { return matter == Matter::solid ? solid : fluid; }
  const T& operator[](Matter matter) const { return matter == Matter::solid ? solid : fluid; }
};

inline constexpr PerMatter<codelets::NodalLayout> layouts{{3, 4}, {1, 1}};

inline Matter matter_of(Kind kind) { return kind == Kind::fluid ? Matter::fluid : Matter::solid; }

/// A set of kinds, a bit for each, as in mesh::Block::kinds_at_node.
struct Kinds {
  unsigned bits = 0;

  bool has(Kind kind) const { return (bits >> static_cast<int>(kind) & 1) != 0; }
  bool has(Matter matter) const {
    return matter == Matter::fluid ? has(Kind::fluid)
                                   : bits % (1 << static_cast<int>(Kind::fluid)) != 0;
  }
  bool has_both_matters() const { return has(Matter::solid) && has(Matter::fluid); }
  bool has_attenuation() const {
    return has(Kind::attenuating) || has(Kind::attenuating_anisotropic);
  }
  bool has_anisotropy() const {
    return has(Kind::anisotropic) || has(Kind::attenuating_anisotropic);
  }
};

}  // namespace starsem::waves
