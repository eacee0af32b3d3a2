#include "miniapp/waves/benchmark.hpp"

#include <algorithm>
#include <ranges>

namespace starsem::waves {
namespace {

/// A smooth wave between −1 and 1 with a period of 4, far cheaper than a sine.
double undulation(double x) {
  const double phase = x - 4 * std::floor(x / 4) - 2;
  return phase * (2 - std::abs(phase));
}

}  // namespace

Problem roughened(Problem problem, const mesh::Box& box) {
  problem.mesh = std::make_shared<mesh::BoxMesh>(box, mesh::ripple(box));
  problem.model = [base = problem.model](const mesh::Element& element, const Point& x) {
    const Medium medium = base(element, x);
    const double a = undulation(dot(x, Point{3.1e-4, 2.3e-4, 4.7e-4}));
    const double b = undulation(dot(x, Point{-1.9e-4, 5.3e-4, 2.9e-4}));
    return Medium{medium.density * (1 + 0.05 * a * b), medium.kappa * (1 + 0.1 * a),
                  medium.mu * (1 + 0.1 * b)};
  };
  return problem;
}

Point benchmark_displacement(const Point& position) {
  const auto wave = [&](const Point& direction) {
    return 1e-3 * (1.1 + undulation(dot(position, direction)));
  };
  return {wave({7e-4, 5e-4, 3e-4}), wave({-4e-4, 8e-4, 5e-4}), wave({6e-4, -3e-4, 7e-4})};
}

Misfit benchmark_misfit() {
  return [](const std::vector<Seismogram>& synthetic, const TimeAxis& axis) {
    std::vector<Trace> silence;
    for (std::size_t receiver = 0; receiver < synthetic.size(); ++receiver) {
      for (int c = 0; c < 3; ++c) silence.push_back({receiver, c, std::vector<double>(axis.steps)});
    }
    return waveform_misfit(std::move(silence))(synthetic, axis);
  };
}

double early_norm(const runtime::World& world, const std::vector<Seismogram>& seismograms) {
  double sum = 0;
  for (const Seismogram& seismogram : seismograms) {
    for (std::int64_t n = 0; n < std::min(fingerprint_steps, std::ssize(seismogram)); ++n) {
      sum += dot(seismogram[n].velocity, seismogram[n].velocity);
    }
  }
  return std::sqrt(world.sum(sum));
}

template <class Real>
std::vector<double> fingerprint(const Solid<Real>& solid, TimeAxis axis, RunKind kind) {
  axis.steps = std::min(axis.steps, fingerprint_steps);
  const runtime::World& world = solid.engine().world();
  if (kind == RunKind::adjoint) {
    const AdjointResult result =
        run_adjoint(solid, axis, benchmark_misfit(), {.initial = benchmark_displacement});
    const KernelValues kernels = result.kernels.norms();
    std::vector<double> norms(kernels.begin(), kernels.end());
    norms.push_back(early_norm(world, result.forward.seismograms));
    return norms;
  }
  Wavefield<Real> field(solid, solid.subdomain().problem.scheme, axis.dt, Tracking::needed_nodes,
                        benchmark_displacement);
  const ForwardResult result = run_forward(solid, axis, field);
  field.submit_force();
  const codelets::Products products = field.products();
  return {std::sqrt(products.displacement), std::sqrt(products.impulse),
          early_norm(world, result.seismograms)};
}

template std::vector<double> fingerprint(const Solid<float>&, TimeAxis, RunKind);
template std::vector<double> fingerprint(const Solid<double>&, TimeAxis, RunKind);

}  // namespace starsem::waves
