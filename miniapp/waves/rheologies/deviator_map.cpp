#include "miniapp/waves/rheologies/deviator_map.hpp"

#include <Eigen/IterativeLinearSolvers>
#include <bit>
#include <utility>

#include "codelets/elements/strain.hpp"
#include "mesh/geometry/quadrature.hpp"

namespace starsem::waves {
namespace {

using Sparse = Eigen::SparseMatrix<double, Eigen::RowMajor>;

/// Both vectors list all the points of one component, and then those of the next.
Sparse deviator_matrix(const Basis<double>& basis, const mesh::Element& element) {
  const int n = basis.size();
  const int points = basis.points_per_element();
  std::vector<Eigen::Triplet<double>> entries;
  mesh::for_each_reference_point(basis, [&](int point, const mesh::Point& r, double /*weight*/) {
    const Metric<double> m = element.metric(r);
    for (int term = 0, stride = 1; term < 9; stride *= ++term % 3 == 0 ? n : 1) {
      starsem::Frame<double> du{};
      (term < 3 ? du.xi : term < 6 ? du.eta : du.zeta)[term % 3] = 1;
      const auto strain =
          std::bit_cast<std::array<double, 6>>(codelets::split_strain<double>(m, du));
      const int own = point / stride % n;
      for (int c = 0; c < 5; ++c) {
        for (int l = 0; l < n && strain[c + 1] != 0; ++l) {
          entries.emplace_back(c * points + point, term % 3 * points + point + (l - own) * stride,
                               basis.derivative[own][l] * strain[c + 1]);
        }
      }
    }
  });
  Sparse matrix(5 * points, 3 * points);
  matrix.setFromTriplets(entries.begin(), entries.end());
  return matrix;
}

/// Replaces each solid's vector, of `size` numbers, by what `change` makes of it.
template <class Change>
void change_each(std::span<double> numbers, int points, Eigen::Index size, const Change& change) {
  const std::size_t plane = 2 * plane_size(points);
  for (; !numbers.empty(); numbers = numbers.subspan(strain_planes * plane)) {
    const auto number = [&](Eigen::Index i) -> double& {
      const Eigen::Index c = i / points + 1;
      return numbers[c / 2 * plane + 2 * (i % points) + c % 2];
    };
    Eigen::VectorXd old(size);
    for (Eigen::Index i = 0; i < size; ++i) old[i] = std::exchange(number(i), 0);
    const Eigen::VectorXd changed = change(old);
    for (Eigen::Index i = 0; i < changed.size(); ++i) number(i) = changed[i];
  }
}

}  // namespace

void displacements_to_deviators(const Basis<double>& basis, const mesh::Element& element,
                                std::span<double> numbers) {
  const Sparse matrix = deviator_matrix(basis, element);
  change_each(numbers, basis.points_per_element(), matrix.cols(),
              [&](const Eigen::VectorXd& u) { return Eigen::VectorXd(matrix * u); });
}

void deviators_to_displacements(const Basis<double>& basis, const mesh::Element& element,
                                std::span<double> numbers) {
  const Sparse matrix = deviator_matrix(basis, element);
  Eigen::LeastSquaresConjugateGradient<Sparse> solver(matrix);
  solver.setTolerance(1e-10).setMaxIterations(20 * matrix.cols());
  change_each(
      numbers, basis.points_per_element(), matrix.rows(),
      [&](const Eigen::VectorXd& deviator) { return Eigen::VectorXd(solver.solve(deviator)); });
}

}  // namespace starsem::waves
