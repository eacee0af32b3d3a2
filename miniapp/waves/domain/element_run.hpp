#pragma once

#include "miniapp/waves/domain/codelets.hpp"

namespace starsem::waves {

/// The reals that hold so many items of another type.
template <class Real, class Item>
std::size_t reals_for(std::size_t items) {
  return (items * sizeof(Item) + sizeof(Real) - 1) / sizeof(Real);
}

/// Consecutive elements of one kind, all of the rim or all of the core, with their material.
/// The arrays of reals are what the kind's force reads, in the storage in use.
template <class Real>
struct ElementRun {
  Kind kind;
  Force force;
  bool is_rim;
  std::size_t first;  ///< in the block
  Basis<Real> basis;
  Array<LocalId> node_of_point{};
  Array<Hexahedron<Real>> shape{};
  Array<Pair<Real>> curved{}, gravity{};
  Array<Real> material{};  ///< moduli, or a fluid's c²/ρ
  Array<Real> loss{}, anisotropy{};
  Array<Moduli<Real>> units{};
  runtime::Preparation for_force{};

  std::size_t points() const { return node_of_point.size(); }
  /// The items in one plane of every element.
  std::size_t plane_items() const { return shape.size() * plane_size(basis.points_per_element()); }
  Elements<Real> elements(Task& task) const {
    return {basis, task.read(node_of_point), task.read(shape), task.read(curved)};
  }
};

/// Also adds the elements' ρW, or a fluid's Wc²/κ, to the mass of their matter.
template <class Real>
std::vector<ElementRun<Real>> make_runs(const Codelets<Real>& codelets, std::size_t block,
                                        PerMatter<std::vector<double>>& mass);

}  // namespace starsem::waves
