#pragma once

#include "miniapp/waves/domain/material.hpp"

namespace starsem::waves {

/// A solid with any of attenuation, anisotropy and gravity, as its rheology and its region say.
template <class Real>
std::unique_ptr<Material<Real>> make_viscoelastic(const Cells<Real>& cells);

}  // namespace starsem::waves
