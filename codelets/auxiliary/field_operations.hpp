// Passes over whole fields that lie outside the time step.
#pragma once

#include "starsem/fields.hpp"
#include "starsem/variant.hpp"

namespace starsem::codelets {

/// Copies an array, or clears it if `from` is empty.
template <class Real>
struct Copy {
  static constexpr const char* name = "copy";

  View<const Real> from;
  View<Real> to;
};

struct CopyReference {
  template <class Target, class Real>
  static void run(const Copy<Real>& op, const Launch& launch) {
    if (op.from.empty()) {
      Target::clear(launch, op.to.template as<std::byte>());
    } else {
      Target::copy(launch, op.from.template as<const std::byte>(), op.to.template as<std::byte>());
    }
  }
};

/// Says which copy of a shared node stands for it in sums over the mesh.
struct Ownership {
  std::size_t first_shared;
  View<const std::uint8_t> owns_shared;

  STARSEM_INLINE bool owns(std::size_t node) const {
    return node < first_shared || owns_shared[node - first_shared] != 0;
  }
};

/// Inner products of the displacement u and the impulse p.
struct Products {
  double displacement;  ///< u · M u
  double mixed;         ///< u · p
  double impulse;       ///< p · M⁻¹ p
};

STARSEM_INLINE Products operator+(const Products& a, const Products& b) {
  return {a.displacement + b.displacement, a.mixed + b.mixed, a.impulse + b.impulse};
}

/// Sums the products over each chunk of nodes.
template <class Real>
struct InnerProducts {
  static constexpr const char* name = "inner_products";
  static constexpr int chunk = 8192;

  View<const Vec3<Real>> displacement;
  View<const Impulse<Real>> impulse;
  Ownership ownership;
  View<Products> sums;
};

struct InnerProductsReference {
  template <class Target, class Real>
  static void run(const InnerProducts<Real>& op, const Launch& launch) {
    constexpr int chunk = InnerProducts<Real>::chunk;
    Target::sum_groups(launch, op.sums, chunk, [op] STARSEM_HOST_DEVICE(std::size_t group, int i) {
      const std::size_t node = group * chunk + i;
      if (node >= op.displacement.size || !op.ownership.owns(node)) return Products{};
      const Impulse<Real> impulse = op.impulse[node];
      const Vec3<double> u = cast<double>(op.displacement[node]);
      const Vec3<double> p = cast<double>(impulse.sum);
      return Products{dot(u, u) * (1 / impulse.inverse_mass), dot(u, p),
                      dot(p, p) * impulse.inverse_mass};
    });
  }
};

/// (u, p) ← (a u + b M⁻¹p, c M u). Only the owner of a shared node keeps the new p, because
/// assembly will add up the copies.
template <class Real>
struct Recombine {
  static constexpr const char* name = "recombine";

  Real a, b, c;
  View<Vec3<Real>> displacement;
  View<Impulse<Real>> impulse;
  Ownership ownership;
};

struct RecombineReference {
  template <class Target, class Real>
  static void run(const Recombine<Real>& op, const Launch& launch) {
    Target::for_each(launch, op.displacement.size, [op] STARSEM_HOST_DEVICE(std::size_t node) {
      const Vec3<Real> u = op.displacement[node];
      const Impulse<Real> p = op.impulse[node];
      op.displacement[node] = op.a * u + op.b * (p.inverse_mass * p.sum);
      op.impulse[node].sum = (op.ownership.owns(node) ? op.c : 0) * ((1 / p.inverse_mass) * u);
    });
  }
};

}  // namespace starsem::codelets
