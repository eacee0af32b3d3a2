#include "miniapp/waves/stability.hpp"

#include <Eigen/Eigenvalues>
#include <numbers>

#include "mesh/quality.hpp"
#include "miniapp/waves/wavefield.hpp"
#include "starsem/error.hpp"

namespace starsem::waves {
namespace {

constexpr int lanczos_steps = 40;
constexpr double margin = 0.05;

/// SplitMix64, scaled to [−½, ½).
double noise(std::uint64_t seed) {
  seed = (seed + 1) * 0x9e3779b97f4a7c15;
  seed = (seed ^ seed >> 30) * 0xbf58476d1ce4e5b9;
  seed = (seed ^ seed >> 27) * 0x94d049bb133111eb;
  return std::ldexp(static_cast<double>(seed ^ seed >> 31), -64) - 0.5;
}

/// Random values that give every mode about the same energy. The copies of a shared node agree.
template <class Real>
void randomise(const Solid<Real>& solid, Wavefield<Real>& field) {
  for (std::size_t b = 0; b < solid.blocks().size(); ++b) {
    const mesh::Block& block = solid.subdomain().blocks[b];
    std::vector<Vec3<Real>> values(block.node_count);
    for (std::size_t node = 0; node < values.size(); ++node) {
      const std::uint64_t id = node < block.first_shared()
                                   ? ~((static_cast<std::uint64_t>(block.id) << 32) + node)
                                   : block.shared_ids[node - block.first_shared()];
      values[node] = cast<Real>((1 / std::sqrt(solid.blocks()[b].mass[node])) *
                                Point{noise(3 * id), noise(3 * id + 1), noise(3 * id + 2)});
    }
    field.block(b).displacement.upload(values);
  }
}

/// The Lanczos recurrence for A = M⁻¹K in the inner product of M, on a wavefield with Δt = 1.
/// The displacement holds the vector q, and after the force the impulse holds M (β q_before − A q).
template <class Real>
double largest_eigenvalue(const Solid<Real>& solid) {
  Wavefield<Real> field(solid, Scheme::newmark, 1, Tracking::needed_nodes);
  randomise(solid, field);
  std::vector<double> diagonal;
  std::vector<double> off_diagonal;
  for (int step = 0; step < lanczos_steps; ++step) {
    field.submit_force();
    const codelets::Products products = field.products();
    const double alpha = -products.mixed / products.displacement;
    const double beta_squared = products.impulse / products.displacement - alpha * alpha;
    diagonal.push_back(alpha);
    if (!std::isfinite(beta_squared)) return beta_squared;
    if (beta_squared <= 1e-5 * alpha * alpha) break;  // a tiny mesh has run out of modes

    const double beta = std::sqrt(beta_squared);
    const double norm = std::sqrt(products.displacement);
    off_diagonal.push_back(beta);
    field.submit_recombine(-alpha / (beta * norm), -1 / (beta * norm), beta / norm);
  }

  const Eigen::Index size = std::ssize(diagonal);
  Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver;
  solver.computeFromTridiagonal(Eigen::VectorXd::Map(diagonal.data(), size),
                                Eigen::VectorXd::Map(off_diagonal.data(), size - 1),
                                Eigen::EigenvaluesOnly);
  return solver.eigenvalues().maxCoeff();
}

}  // namespace

template <class Real>
double stability_limit(const Solid<Real>& solid) {
  const Problem& problem = solid.subdomain().problem;
  const double largest_omega_dt = problem.scheme == Scheme::stormer3 ? std::numbers::sqrt3 : 2;
  const double limit = largest_omega_dt / std::sqrt(largest_eigenvalue(solid));
  if (!std::isnormal(limit)) {
    throw NumericalError(problem.origin +
                         ": the stable time step cannot be computed; check that the mesh and the "
                         "materials are in SI units, or use --precision fp64");
  }
  return limit;
}

template double stability_limit(const Solid<float>&);
template double stability_limit(const Solid<double>&);

double default_time_step(double limit) {
  const double dt = (1 - margin) * limit;
  const double scale = std::pow(10, 2 - std::floor(std::log10(dt)));
  return std::floor(dt * scale) / scale;
}

}  // namespace starsem::waves
