// 1. The reference station's force makes the generating field, whose η = ν·u the surface records.
// 2. The surface plays σ ν η backwards, which makes the correlation field Φ.
// 3. Its adjoint field gives one half of the structural kernels, and with η that of the strength.
//    As it goes, its own ν·u takes the place of η in the record. Played backwards, that drives the
//    adjoint of the generating field, which gives the other half.
//
// The generating field stands for waves that run towards the station, so its body spins backwards.
#include "miniapp/waves/adjoint/noise.hpp"

#include <numeric>

#include "miniapp/waves/kernels/kernel_sums.hpp"

namespace starsem::waves {
namespace {

template <class Real>
ForwardResult run_drive(const Body<Real>& body, const TimeAxis& axis, const Drive<Real>& drive) {
  Wavefield<Real> field(body,
                        {.scheme = body.problem().scheme, .dt = axis.dt, .sense = drive.sense});
  return run_forward(body, axis, field, drive);
}

/// Step 1, and what drives the later ones.
template <class Real>
struct Generation {
  Generation(const Body<Real>& body, const TimeAxis& axis)
      : loads(nodal_sources(body.domain(), point_sources(body.domain(), axis), axis.dt)),
        scale(normalise(body, loads, axis.dt)),
        sources(body, loads),
        surface(body, axis),
        loop(run_drive<Real>(body, axis, {&sources, {&surface, NoiseRole::records}, scale, -1})
                 .loop) {}

  Drive<Real> replay(double recorded_scale) {
    return {.noise = {&surface, NoiseRole::replays}, .scale = recorded_scale * surface.scale()};
  }

  std::vector<NodalSource> loads;
  double scale;
  Sources<Real> sources;
  NoiseSurface<Real> surface;
  runtime::LoopRecord loop;
};

}  // namespace

double StrengthKernel::at(std::size_t block, std::size_t element, int point) const {
  const LocalId node = domain->blocks[block].nodes_of(element)[point];
  return at_nodes[block][domain->nodes.solid[block].of_node[node]];
}

double StrengthKernel::integrate(
    const std::function<double(const Point&, double)>& integrand) const {
  std::vector<double> of_block(domain->dealing.blocks);
  for (std::size_t b = 0; b < at_nodes.size(); ++b) {
    const mesh::Block& block = domain->blocks[b];
    for (std::size_t e = 0; e < block.elements.size(); ++e) {
      for_each_surface_point(*domain, block.elements[e], one_of(domain->problem.noise.boundaries),
                             [&](int point, const Point& x, const Point& area) {
                               of_block[block.id] +=
                                   mesh::length(area) * integrand(x, at(b, e, point));
                             });
    }
  }
  of_block = domain->engine.world().sum(of_block);
  return std::accumulate(of_block.begin(), of_block.end(), 0.0);
}

template <class Real>
ForwardResult correlate_noise(const Body<Real>& body, const TimeAxis& axis) {
  Generation<Real> generation(body, axis);
  ForwardResult result = run_drive(body, axis, generation.replay(generation.scale));
  result.loop.add(generation.loop);
  return result;
}

template <class Real>
NoiseResult run_noise(const Body<Real>& body, const TimeAxis& axis, const Misfit& misfit,
                      const AdjointOptions& options) {
  // The first loop checks the choice of variants, so those of the kernels are picked before it.
  static_cast<void>(KernelSums<Real>(body, options.wants_anisotropy));
  Generation<Real> generation(body, axis);
  NoiseSurface<Real>& surface = generation.surface;
  AdjointResult result =
      run_adjoint<Real>(body, axis, misfit, options, generation.replay(generation.scale),
                        {.noise = {&surface, NoiseRole::correlates}});
  StrengthKernel strength{&body.domain(), {}};
  for (std::size_t b = 0; b < body.blocks().size(); ++b) {
    strength.at_nodes.push_back(
        surface.products(b, axis.dt / (generation.scale * result.adjoint_scale)));
  }

  const AdjointResult other = run_adjoint<Real>(body, axis, linear_misfit({}), options,
                                                {&generation.sources, {}, generation.scale, -1},
                                                generation.replay(result.adjoint_scale));
  result.kernels.add(other.kernels);
  result.replay.forward_steps += other.replay.forward_steps + axis.steps;
  result.forward.loop.add(generation.loop);
  result.forward.loop.add(other.forward.loop);
  return {std::move(result), std::move(strength)};
}

template ForwardResult correlate_noise(const Body<float>&, const TimeAxis&);
template ForwardResult correlate_noise(const Body<double>&, const TimeAxis&);
template NoiseResult run_noise(const Body<float>&, const TimeAxis&, const Misfit&,
                               const AdjointOptions&);
template NoiseResult run_noise(const Body<double>&, const TimeAxis&, const Misfit&,
                               const AdjointOptions&);

}  // namespace starsem::waves
