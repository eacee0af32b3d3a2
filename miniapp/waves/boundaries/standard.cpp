// The conditions that need no term of their own.
#include "miniapp/waves/boundaries/standard.hpp"

#include "miniapp/waves/boundaries/registry.hpp"

namespace starsem::waves {
namespace {

/// W_s ρ [v_p nnᵀ + v_s (I − nnᵀ)], or in a fluid W_s/(ρ v_p).
Sym3<double> stacey(const Medium& medium, const Point& area) {
  const double weight = mesh::length(area);
  if (medium.matter() == Matter::fluid)
    return {weight / (medium.density * medium.vp()), 0, 0, 0, 0, 0};
  const Point n = (1 / weight) * area;
  return (weight * medium.density) *
         (isotropic(medium.vs()) + (medium.vp() - medium.vs()) * outer(n, n));
}

/// Rigid to a fluid, and free to a solid.
Boundary walls(std::set<int> faces) { return {"walls", std::move(faces)}; }

template <Boundary (*Make)(std::set<int>)>
Boundary read_list(const io::Entry& value, const ReadFaces& faces_of) {
  return Make(faces_of(value));
}

const BoundaryRegistration absorbing_key({"absorbing", "absorbing", read_list<absorbing>, true});
const BoundaryRegistration rigid_key({"rigid", "rigid", read_list<rigid>, true});
const BoundaryRegistration walls_key({"walls", "a wall", read_list<walls>, true});

}  // namespace

Boundary absorbing(std::set<int> faces) {
  return {.name = "absorbing", .faces = std::move(faces), .damping = stacey};
}

Boundary rigid(std::set<int> faces) {
  return {.name = "rigid", .faces = std::move(faces), .holds_solid = true};
}

}  // namespace starsem::waves
