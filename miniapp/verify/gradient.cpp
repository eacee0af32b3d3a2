// The kernels against central differences of the misfit, in FP64.
#include <algorithm>
#include <numbers>

#include "miniapp/verify/fixtures.hpp"

namespace starsem::verification {
namespace {

namespace kernel = waves::kernel;
using waves::Medium;
using waves::Phase;

/// A smooth relative change of the model that vanishes on the faces of small_problem(), and at the
/// receivers of marine_problem(), whose readings depend on the medium.
double bump(const Point& x) {
  const auto arch = [](double s) { return std::sin(std::numbers::pi * s / 3000); };
  return arch(x.x) * arch(x.y) * arch(x.z) * std::pow(1 - x.x / marine_receivers_x, 2);
}

/// `c11` stands for a change of all 21 coefficients by this many Pa.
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

struct Change {
  Phase phase;
  kernel::Index parameter;
};

Problem perturbed(Problem problem, Change change, double size) {
  problem.model = [=, base = problem.model](const mesh::Element& element, const Point& x) {
    const Medium medium = base(element, x);
    return waves::phase_of(medium.kind()) == change.phase
               ? changed(medium, change.parameter, size * bump(x))
               : medium;
  };
  return problem;
}

double predicted_slope(const waves::Kernels& kernels, Change change) {
  const waves::KernelValues slopes =
      kernels.integrate([&](const mesh::Element& element, const Point& x, double k) {
        return waves::phase_of(kernels.subdomain().problem.model(element, x).kind()) == change.phase
                   ? k * bump(x)
                   : 0;
      });
  if (change.parameter != kernel::c11) return slopes[change.parameter];
  double slope = 0;
  for (int entry = 0; entry < stiffness_entries; ++entry)
    slope += slopes[kernel::c11 + entry] * stiffness_change(entry);
  return slope;
}

/// The largest over the changes and the misfits.
double gradient_error(const runtime::Engine& engine, const Problem& problem, const TimeAxis& axis,
                      const std::vector<waves::Misfit>& misfits,
                      const std::vector<Change>& changes) {
  const Body<double> body(engine, problem);
  std::vector<waves::Kernels> kernels;
  kernels.reserve(misfits.size());
  for (const waves::Misfit& misfit : misfits)
    kernels.push_back(waves::run_adjoint(body, axis, misfit).kernels);

  constexpr double step = 1e-5;
  double error = 0;
  for (const Change& change : changes) {
    std::vector<double> slopes(misfits.size());
    for (const double size : {-step, step}) {
      const Body<double> other(engine, perturbed(problem, change, size));
      const std::vector<waves::Seismogram> seismograms =
          waves::run_forward(other, axis).seismograms;
      for (std::size_t m = 0; m < misfits.size(); ++m)
        slopes[m] += total_misfit(other.subdomain(), misfits[m](seismograms, axis)) / (2 * size);
    }
    for (std::size_t m = 0; m < misfits.size(); ++m) {
      error = worse(std::abs(predicted_slope(kernels[m], change) / slopes[m] - 1), error);
    }
  }
  return error;
}

std::vector<Change> changes_of(Phase phase, std::initializer_list<kernel::Index> parameters,
                               std::vector<Change> changes = {}) {
  for (const kernel::Index parameter : parameters) changes.push_back({phase, parameter});
  return changes;
}

/// Against the seismograms of a model that differs by a tenth.
double waveform_error(const runtime::Engine& engine, const Problem& problem, const TimeAxis& axis,
                      const std::vector<Change>& changes, bool has_pressure) {
  const Body<double> other(engine, perturbed(problem, {Phase::solid, kernel::beta}, -0.1));
  const std::vector<waves::Seismogram> data = waves::run_forward(other, axis).seismograms;
  std::vector misfits{waves::waveform_misfit(traces_of(data, {0, 1, 2}))};
  if (has_pressure)
    misfits.push_back(waves::waveform_misfit(traces_of(data, {waves::pressure_component})));
  return gradient_error(engine, problem, axis, misfits, changes);
}

}  // namespace

/// stormer3's accelerations are filtered, so the kernels that use them are not exact.
Findings gradient(const runtime::Engine& engine) {
  using namespace kernel;
  const runtime::Engine fp64 = with_default_variants(engine);
  const std::vector<Change> six = changes_of(Phase::solid, {rho, kappa, mu, rhop, alpha, beta});
  const auto error = [&](Scheme scheme) {
    return waveform_error(fp64, small_problem(scheme), small_axis, six, false);
  };
  return {{"six kernels with differences, under newmark", error(Scheme::newmark), 1e-6},
          {"six kernels with differences, under stormer3", error(Scheme::stormer3), 3e-3}};
}

/// Coupling, absorbing faces, attenuation and anisotropy together, for displacement and pressure.
Findings marine_gradient(const runtime::Engine& engine) {
  using namespace kernel;
  const runtime::Engine fp64 = with_default_variants(engine);
  const auto error = [&](Scheme scheme, const std::vector<Change>& changes) {
    return waveform_error(fp64, marine_problem(scheme), marine_axis, changes, true);
  };
  const std::vector<Change> basic =
      changes_of(Phase::fluid, {rho, kappa}, changes_of(Phase::solid, {rho, kappa, mu}));
  return {
      {"rho, kappa and mu with differences, under newmark", error(Scheme::newmark, basic), 1e-6},
      {"rho, kappa and mu with differences, under stormer3", error(Scheme::stormer3, basic), 3e-3},
      {"anisotropic kernels with differences",
       error(Scheme::newmark, changes_of(Phase::solid, {rhop, c11, vpv, vph, vsv, vsh, eta})),
       1e-6}};
}

/// The data are the seismograms of a source that is late by a known time.
Findings traveltime(const runtime::Engine& engine) {
  const runtime::Engine fp64 = with_default_variants(engine);
  constexpr double delay = 0.027;
  Problem problem = small_problem();
  problem.receivers.resize(1);
  Problem late = problem;
  late.sources[0].wavelet.delay += delay;
  const TimeAxis axis{0, 0.008, 280};
  std::vector<waves::Trace> data =
      traces_of(waves::run_forward(Body<double>(fp64, late), axis).seismograms, {2});
  for (waves::Trace& trace : data) trace.windows = {{0.3, 2.1, 0.2}};
  const waves::Misfit misfit = waves::traveltime_misfit(data);
  const Body<double> body(fp64, problem);
  const double value =
      total_misfit(body.subdomain(), misfit(waves::run_forward(body, axis).seismograms, axis));
  return {
      {"the measured delay with the source's", std::abs(std::sqrt(2 * value) / delay - 1), 1e-3},
      {"the beta kernel with differences",
       gradient_error(fp64, problem, axis, {misfit}, {{Phase::solid, kernel::beta}}), 1e-2}};
}

}  // namespace starsem::verification
