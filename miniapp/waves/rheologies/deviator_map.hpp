// Between the two things that an element's memory variables can stand for, in a checkpoint.
#pragma once

#include <span>

#include "mesh/geometry/element.hpp"
#include "starsem/basis.hpp"

namespace starsem::waves {

/// `numbers` has, for each solid, `strain_planes` planes of pairs at the element's points. A strain
/// fills them, and a displacement is the three numbers that follow the place of its trace.
void displacements_to_deviators(const Basis<double>& basis, const mesh::Element& element,
                                std::span<double> numbers);

/// By least squares, which leave only rounding if the deviators are those of displacements.
void deviators_to_displacements(const Basis<double>& basis, const mesh::Element& element,
                                std::span<double> numbers);

}  // namespace starsem::waves
