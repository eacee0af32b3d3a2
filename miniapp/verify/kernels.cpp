// Checks of the adjoint run, all in FP64.
#include <algorithm>
#include <numbers>

#include "miniapp/verify/fixtures.hpp"

namespace starsem::verification {
namespace {

namespace kernel = waves::kernel;
using waves::Medium;

/// A smooth relative change of the model that vanishes on the faces of small_problem().
double bump(const Point& x) {
  const auto arch = [](double s) { return std::sin(std::numbers::pi * s / 3000); };
  return arch(x.x) * arch(x.y) * arch(x.z) * (1 + x.x / 3000);
}

/// Multiplies the parameter behind a kernel by `factor`, and holds the other two of its set.
Medium scaled(const Medium& m, kernel::Index parameter, double factor) {
  const auto by = [&](kernel::Index k) { return k == parameter ? factor : 1; };
  if (parameter <= kernel::mu) {
    return {by(kernel::rho) * m.density, by(kernel::kappa) * m.kappa, by(kernel::mu) * m.mu};
  }
  return Medium::from_speeds(by(kernel::rhop) * m.density, by(kernel::alpha) * m.vp(),
                             by(kernel::beta) * m.vs());
}

Problem perturbed(Problem problem, kernel::Index parameter, double size) {
  problem.model = [=, base = problem.model](const mesh::Element& element, const Point& x) {
    return scaled(base(element, x), parameter, 1 + size * bump(x));
  };
  return problem;
}

/// The waveform misfit against the seismograms of a model that differs by a tenth.
waves::Misfit misfit_against_other_model(const runtime::Engine& engine, const Problem& problem) {
  const Solid<double> other(engine, perturbed(problem, kernel::beta, -0.1));
  const std::vector<waves::Seismogram> data = waves::run_forward(other, small_axis).seismograms;
  std::vector<waves::Trace> observed;
  for (std::size_t r = 0; r < data.size(); ++r) {
    for (int c = 0; c < 3; ++c) {
      waves::Trace& trace = observed.emplace_back(r, c);
      for (const auto& sample : data[r]) trace.values.push_back(sample.displacement[c]);
    }
  }
  return waves::waveform_misfit(std::move(observed));
}

/// The largest over the six kernels, against central differences.
double gradient_error(const runtime::Engine& engine, Scheme scheme) {
  const Problem problem = small_problem(scheme);
  const waves::Misfit misfit = misfit_against_other_model(engine, problem);
  const Solid<double> solid(engine, problem);
  const waves::KernelValues predicted =
      waves::run_adjoint(solid, small_axis, misfit).kernels.integrate([](const Point& x, double k) {
        return k * bump(x);
      });

  constexpr double step = 1e-5;
  double error = 0;
  for (int k = kernel::rho; k <= kernel::beta; ++k) {
    const auto misfit_at = [&](double size) {
      const Solid<double> changed(engine, perturbed(problem, static_cast<kernel::Index>(k), size));
      return total_misfit(changed.subdomain(),
                          misfit(waves::run_forward(changed, small_axis).seismograms, small_axis));
    };
    const double above = misfit_at(step);
    const double slope = (above - misfit_at(-step)) / (2 * step);
    error = std::max(std::abs(predicted[k] / slope - 1), error);
  }
  return error;
}

/// The kernels at the centre of an element, on all ranks.
std::vector<double> kernels_at_centre(const waves::Kernels& kernels, std::size_t receiver) {
  std::vector<double> values(kernel::count);
  for (const auto& [index, location] : kernels.subdomain().receivers) {
    if (index != receiver) continue;
    const auto points = kernels.of_element(location.block, location.element);
    std::ranges::copy(points[points.size() / 2].values, values.begin());
  }
  return kernels.subdomain().engine.world().sum(values);
}

/// The largest over the kernels, each relative to its largest value.
double difference(const waves::Kernels& got, const waves::Kernels& expected) {
  const waves::Subdomain& subdomain = got.subdomain();
  waves::KernelValues gap{};
  waves::KernelValues size{};
  for (std::size_t b = 0; b < subdomain.blocks.size(); ++b) {
    for (std::size_t e = 0; e < subdomain.blocks[b].elements.size(); ++e) {
      const auto points = got.of_element(b, e);
      const auto expected_points = expected.of_element(b, e);
      for (std::size_t i = 0; i < points.size() * kernel::count; ++i) {
        const std::size_t k = i % kernel::count;
        const double value = expected_points[i / kernel::count].values[k];
        gap[k] = std::max(std::abs(points[i / kernel::count].values[k] - value), gap[k]);
        size[k] = std::max(std::abs(value), size[k]);
      }
    }
  }
  const runtime::World& world = subdomain.engine.world();
  for (int k = 0; k < kernel::count; ++k) gap[k] /= world.max(size[k]);
  return world.max(std::ranges::max(gap));
}

double replay_error(const runtime::Engine& engine, Scheme scheme) {
  const Problem problem = small_problem(scheme);
  const waves::Misfit misfit = misfit_against_other_model(engine, problem);
  const Solid<double> solid(engine, problem);
  const auto kernels = [&](std::int64_t segment_steps, std::int64_t checkpoints) {
    const waves::ReplayPlan plan{small_axis.steps, segment_steps, checkpoints};
    return waves::run_adjoint(solid, small_axis, misfit, {.plan = plan}).kernels;
  };
  const waves::Kernels stored = kernels(small_axis.steps, 0);
  const double once = difference(kernels(25, 4), stored);
  return std::max(once, difference(kernels(7, 3), stored));
}

}  // namespace

Findings gradient(const runtime::Engine& engine) {
  const runtime::Engine fp64 = with_default_variants(engine);
  // stormer3's accelerations are filtered, so its density kernel is not exact.
  return {
      {"six kernels with differences, under newmark", gradient_error(fp64, Scheme::newmark), 1e-6},
      {"six kernels with differences, under stormer3", gradient_error(fp64, Scheme::stormer3),
       3e-3}};
}

/// The adjoint field is also the forward field of the reversed adjoint source, so both Hessians
/// follow from accelerations recorded at a node.
Findings hessian(const runtime::Engine& engine) {
  const runtime::Engine fp64 = with_default_variants(engine);
  const TimeAxis axis = small_axis;
  const Problem problem = small_problem();
  const waves::Wavelet wavelet{.delay = 0.8, .frequency = 3};
  const Solid<double> solid(fp64, problem);
  std::vector<waves::Trace> sources;
  for (std::size_t r = 0; r < solid.subdomain().receivers.size(); ++r) {
    if (solid.subdomain().receivers[r].index == 0) sources.push_back({r, 2, sample(wavelet, axis)});
  }
  const waves::AdjointResult result =
      waves::run_adjoint(solid, axis, waves::linear_misfit(sources));

  Problem reversed = problem;
  reversed.sources = {
      {.position = problem.receivers[0].position, .force = {0, 0, 1}, .wavelet = wavelet}};
  reversed.sources[0].wavelet.delay = axis.at(axis.steps - 1) - wavelet.delay;
  const Solid<double> reversed_solid(fp64, reversed);
  constexpr Quantity acceleration = &codelets::Sample<double>::acceleration;
  const Signal a = signal_at(solid, result.forward, axis, 1, acceleration);
  const Signal a_adjoint =
      signal_at(reversed_solid, waves::run_forward(reversed_solid, axis), axis, 1, acceleration);

  double mixed = 0;
  double squared = 0;
  for (std::int64_t k = 0; k < axis.steps; ++k) {
    mixed += axis.dt * dot(a_adjoint[k], a[axis.steps - 1 - k]);
    squared += axis.dt * dot(a_adjoint[k], a_adjoint[k]);
  }
  const std::vector<double> values = kernels_at_centre(result.kernels, 1);
  return {{"hess with recorded accelerations", std::abs(values[kernel::hess] / mixed - 1), 1e-10},
          {"hess_adjoint with recorded accelerations",
           std::abs(values[kernel::hess_adjoint] / squared - 1), 1e-10}};
}

Findings replay(const runtime::Engine& engine) {
  const runtime::Engine fp64 = with_default_variants(engine);
  return {
      {"replayed with stored steps, under newmark", replay_error(fp64, Scheme::newmark), 1e-12},
      {"replayed with stored steps, under stormer3", replay_error(fp64, Scheme::stormer3), 1e-12}};
}

}  // namespace starsem::verification
