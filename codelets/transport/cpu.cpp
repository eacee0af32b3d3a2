// The `tensor` variants work on one element at a time, of any degree, as small matrix products.
#include "codelets/common/cpu.hpp"

#include <algorithm>
#include <array>

#include "codelets/common/simd.hpp"
#include "codelets/force_acoustic/formula.hpp"
#include "codelets/transport/variants.hpp"

namespace starsem::codelets::transport {
namespace {

/// The values at an element's points, and three more of each for the directions ξ, η and ζ.
template <class Real>
class ElementValues {
 public:
  explicit ElementValues(const Elements<Real>& elements)
      : elements_(elements), n_(elements.basis.size()), points_(n_ * n_ * n_) {
    for (int i = 0; i < n_ * n_; ++i) {
      matrix_[i] = elements.basis.derivative[i / n_][i % n_];
      transpose_[i] = elements.basis.derivative[i % n_][i / n_];
    }
  }

  /// Takes the derivatives of a field on an element.
  void differentiate(std::size_t element, View<const Real> field) {
    for (int p = 0; p < points_; ++p) values_[p] = field[node(element, p)];
    for (Values* along : {&xi_, &eta_, &zeta_}) std::fill_n(along->begin(), points_, 0);
    apply(matrix_, transpose_, {values_.data(), values_.data(), values_.data()},
          {xi_.data(), eta_.data(), zeta_.data()});
  }

  /// Calls visit(point, node, metric, directions, weight), and keeps the directions that it leaves.
  template <class Visit>
  void for_each_point(std::size_t element, const Visit& visit) {
    const Basis<Real>& basis = elements_.basis;
    const Hexahedron<Real> shape = elements_.shape[element];
    for (int i = 0; i < n_; ++i) {
      for (int j = 0; j < n_; ++j) {
        for (int k = 0; k < n_; ++k) {
          const int p = i + n_ * (j + n_ * k);
          Directions<Real> d{xi_[p], eta_[p], zeta_[p]};
          visit(p, node(element, p), metric(shape, basis.point[i], basis.point[j], basis.point[k]),
                d, basis.weight[i] * basis.weight[j] * basis.weight[k]);
          xi_[p] = d.xi, eta_[p] = d.eta, zeta_[p] = d.zeta;
        }
      }
    }
  }

  /// Adds Σ_α D_αᵀ of the directions to the element's nodes.
  void spread(std::size_t element, View<Real> sums) {
    std::fill_n(values_.begin(), points_, 0);
    apply(transpose_, matrix_, {xi_.data(), eta_.data(), zeta_.data()},
          {values_.data(), values_.data(), values_.data()});
    for (int p = 0; p < points_; ++p) sums[node(element, p)] += values_[p];
  }

 private:
  static constexpr int most = max_degree + 1;
  using Matrix = std::array<Real, most * most>;
  using Values = std::array<Real, most * most * most>;

  LocalId node(std::size_t element, int p) const {
    return elements_.node_of_point[element * points_ + p];
  }

  /// c += a b, where a has N columns. With N known, the loop along b's rows is vectorised.
  template <int N>
  [[gnu::noinline]] static void add_product(const Real* __restrict a, const Real* __restrict b,
                                            Real* __restrict c, int rows, int columns) {
    for (int row = 0; row < rows; ++row, a += N, c += columns) {
      for (int column = 0; column < columns; ++column) {
        Real sum = c[column];
        for (int l = 0; l < N; ++l) sum += a[l] * b[l * columns + column];
        c[column] = sum;
      }
    }
  }

  void apply(const Matrix& d, const Matrix& transposed, const Directions<const Real*>& from,
             const Directions<Real*>& to) const {
    static constexpr std::array products{add_product<2>, add_product<3>, add_product<4>,
                                         add_product<5>, add_product<6>, add_product<7>,
                                         add_product<8>, add_product<9>, add_product<most>};
    const auto product = products[n_ - 2];
    const int layer = n_ * n_;
    product(from.xi, transposed.data(), to.xi, layer, n_);
    for (int k = 0; k < n_; ++k)
      product(d.data(), from.eta + k * layer, to.eta + k * layer, n_, n_);
    product(d.data(), from.zeta, to.zeta, n_, layer);
  }

  const Elements<Real>& elements_;
  int n_, points_;
  Matrix matrix_{}, transpose_{};
  Values values_{}, xi_{}, eta_{}, zeta_{};
};

template <class Real>
void tensor_advection(const Advection<Real>& op, const Launch& /*launch*/) {
  ElementValues<Real> values(op.elements);
  for (std::size_t e = 0; e < op.elements.size(); ++e) {
    values.differentiate(e, op.field);
    values.for_each_point(e, [&](int, LocalId node, const auto& m, auto& d, Real weight) {
      op.sums[std::size_t{1} * node * op.stride] += advected(op, node, m, d, weight);
    });
  }
}

template <class Real>
void tensor_divergence(const Divergence<Real>& op, const Launch& /*launch*/) {
  ElementValues<Real> values(op.elements);
  for (std::size_t e = 0; e < op.elements.size(); ++e) {
    values.for_each_point(e, [&](int, LocalId node, const auto& m, auto& d, Real weight) {
      d = outflow(op.force[node], m, weight);
    });
    values.spread(e, op.sums);
  }
}

template <class Real>
void tensor_stiffness(const ForceAcoustic<Real>& op, const Launch& /*launch*/) {
  ElementValues<Real> values(op.elements);
  for (std::size_t e = 0; e < op.elements.size(); ++e) {
    const Real* inverse_density = &op.inverse_density[e * op.elements.basis.points_per_element()];
    values.differentiate(e, op.potential);
    values.for_each_point(e, [&](int p, LocalId, const auto& m, auto& d, Real weight) {
      d = acoustic_flux(m, d, inverse_density[p], -op.dt * weight);
    });
    values.spread(e, op.impulse);
  }
}

/// A node in each SIMD lane.
template <class Real>
void tuned_update(const CgUpdate<Real>& op, const Launch& /*launch*/) {
  const CgState state = op.state[0];
  if (state.status != CgState::Status::running) return;
  // Without a diagonal the mean is 0, and any array will do.
  const View<const Real> diagonal = op.diagonal.empty() ? op.vectors.own_mass : op.diagonal;
  for_each_simd(diagonal.size, [v = op.vectors, state, diagonal](std::size_t i) {
    update_node<Real>(v, i, state.alpha, state.beta, state.mean, diagonal[i]);
  });
}

template <class Real>
void add_variants(Registry& registry) {
  registry.add({.name = "tensor"}, tensor_advection<Real>);
  registry.add({.name = "tensor"}, tensor_divergence<Real>);
  registry.add({.name = "tensor"}, tensor_stiffness<Real>);
  registry.add({.name = "tuned"}, tuned_update<Real>);
}

const Registration registration([](Registry& registry) {
  add_references<Cpu>(registry);
  add_variants<float>(registry);
  add_variants<double>(registry);
});

}  // namespace
}  // namespace starsem::codelets::transport
