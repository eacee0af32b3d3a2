#pragma once

#include "codelets/registry/trial.hpp"
#include "mesh/generators/box.hpp"

namespace starsem::compare {

/// A box of elements about one unit wide, with every vertex moved at random.
codelets::TrialMesh trial_mesh(const mesh::GridIndex& elements, int degree);

}  // namespace starsem::compare
