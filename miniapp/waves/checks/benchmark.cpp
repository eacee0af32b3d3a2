#include "miniapp/waves/checks/benchmark.hpp"

#include <algorithm>

namespace starsem::waves {
namespace {

/// A smooth wave between −1 and 1 with a period of 4, far cheaper than a sine.
double undulation(double x) {
  const double cycle = x - 4 * std::floor(x / 4) - 2;
  return cycle * (2 - std::abs(cycle));
}

}  // namespace

Problem roughened(Problem problem, const mesh::Box& box) {
  problem.mesh = std::make_shared<mesh::BoxMesh>(box, mesh::ripple(box));
  problem.model = [base = problem.model](const mesh::Element& element, const Point& x) {
    Medium medium = base(element, x);
    const double a = undulation(dot(x, Point{3.1e-4, 2.3e-4, 4.7e-4}));
    const double b = undulation(dot(x, Point{-1.9e-4, 5.3e-4, 2.9e-4}));
    medium.density *= 1 + 0.05 * a * b;
    medium.kappa *= 1 + 0.1 * a;
    medium.mu *= 1 + 0.1 * b;
    medium.loss = {medium.loss.kappa * (0.9 + 0.1 * b), medium.loss.mu * (0.9 + 0.1 * a)};
    return medium;
  };
  return problem;
}

Initial benchmark_field() {
  const auto displacement = [](const Point& position) {
    const auto wave = [&](const Point& direction) {
      return 1e-3 * (1.1 + undulation(dot(position, direction)));
    };
    return Point{wave({7e-4, 5e-4, 3e-4}), wave({-4e-4, 8e-4, 5e-4}), wave({6e-4, -3e-4, 7e-4})};
  };
  return {displacement,
          [displacement](const Point& position) { return 1e6 * displacement(position).x; }};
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

template <class Real>
double bytes_per_step(const Body<Real>& body) {
  const Problem& problem = body.problem();
  const bool rotates = problem.rotation != 0;
  const auto bytes_of = []<class T>(const Array<T>& array) { return array.size() * sizeof(T); };
  std::size_t bytes = 0;
  std::size_t reals = 0;
  for (const BodyBlock<Real>& block : body.blocks()) {
    for (const ElementRun<Real>& run : block.runs) {
      bytes += std::max(bytes_of(run.shape), bytes_of(run.curved)) + bytes_of(run.gravity) +
               bytes_of(run.material) + bytes_of(run.loss) + bytes_of(run.anisotropy);
      const auto [planes, range] =
          StoredStrains<Real>::sizes(body, run, problem.attenuation.settings().solids);
      reals +=
          2 * (planes + range + (rotates && run.kind == Kind::fluid ? 2 * run.plane_items() : 0));
    }
    for (const Matter matter : matters) {
      const auto [components, stride] = layouts[matter];
      const NodalConstants<Real>& own = block[matter];
      const bool is_solid = matter == Matter::solid;
      reals +=
          own.nodes() * (3 * components + 3 * stride + (is_solid ? 0 : 1)) +
          (rotates && is_solid ? own.nodes() : own.surfaces.size()) * (2 * components + stride) +
          own.damped * (is_solid ? 6 : 1);
    }
  }
  return body.engine().world().sum(static_cast<double>(bytes + reals * sizeof(Real)));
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
std::vector<double> fingerprint(const Body<Real>& body, TimeAxis axis, RunKind kind) {
  axis.steps = std::min(axis.steps, fingerprint_steps);
  const runtime::World& world = body.engine().world();
  if (kind == RunKind::adjoint) {
    const AdjointResult result =
        run_adjoint(body, axis, benchmark_misfit(), {.initial = benchmark_field()});
    const KernelValues kernels = result.kernels.norms();
    std::vector<double> norms(kernels.begin(), kernels.begin() + result.kernels.count());
    norms.push_back(early_norm(world, result.forward.seismograms));
    return norms;
  }
  Wavefield<Real> field(
      body, {.scheme = body.problem().scheme, .dt = axis.dt, .initial = benchmark_field()});
  const ForwardResult result = run_forward(body, axis, field);
  field.submit_force();
  const codelets::Products products = field.products();
  return {std::sqrt(products.displacement), std::sqrt(products.impulse),
          early_norm(world, result.seismograms)};
}

template double bytes_per_step(const Body<float>&);
template double bytes_per_step(const Body<double>&);
template std::vector<double> fingerprint(const Body<float>&, TimeAxis, RunKind);
template std::vector<double> fingerprint(const Body<double>&, TimeAxis, RunKind);

}  // namespace starsem::waves
