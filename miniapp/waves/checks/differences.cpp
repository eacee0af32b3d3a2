#include "miniapp/waves/checks/differences.hpp"

#include <numbers>

namespace starsem::verification {
namespace {

namespace kernel = waves::kernel;
using waves::Medium;

/// In Pa.
double stiffness_change(int entry) { return 1e10 * std::sin(1 + 2.3 * entry); }

Medium changed_stiffness(const Medium& m, kernel::Index parameter, double size) {
  const auto by = [&](kernel::Index k) { return k == parameter ? 1 + size : 1; };
  waves::Stiffness stiffness = m.stiffness();
  if (parameter == kernel::c11) {
    for (int entry = 0; entry < stiffness_entries; ++entry)
      stiffness[entry] += size * stiffness_change(entry);
  } else if (parameter == kernel::rhop) {
    for (double& c : stiffness) c *= 1 + size;
  } else {
    const auto [a, c, f, l, n] = m.love();
    const auto modulus = [&](kernel::Index speed, double old) {
      return by(speed) * by(speed) * old;
    };
    waves::Love love{modulus(kernel::vph, a), modulus(kernel::vpv, c), 0, modulus(kernel::vsv, l),
                     modulus(kernel::vsh, n)};
    love.f = by(kernel::eta) * f / (a - 2 * l) * (love.a - 2 * love.l);
    stiffness = waves::transverse_stiffness(love, m.axis());
  }
  return Medium::from_stiffness(by(kernel::rhop) * m.density, stiffness, m.axis());
}

/// Multiplies the parameter behind a kernel by 1 + size, and holds the others of its set.
Medium changed(const Medium& m, kernel::Index parameter, double size) {
  const auto by = [&](kernel::Index k) { return k == parameter ? 1 + size : 1; };
  Medium result{by(kernel::rho) * m.density,
                by(kernel::kappa) * m.kappa,
                by(kernel::mu) * m.mu,
                {},
                m.anisotropy};
  if (parameter >= kernel::c11 || (parameter == kernel::rhop && m.anisotropy)) {
    result = changed_stiffness(m, parameter, size);
  } else if (parameter > kernel::mu) {
    result = Medium::from_speeds(by(kernel::rhop) * m.density, by(kernel::alpha) * m.vp(),
                                 by(kernel::beta) * m.vs());
    result.anisotropy = m.anisotropy;
  }
  result.loss = m.loss;
  return result;
}

}  // namespace

double box_bump(const Point& x) {
  const auto arch = [](double s) { return std::sin(std::numbers::pi * s / 3000); };
  return arch(x.x) * arch(x.y) * arch(x.z) * std::pow(1 - x.x / marine_receivers_x, 2);
}

Problem perturbed(Problem problem, const Change& change, double size) {
  problem.model = [=, base = problem.model](const mesh::Element& element, const Point& x) {
    const Medium medium = base(element, x);
    return medium.matter() == change.matter
               ? changed(medium, change.parameter, size * change.bump(x))
               : medium;
  };
  if (change.gravity) problem.gravity = change.gravity(size);
  return problem;
}

double predicted_slope(const waves::Kernels& kernels, const Change& change) {
  const waves::KernelValues slopes =
      kernels.integrate([&](const mesh::Element& element, const Point& x, double k) {
        return kernels.domain().region.model(element, x).matter() == change.matter
                   ? k * change.bump(x)
                   : 0;
      });
  if (change.parameter != kernel::c11) return slopes[change.parameter];
  double slope = 0;
  for (int entry = 0; entry < stiffness_entries; ++entry)
    slope += slopes[kernel::c11 + entry] * stiffness_change(entry);
  return slope;
}

std::vector<double> measured_slopes(const runtime::Engine& engine, const Problem& problem,
                                    const TimeAxis& axis, const std::vector<waves::Misfit>& misfits,
                                    const Change& change, const Simulate& run) {
  constexpr double step = 1e-5;
  std::vector<double> slopes(misfits.size());
  for (const double size : {-step, step}) {
    const Scene<double> other(engine, perturbed(problem, change, size));
    const std::vector<waves::Seismogram> seismograms = run(other);
    for (std::size_t m = 0; m < misfits.size(); ++m)
      slopes[m] += total_misfit(other.survey, misfits[m](seismograms, axis)) / (2 * size);
  }
  return slopes;
}

}  // namespace starsem::verification
