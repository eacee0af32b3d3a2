// One point of one element, of any degree, as the reference variants see it.
#pragma once

#include "starsem/fields.hpp"

namespace starsem::codelets {

template <class Real>
class ElementPoint {
 public:
  /// `index` counts the points of the whole run.
  STARSEM_INLINE ElementPoint(const Elements<Real>& elements, std::size_t index)
      : basis_(elements.basis),
        shape_(elements.shape[index / basis_.points_per_element()]),
        node_(&elements.node_of_point[index]),
        n_(basis_.size()) {
    const int point = static_cast<int>(index % basis_.points_per_element());
    i_ = point % n_;
    j_ = point / n_ % n_;
    k_ = point / (n_ * n_);
  }

  STARSEM_INLINE Real weight() const {
    return basis_.weight[i_] * basis_.weight[j_] * basis_.weight[k_];
  }

  STARSEM_INLINE Metric<Real> geometry() const {
    return metric(shape_, basis_.point[i_], basis_.point[j_], basis_.point[k_]);
  }

  /// The derivatives of a nodal field along ξ, η and ζ.
  STARSEM_INLINE Frame<Real> derivatives(View<const Vec3<Real>> field) const {
    Frame<Real> d{};
    for (int l = 0; l < n_; ++l) {
      d.xi += basis_.derivative[i_][l] * field[node_along_xi(l)];
      d.eta += basis_.derivative[j_][l] * field[node_along_eta(l)];
      d.zeta += basis_.derivative[k_][l] * field[node_along_zeta(l)];
    }
    return d;
  }

  /// The transpose of derivatives(): calls add(node, term) for the nodes on the three lines.
  template <class Add>
  STARSEM_INLINE void spread(const Frame<Real>& flux, const Add& add) const {
    for (int l = 0; l < n_; ++l) {
      add(node_along_xi(l), basis_.derivative[i_][l] * flux.xi);
      add(node_along_eta(l), basis_.derivative[j_][l] * flux.eta);
      add(node_along_zeta(l), basis_.derivative[k_][l] * flux.zeta);
    }
  }

  /// What spread() brings to this point from its own element. `flux` points to this point's.
  STARSEM_INLINE Vec3<Real> collect(const Frame<Real>* flux) const {
    Vec3<Real> sum{};
    for (int l = 0; l < n_; ++l) {
      sum += basis_.derivative[l][i_] * flux[l - i_].xi +
             basis_.derivative[l][j_] * flux[(l - j_) * n_].eta +
             basis_.derivative[l][k_] * flux[(l - k_) * n_ * n_].zeta;
    }
    return sum;
  }

 private:
  STARSEM_INLINE LocalId node_along_xi(int l) const { return node_[l - i_]; }
  STARSEM_INLINE LocalId node_along_eta(int l) const { return node_[(l - j_) * n_]; }
  STARSEM_INLINE LocalId node_along_zeta(int l) const { return node_[(l - k_) * n_ * n_]; }

  const Basis<Real>& basis_;
  const Hexahedron<Real>& shape_;
  const LocalId* node_;
  int n_, i_, j_, k_;
};

}  // namespace starsem::codelets
