#pragma once

#include "miniapp/case/section.hpp"
#include "miniapp/workloads/solver.hpp"

namespace starsem::workloads {

/// A number, or an expression in quotes of some of the variables x, y, z, t and level.
/// The formula throws InputError where its value is not finite.
Formula read_formula(const io::Entry& entry, const io::Words& variables);

}  // namespace starsem::workloads
