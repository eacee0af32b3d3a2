// One point of one element, of any degree, as the reference variants see it.
#pragma once

#include "codelets/elements/one_point.hpp"

namespace starsem::codelets {

STARSEM_INLINE PointInRun point_in_run(std::size_t index, int points) {
  return {index / points, static_cast<int>(index % points), points};
}

/// `at` is a OnePoint, or the like for several elements.
template <class Point, class Real>
STARSEM_INLINE auto stored_metric(const Point& at, View<const Pair<Real>> curved) {
  decltype(at.load(curved, 0, 1)) p[metric_planes];
  STARSEM_UNROLL
  for (int plane = 0; plane < metric_planes; ++plane)
    p[plane] = at.load(curved, plane, metric_planes);
  return Metric<decltype(p[0].first)>{{{p[0].first, p[0].second, p[1].first},
                                       {p[1].second, p[2].first, p[2].second},
                                       {p[3].first, p[3].second, p[4].first}},
                                      p[4].second};
}

template <class Real>
class ElementPoint {
 public:
  /// `index` counts the points of the whole run.
  STARSEM_INLINE ElementPoint(const Elements<Real>& elements, std::size_t index)
      : basis_(elements.basis),
        in_run_(point_in_run(index, basis_.points_per_element())),
        shape_(elements.shape[in_run_.element]),
        curved_(elements.curved),
        node_(&elements.node_of_point[index]),
        n_(basis_.size()),
        i_(in_run_.point % n_),
        j_(in_run_.point / n_ % n_),
        k_(in_run_.point / (n_ * n_)) {}

  STARSEM_INLINE const PointInRun& in_run() const { return in_run_; }

  STARSEM_INLINE Real weight() const {
    return basis_.weight[i_] * basis_.weight[j_] * basis_.weight[k_];
  }

  STARSEM_INLINE Metric<Real> geometry() const {
    if (!curved_.empty()) return stored_metric(OnePoint<Real>{in_run_}, curved_);
    return metric(shape_, basis_.point[i_], basis_.point[j_], basis_.point[k_]);
  }

  /// The derivatives along ξ, η and ζ of the values field[node].
  template <class Field>
  STARSEM_INLINE auto derivatives(const Field& field) const {
    return derivatives_by_points([&](int offset) { return field[node_[offset]]; });
  }

  /// The same, where value(offset) is that at the point so many after this one.
  template <class Value>
  STARSEM_INLINE auto derivatives_by_points(const Value& value) const {
    Directions<decltype(value(0))> d{};
    for (int l = 0; l < n_; ++l) {
      d.xi += basis_.derivative[i_][l] * value(l - i_);
      d.eta += basis_.derivative[j_][l] * value((l - j_) * n_);
      d.zeta += basis_.derivative[k_][l] * value((l - k_) * n_ * n_);
    }
    return d;
  }

  /// The transpose of derivatives(): calls add(node, term) for the nodes on the three lines.
  template <class Value, class Add>
  STARSEM_INLINE void spread(const Directions<Value>& flux, const Add& add) const {
    for (int l = 0; l < n_; ++l) {
      add(node_along_xi(l), basis_.derivative[i_][l] * flux.xi);
      add(node_along_eta(l), basis_.derivative[j_][l] * flux.eta);
      add(node_along_zeta(l), basis_.derivative[k_][l] * flux.zeta);
    }
  }

  /// What spread() brings to this point from its own element. `flux` points to this point's.
  template <class Value>
  STARSEM_INLINE Value collect(const Directions<Value>* flux) const {
    Value sum{};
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
  PointInRun in_run_;
  const Hexahedron<Real>& shape_;
  View<const Pair<Real>> curved_;
  const LocalId* node_;
  int n_, i_, j_, k_;
};

}  // namespace starsem::codelets
