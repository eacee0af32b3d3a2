#include "codelets/registry/trial.hpp"

#include "codelets/waves/pml/nodes.hpp"

namespace starsem::codelets::pml {
namespace {

/// Bit a of `axes` stretches axis a.
template <class Real>
Stretch<Real> draw_stretch(Trial<Real>& trial, int axes, bool is_solid) {
  const std::size_t points = trial.plane_items();
  Stretch<Real> stretch{{0.25, 0.875, {0.125, 0.25, 0.375}}, {}};
  for (int a = 0; a < 3; ++a) {
    if ((axes >> a & 1) == 0) continue;
    const bool is_first = axes % (1 << a) == 0;
    stretch.axis[a] = {trial.input(points, {0, 2}),
                       trial.modified(points * (is_solid ? solid_stretch_planes : 1)),
                       trial.modified(is_solid && is_first ? 0 : points)};
  }
  return stretch;
}

/// A face; and on a small mesh, where they do not blur the timing, all the other parts of a layer.
template <class Real>
int last_axes(const Trial<Real>& trial) {
  return trial.points() > 100'000 ? 1 : 7;
}

const TrialRegistration solid("force_pml_solid", []<class Real>(Trial<Real>& trial) {
  for (int axes = 1; axes <= last_axes(trial); ++axes) {
    ForcePmlSolid<Real> op{};
    op.elements = trial.elements();
    op.moduli = trial.input(trial.plane_items(), {1, 2});
    if (axes == 7) op.anisotropy = trial.input(stiffness_planes * trial.plane_items());
    op.stretch = draw_stretch(trial, axes, /*is_solid=*/true);
    op.displacement = trial.input(trial.nodes());
    op.impulse = trial.modified(trial.nodes());
    op.dt = 0.75;
    trial.run(op);
  }
});

/// Runs of nodes outside the layer, and in each of its parts.
const TrialRegistration nodes("pml_solid_nodes", []<class Real>(Trial<Real>& trial) {
  const auto damping_of = [](std::size_t i) {
    const auto rate = [i](std::size_t bit) {
      return ShortReal((i / 700 >> bit & 1) != 0 ? static_cast<double>(1 + i % 5) / 4 : 0);
    };
    return PmlDamping{{rate(0), rate(1), rate(2)}, rate(3), ShortReal(0.125), ShortReal(0.5)};
  };
  const std::size_t count = trial.nodes();
  trial.run(PmlInertia<Real, Vec3<Real>>{
      draw_stretch(trial, 0, /*is_solid=*/true).convolution,
      trial.table(count, damping_of),
      {trial.modified(count), trial.modified(count), trial.modified(count)},
      trial.modified(count),
      trial.modified(count, {1, 2}),
      {},
      trial.input(count),
      0.75});
});

const TrialRegistration fluid("force_pml_fluid", []<class Real>(Trial<Real>& trial) {
  for (int axes = 1; axes <= last_axes(trial); ++axes) {
    trial.run(ForcePmlFluid<Real>{trial.elements(), trial.input(trial.plane_items(), {1, 2}),
                                  draw_stretch(trial, axes, /*is_solid=*/false),
                                  trial.input(trial.nodes()), trial.modified(trial.nodes()), 0.75});
  }
});

}  // namespace
}  // namespace starsem::codelets::pml
