#include "miniapp/waves/element_run.hpp"

#include <algorithm>

#include "mesh/quadrature.hpp"
#include "miniapp/runtime/parallel.hpp"

namespace starsem::waves {
namespace {

template <class Real>
Hexahedron<Real> rounded(const Hexahedron<double>& h) {
  return {cast<Real>(h.centre),   cast<Real>(h.xi),         cast<Real>(h.eta),
          cast<Real>(h.xi_eta),   cast<Real>(h.zeta),       cast<Real>(h.xi_zeta),
          cast<Real>(h.eta_zeta), cast<Real>(h.xi_eta_zeta)};
}

template <class Real>
void store_metrics(const Basis<double>& basis, const mesh::Element& element,
                   Metric<Real>* metrics) {
  mesh::for_each_reference_point(basis, [&](int point, const Point& r, double /*weight*/) {
    const auto [c, jacobian] = element.metric(r);
    metrics[point] = {{cast<Real>(c.xi), cast<Real>(c.eta), cast<Real>(c.zeta)},
                      static_cast<Real>(jacobian)};
  });
}

/// A run's arrays in host memory.
template <class Real>
struct Draft {
  std::vector<LocalId> node_of_point;
  std::vector<Hexahedron<Real>> shapes;
  std::vector<Real> point_mass, material, loss, anisotropy;
  std::vector<Moduli<Real>> units;
  std::vector<Metric<Real>> curved;
};

/// Halves hold each modulus over the element's largest, so a uniform element loses nothing.
template <class Stored, class Real>
void store_solid(Draft<Real>& draft, std::size_t e, Kind kind, const std::vector<Medium>& media,
                 const Attenuation& attenuation) {
  const int points = static_cast<int>(media.size());
  const auto put = [](std::vector<Real>& array, std::size_t index, double first, double second) {
    view_of(array).template as<Pair<Stored>>()[index] = {Stored(static_cast<Real>(first)),
                                                         Stored(static_cast<Real>(second))};
  };
  Moduli<double> unit{1, 1};
  if (is_half<Stored>) {
    unit = {0, 0};
    for (const Medium& medium : media) {
      const Moduli<double> moduli = attenuation.unrelaxed(medium);
      unit = {std::max(unit.kappa, moduli.kappa), std::max(unit.mu, moduli.mu)};
    }
    draft.units[e] = {static_cast<Real>(unit.kappa), static_cast<Real>(unit.mu)};
  }
  for (PointInRun at{e, 0, points}; at.point < points; ++at.point) {
    const Medium& medium = media[at.point];
    const Moduli<double> moduli = attenuation.unrelaxed(medium);
    put(draft.material, kind == Kind::elastic ? at.index() : at.index(0, 1),
        moduli.kappa / unit.kappa, moduli.mu / unit.mu);
    if (!draft.loss.empty()) put(draft.loss, at.index(0, 1), medium.loss.kappa, medium.loss.mu);
    if (draft.anisotropy.empty() || !medium.anisotropy) continue;
    const Stiffness& c = medium.anisotropy->remainder;
    for (int entry = 0; entry < stiffness_entries; entry += 2) {
      put(draft.anisotropy, at.index(entry / 2, stiffness_planes), c[entry] / unit.kappa,
          entry + 1 < stiffness_entries ? c[entry + 1] / unit.kappa : 0);
    }
  }
}

template <class Stored, class Real>
Draft<Real> draft_run(const Subdomain& subdomain, std::size_t b, const ElementRun<Real>& run,
                      std::size_t count) {
  const int points = subdomain.basis.points_per_element();
  const bool is_fluid = run.kind == Kind::fluid;
  const auto planes = [&](int number) {
    return std::vector<Real>(reals_for<Real, Pair<Stored>>(count * plane_size(points) * number));
  };
  Draft<Real> draft{
      std::vector<LocalId>(count * points),
      std::vector<Hexahedron<Real>>(count),
      std::vector<Real>(count * points),
      is_fluid                    ? std::vector<Real>(count * points)
      : run.kind == Kind::elastic ? std::vector<Real>(2 * count * points)
                                  : planes(1),
      planes(attenuates(run.kind) ? 1 : 0),
      planes(is_anisotropic(run.kind) ? stiffness_planes : 0),
      std::vector<Moduli<Real>>(is_half<Stored> ? count : 0),
      std::vector<Metric<Real>>(subdomain.problem.mesh->is_curved() ? count * points : 0)};
  runtime::in_parallel(count, [&](std::size_t begin, std::size_t end) {
    std::vector<Medium> media(points);
    for (std::size_t e = begin; e < end; ++e) {
      const mesh::Element& element = subdomain.blocks[b].elements[run.first + e];
      draft.shapes[e] = rounded<Real>(element.shape);
      std::ranges::copy(subdomain.nodes_of(b, run.first + e), &draft.node_of_point[e * points]);
      mesh::for_each_volume_point(
          subdomain.basis, element, [&](int point, const Point& position, double volume) {
            const Medium& medium = media[point] = subdomain.problem.model(element, position);
            draft.point_mass[e * points + point] =
                static_cast<Real>(is_fluid ? volume / medium.kappa : volume * medium.density);
            if (is_fluid)
              draft.material[e * points + point] = static_cast<Real>(1 / medium.density);
          });
      if (!draft.curved.empty()) store_metrics(subdomain.basis, element, &draft.curved[e * points]);
      if (!is_fluid) store_solid<Stored>(draft, e, run.kind, media, subdomain.problem.attenuation);
    }
  });
  return draft;
}

/// `material` is the member of the force that takes the run's.
template <class Stored, class Real, class Operation, class Item>
void fill_run(ElementRun<Real>& run, const Subdomain& subdomain, std::size_t b, std::size_t count,
              std::vector<double>& mass, const Chosen<Operation>& force,
              View<Item> Operation::* material) {
  const Draft<Real> draft = draft_run<Stored>(subdomain, b, run, count);
  for (std::size_t i = 0; i < draft.point_mass.size(); ++i)
    mass[draft.node_of_point[i]] += draft.point_mass[i];

  Operation on_host{};
  on_host.elements = {run.basis, view_of(draft.node_of_point), view_of(draft.shapes),
                      view_of(draft.curved)};
  on_host.*material = view_of(draft.material).template as<Item>();
  if constexpr (requires { on_host.loss; }) {
    on_host.units = view_of(draft.units);
    on_host.loss = view_of(draft.loss).template as<Item>();
    on_host.anisotropy = view_of(draft.anisotropy).template as<Item>();
  }
  run.for_force = force.prepare(on_host, subdomain.engine.devices_of(b));
  run.node_of_point = Array<LocalId>(draft.node_of_point);
  run.shape = Array<Hexahedron<Real>>(draft.shapes);
  run.curved = Array<Metric<Real>>(draft.curved);
  run.material = Array<Real>(draft.material);
  run.loss = Array<Real>(draft.loss);
  run.anisotropy = Array<Real>(draft.anisotropy);
  run.units = Array<Moduli<Real>>(draft.units);
}

}  // namespace

template <class Real>
std::vector<ElementRun<Real>> make_runs(const Codelets<Real>& codelets, std::size_t block,
                                        PerPhase<std::vector<double>>& mass) {
  const Subdomain& subdomain = codelets.of;
  const mesh::Block& cells = subdomain.blocks[block];
  std::vector<ElementRun<Real>> runs;
  for (std::size_t first = 0, end = 1; first < cells.elements.size(); first = end++) {
    while (end < cells.elements.size() && end != cells.rim_size &&
           cells.kinds[end] == cells.kinds[first])
      ++end;
    ElementRun<Real> run{subdomain.kind_of(block, first), first < cells.rim_size, first,
                         cast<Real>(subdomain.basis)};
    if (run.kind == Kind::fluid) {
      fill_run<Real>(run, subdomain, block, end - first, mass.fluid, codelets.force_acoustic,
                     &ForceAcoustic<Real>::inverse_density);
    } else if (run.kind == Kind::elastic) {
      fill_run<Real>(run, subdomain, block, end - first, mass.solid, codelets.force_elastic,
                     &ForceElastic<Real>::moduli);
    } else {
      codelets.force_viscoelastic.use([&]<class Stored>(const auto& force, Stored) {
        fill_run<Stored>(run, subdomain, block, end - first, mass.solid, force,
                         &ForceViscoelastic<Real, Stored>::moduli);
      });
    }
    runs.push_back(std::move(run));
  }
  return runs;
}

template std::vector<ElementRun<float>> make_runs(const Codelets<float>&, std::size_t,
                                                  PerPhase<std::vector<double>>&);
template std::vector<ElementRun<double>> make_runs(const Codelets<double>&, std::size_t,
                                                   PerPhase<std::vector<double>>&);

}  // namespace starsem::waves
