#include "miniapp/waves/stepping/stability.hpp"

#include <Eigen/Eigenvalues>
#include <numbers>

#include "mesh/geometry/scramble.hpp"
#include "miniapp/waves/domain/levels/levels.hpp"
#include "miniapp/waves/domain/levels/planner.hpp"
#include "miniapp/waves/stepping/wavefield.hpp"
#include "starsem/error.hpp"

namespace starsem::waves {
namespace {

constexpr int lanczos_steps = 40;

/// Random values that give every mode about the same energy. The copies of a shared node agree.
template <class Real>
void randomise(const Wavefield<Real>& field, double of_fluid = 1) {
  field.for_each_unknown([&]<class Own>(const Own& own) {
    const mesh::Nodes& nodes = field.domain.nodes[Own::matter][own.block];
    const mesh::RawVector<Real>& mass = field.body.mass[Own::matter][own.block];
    own.value.generate_on(field.domain.engine.place_of(own.block).worker, [&](std::size_t node) {
      const std::uint64_t id = node < nodes.first_shared()
                                   ? ~((static_cast<std::uint64_t>(nodes.id) << 32) + node)
                                   : nodes.shared_ids[node - nodes.first_shared()].node;
      const auto component = [&](int c) {
        return static_cast<Real>(mesh::noise(3 * id + c) / std::sqrt(mass[node]));
      };
      if constexpr (Own::is_solid) {
        return Vec3<Real>{component(0), component(1), component(2)};
      } else {
        return static_cast<Real>(of_fluid) * component(0);
      }
    });
  });
}

/// The Lanczos recurrence for A = M⁻¹(K + ωG) in the inner product of M, on a wavefield with Δt
/// = 1. G joins fluid and solid by n W_s, both ways. The field holds the vector q, and after the
/// force the impulse holds M (β q_before − A q).
template <class Real>
double largest_eigenvalue(const Body<Real>& body, double omega) {
  Wavefield<Real> field(body, {.dt = 1, .sense = 0, .omega = omega});
  field.start();
  randomise(field);
  std::vector<double> diagonal;
  std::vector<double> off_diagonal;
  for (int step = 0; step < lanczos_steps; ++step) {
    field.submit_forces();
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

/// A coupled mode has ω² M x = (K + ωG) x, with χ̇ for the fluid's part of x. So the highest ω is
/// where ω² meets the largest eigenvalue, which is convex in ω and taken as linear between trials.
template <class Real>
double highest_frequency(const Body<Real>& body) {
  double tried = 0;
  double eigenvalue = largest_eigenvalue(body, tried);
  double omega = std::sqrt(eigenvalue);
  for (int trial = 0; trial < 2 && body.domain.has_both_matters() && omega > 1.002 * tried;
       ++trial) {
    const double next = largest_eigenvalue(body, omega);
    const double slope = (next - eigenvalue) / (omega - tried);
    tried = omega;
    eigenvalue = next;
    omega = slope / 2 + std::sqrt(slope * slope / 4 + eigenvalue - slope * tried);
  }
  return omega;
}

}  // namespace

template <class Real>
double stability_limit(const Body<Real>& body) {
  const Region& problem = body.domain.region;
  const double largest_omega_dt = problem.scheme == Scheme::stormer3 ? std::numbers::sqrt3 : 2;
  const double stiffening = problem.pml.exists() ? Pml::largest_loss : 0;
  const double limit = largest_omega_dt / (highest_frequency(body) * std::sqrt(1 + stiffening));
  if (!std::isnormal(limit)) {
    throw NumericalError(problem.origin +
                         ": the stable time step cannot be computed; check that the mesh and the "
                         "materials are in SI units, or use --precision fp64");
  }
  return limit;
}

/// A leapfrog is Chebyshev's recurrence, so it finds a mode outside its range about as soon as any
/// iteration can. One that is stable only with less than the trial's margin grows by 10⁶ or more.
template <class Real>
bool passes_trial(const Body<Real>& body, double dt) {
  constexpr double most_growth = 100;
  constexpr int between_looks = 10;
  const double margin = 1.013 + 0.0025 * static_cast<double>(body.levels->counts.size());
  Wavefield<Real> field(body, {.dt = margin * dt, .is_on_trial = true});
  field.start();
  // χ/Δt is to a fluid's fastest modes what u is to a solid's.
  randomise(field, dt);
  const auto measure = [&] { return field.products(1 / (dt * dt)).displacement; };
  double usual = measure();
  // The finest modes weigh more than their mass, so the size rises until they have spread.
  const double most_spread = 1000 * std::pow(4, body.levels->counts.size()) * usual;
  for (int step = 1; step <= trial_steps; ++step) {
    field.submit_step({step - 1});
    if (step % between_looks != 0) continue;
    const double size = measure();
    if (step <= trial_steps / 4) usual = std::max(usual, size);
    if (!std::isfinite(size) || size > std::min(most_spread, most_growth * usual)) return false;
  }
  return true;
}

template bool passes_trial(const Body<float>&, double);
template bool passes_trial(const Body<double>&, double);
template double stability_limit(const Body<float>&);
template double stability_limit(const Body<double>&);

}  // namespace starsem::waves
