// The memory variables of one group in one wavefield.
#pragma once

#include "miniapp/waves/stepping/wavefield.hpp"
#include "starsem/operations/force_viscoelastic.hpp"

namespace starsem::waves {

/// What holds in all the elements of a group.
enum class LossKind : std::uint8_t {
  any,
  shear,          ///< no loss in κ
  uniform_shear,  ///< and each has one Q_μ, and is straight and isotropic
};

/// Its copies stand for the same arrays.
template <class Real, class Stored>
class MemoryVariables {
 public:
  /// There are none if `loss` is empty. Steps go in pairs only if the variants take packed arrays.
  MemoryVariables(Wavefield<Real>& field, const Group& group, const Field<Pair<Stored>>& loss,
                  bool may_pack, LossKind kind);

  /// Gives a force its relaxation, its memory variables, and the place for its felt strain.
  void hand_to(ForceViscoelastic<Real, Stored>& force, Task& task, const Step& step) const;

 private:
  /// As a checkpoint numbers them.
  enum class Form : std::uint8_t { plain, in_pairs, displacements_in_pairs };

  struct Planes {
    Field<Pair<Stored>>& pairs;
    Field<Real>& xx;
  };

  Planes declare(FieldSet& fields, const std::string& name, int solids) const;
  Extent planes(int count, bool is_needed = true) const {
    return domain_.in_planes(group_, count).only_if(is_needed);
  }
  /// All the numbers of a checkpoint's table, with the padding of the planes.
  std::vector<double> download() const;
  void upload(std::span<const double> table) const;
  template <class Visit>
  void for_each_number(int first, int solids, View<Pair<Stored>> pairs, View<Real> xx,
                       const Visit& visit) const;
  bool has_trace() const { return pair_planes_ == strain_planes; }
  void change_pairing(std::span<double> table, std::span<const std::size_t> elements,
                      bool is_odd) const;
  void convert(std::span<double> table, std::span<const Form> saved, bool is_odd) const;
  void exchange_with(runtime::Archive& archive, std::int64_t steps_done,
                     const std::string& prefix) const;

  const Domain& domain_;
  Group group_;
  const Field<Pair<Stored>>& loss_;
  double dt_;
  Relaxation<Real> relaxation_;
  bool is_paired_;
  /// Of one solid. With fewer than three, its first number is in `xx`.
  int pair_planes_;
  Form form_;
  Pairing<Real> pairing_;
  /// Every solid's s; or in pairs, the z of all but the last, and S.
  Planes rest_, sum_;
  Field<Real>& range_;
  Field<Pair<Stored>>& felt_;
  Field<Real>& felt_range_;
};

}  // namespace starsem::waves
