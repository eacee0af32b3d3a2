// What a group of elements keeps for being in a perfectly matched layer.
#pragma once

#include "miniapp/waves/stepping/wavefield.hpp"

namespace starsem::waves {

/// It has no arrays if the group is outside the layer.
template <class Real>
class Stretching {
 public:
  using HandOver = std::function<Stretch<Real>(Task&)>;

  explicit Stretching(const Cells<Real>& cells);

  /// Fills the constants.
  void set_damping() const;
  /// Declares the memory variables in a wavefield. The result gives a force all the arrays.
  HandOver add_to(Wavefield<Real>& field) const;

 private:
  const Domain& domain_;
  Group group_;
  std::map<int, Field<Real>*> damping_;  ///< of each stretched axis
};

}  // namespace starsem::waves
