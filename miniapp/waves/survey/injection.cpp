// With σ and v the wave's stress and velocity, a point of a face takes the load σ·W_s n + C v. Each
// branch gives a fixed vector of that, times its series at a delay, which cubics interpolate.
#include "miniapp/waves/survey/injection.hpp"

#include <fmt/format.h>

#include "miniapp/waves/survey/loads.hpp"
#include "starsem/error.hpp"

namespace starsem::waves {
namespace {

constexpr double max_samples = 2e8;

/// No point of the mesh feels a branch by more than this before or after the top of its layer does,
/// under the mesh's centre.
double longest_delay(const PlaneWave& wave, const mesh::Bounds& bounds) {
  const auto& [low, high] = bounds;
  double longest = wave.branches(0)[1].q * std::max(0.0, high.z - wave.layers[0].top);
  for (std::size_t l = 0; l < wave.layers.size(); ++l) {
    const double bottom = l < wave.layer_at(low.z) ? wave.layers[l + 1].top : low.z;
    longest = std::max(longest, wave.branches(l)[1].q * (wave.layers[l].top - bottom));
  }
  return longest + std::abs(wave.slowness) * mesh::length(high - low) / 2;
}

/// The stresses along the layers are not continuous, so they follow from the mesh's own medium.
Sym3<double> stress_of(const Branch& branch, const PlaneWave& wave, const Medium& medium) {
  const double lambda = medium.kappa - 2 * medium.mu / 3;
  const double strain_rr = -wave.slowness * branch.velocity_r;
  const double across =
      lambda * (branch.stress_zz + 2 * medium.mu * strain_rr) / (lambda + 2 * medium.mu);
  const Point up{0, 0, 1};
  return isotropic(across) + (2 * medium.mu * strain_rr) * outer(wave.heading, wave.heading) +
         (branch.stress_zz - across) * outer(up, up) +
         (2 * branch.stress_rz) * outer(wave.heading, up);
}

/// The series of the branches, which start `margin` steps before the run.
struct BranchSeries {
  const PlaneWave& wave;
  Point centre;
  double margin;
  TimeAxis axis;
};

template <class Real>
NodalLoads<Real> loads_of(const Domain& domain, std::size_t b, const BranchSeries& series) {
  const auto& [wave, centre, margin, axis] = series;
  const std::set<int> faces = domain.region.faces_of("absorbing");
  const auto& damping = domain.region.boundary_at(*faces.begin())->damping;
  NodalLoads<Real> loads;
  for (const FacePoint& at : face_points(domain, b, Matter::solid, one_of(faces))) {
    const Medium medium = domain.medium(b, at.element, at.point, at.position);
    const std::size_t layer = wave.layer_at(at.position.z);
    auto first = static_cast<std::int64_t>(4 * layer) * axis.steps;
    for (const Branch& branch : wave.branches(layer)) {
      const Point velocity = branch.velocity_r * wave.heading + Point{0, 0, branch.velocity_z};
      const Point load =
          stress_of(branch, wave, medium) * at.area + damping(medium, at.area) * velocity;
      const double delay = wave.slowness * dot(wave.heading, at.position - centre) +
                           branch.q * (at.position.z - wave.layers[layer].top);
      const double place = std::clamp(margin - delay / axis.dt, 1.0, 2 * margin - 2);
      const double before = std::floor(place) - 1;
      auto sample = static_cast<LocalId>(first + std::llround(before));
      for (const double weight : cubic_weights(place - before))
        loads.push_back({at.node, {cast<Real>(weight * load), sample++}});
      first += axis.steps;
    }
  }
  return loads;
}

BranchSeries series_for(const PlaneWave& wave, const Region& region, const TimeAxis& axis) {
  const mesh::Bounds bounds = region.mesh->bounds();
  const Point centre = 0.5 * (bounds.low + bounds.high);
  const double margin = 3 + std::ceil(longest_delay(wave, bounds) / axis.dt);
  const auto steps = axis.steps + 2 * std::llround(std::min(max_samples, margin));
  const TimeAxis wider{axis.start - margin * axis.dt, axis.dt, steps};
  if (4.0 * static_cast<double>(wave.layers.size()) * wave.work_for(centre, wider) < max_samples)
    return {wave, centre, margin, wider};
  throw InputError(
      fmt::format("{}: plane_wave: its layers need over {:g} samples; give fewer or thinner ones, "
                  "or fewer steps",
                  region.origin, max_samples));
}

}  // namespace

template <class Real>
void inject(Wavefield<Real>& field, const PlaneWave& wave, const TimeAxis& axis) {
  const Domain& domain = field.domain;
  const std::set<int> faces = domain.region.faces_of("absorbing");
  domain.engine.world().together([&] {
    for (std::size_t b = 0; b < domain.blocks.size(); ++b) {
      if (face_points(domain, b, Matter::fluid, one_of(faces)).empty()) continue;
      throw InputError(domain.region.origin +
                       ": plane_wave: it enters only solids, and a fluid has an absorbing face");
    }
  });
  const BranchSeries series = series_for(wave, domain.region, axis);
  const std::vector<double> exact = wave.amplitudes(series.centre, series.axis);
  const std::vector<Real> amplitudes(exact.begin(), exact.end());
  for (std::size_t b = 0; b < domain.blocks.size(); ++b) {
    NodalLoads<Real> loads = loads_of<Real>(domain, b, series);
    if (loads.empty()) continue;
    const auto& table = field.fields.declare("branches", domain.engine.place_of(b), amplitudes);
    add_loads(field, field.solids[b], std::move(loads),
              {table, 1, amplitudes.size() - axis.steps + 1, axis.steps});
  }
}

template void inject(Wavefield<float>&, const PlaneWave&, const TimeAxis&);
template void inject(Wavefield<double>&, const PlaneWave&, const TimeAxis&);

}  // namespace starsem::waves
