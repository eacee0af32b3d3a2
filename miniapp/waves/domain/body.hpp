#pragma once

#include "codelets/shared/fields/field_operations.hpp"
#include "codelets/waves/pml/nodes.hpp"
#include "miniapp/runtime/comm/halo.hpp"
#include "miniapp/waves/domain/material.hpp"

namespace starsem::waves {

inline constexpr PerMatter<codelets::NodalLayout> layouts{{3, 4}, {1, 1}};

/// Something for each matter of each block.
template <class T>
using AtNodes = PerMatter<std::vector<mesh::RawVector<T>>>;

template <class Real>
class Levels;

/// A domain with its model, in one precision: all that no step changes in
///   M ü + C u̇ + K u = f − χ̈ n W_s,   M_f χ̈ + C_f χ̇ + K_f χ = f_χ + u·n W_s.
template <class Real>
class Body {
 public:
  /// Only declares its arrays.
  explicit Body(const Domain& where);

  /// Computes them from the domain's model, as that now is. No wavefield of an earlier model may be
  /// left. All ranks call it.
  void set_model();

  /// Adds up the copies of shared nodes. Each block's list ends with those. All ranks call it.
  template <class Sum, class Allocator>
  void assemble(Matter matter, std::vector<std::vector<Sum, Allocator>>& of_blocks) const {
    std::vector<View<Real>> reals;
    reals.reserve(of_blocks.size());
    for (auto& sums : of_blocks) reals.push_back(view_of(sums).template as<Real>());
    assemble(matter, reals, sizeof(Sum) / sizeof(Real));  // NOLINT(*-sizeof-expression)
  }

  const Domain& domain;
  runtime::Codelet<Assemble<Real>> assembly =
      domain.codelet<Assemble<Real>>(domain.dealing.blocks > 1);
  FieldSet constants{domain.engine};
  std::vector<std::unique_ptr<Material<Real>>> materials;  ///< of each group
  AtNodes<Real> mass;                                      ///< infinite where a node is held fixed
  AtNodes<Sym3<Real>> damping;                             ///< C, at the damped nodes
  std::vector<Field<codelets::Contact<Real>>*> contacts;   ///< of each block
  /// At the tracked nodes of each block that has some of the PML.
  PerMatter<std::vector<Field<codelets::PmlDamping>*>> pml_damping;
  std::shared_ptr<Levels<Real>> levels;  ///< if some elements take sub-steps

 private:
  void set_block(std::size_t b, bool needs_geometry);
  void add_volume(Material<Real>& material, std::span<double> sums) const;
  void add_faces(Matter matter, std::size_t b);
  void weigh_contacts();
  void set_pml_damping(Matter matter);
  void assemble(Matter matter, const std::vector<View<Real>>& of_blocks, int width) const;

  runtime::WaitForTasks wait_;
};

}  // namespace starsem::waves
