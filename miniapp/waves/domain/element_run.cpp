#include "miniapp/waves/domain/element_run.hpp"

#include <algorithm>
#include <bit>

#include "mesh/geometry/quadrature.hpp"
#include "miniapp/runtime/machine/parallel.hpp"

namespace starsem::waves {
namespace {

template <class Real>
Hexahedron<Real> rounded(const Hexahedron<double>& h) {
  return {cast<Real>(h.centre),   cast<Real>(h.xi),         cast<Real>(h.eta),
          cast<Real>(h.xi_eta),   cast<Real>(h.zeta),       cast<Real>(h.xi_zeta),
          cast<Real>(h.eta_zeta), cast<Real>(h.xi_eta_zeta)};
}

template <class Real, std::size_t Count>
void store_planes(std::vector<Pair<Real>>& array, const PointInRun& at,
                  const std::array<double, Count>& numbers) {
  for (int plane = 0; plane < int{Count / 2}; ++plane) {
    array[at.index(plane, Count / 2)] = {static_cast<Real>(numbers[2 * plane]),
                                         static_cast<Real>(numbers[2 * plane + 1])};
  }
}

/// In the order of `gravity_planes`.
std::array<double, 6> gravity_terms(const Problem& problem, const Point& x, double density) {
  const double radius = mesh::length(x);
  const Point up = radius > 0 ? (1 / radius) * x : Point{};
  const double slope = problem.gravity(radius);
  return {up.x,
          up.y,
          up.z,
          density * slope * radius,
          density * slope,
          density * (four_pi_g * density - 3 * slope)};
}

/// A run's arrays in host memory.
template <class Real>
struct Draft {
  std::vector<LocalId> node_of_point;
  std::vector<Hexahedron<Real>> shapes;
  std::vector<Real> point_mass, material, loss, anisotropy;
  std::vector<Moduli<Real>> units;
  std::vector<Pair<Real>> curved, gravity;

  void fill(ElementRun<Real>& run) const {
    run.node_of_point = Array<LocalId>(node_of_point);
    run.shape = Array<Hexahedron<Real>>(shapes);
    run.curved = Array<Pair<Real>>(curved);
    run.gravity = Array<Pair<Real>>(gravity);
    run.material = Array<Real>(material);
    run.loss = Array<Real>(loss);
    run.anisotropy = Array<Real>(anisotropy);
    run.units = Array<Moduli<Real>>(units);
  }
};

/// Halves hold each modulus over the element's largest, so a uniform element loses nothing.
template <class Stored, class Real>
void store_solid(Draft<Real>& draft, std::size_t e, Force force, const std::vector<Medium>& media,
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
    put(draft.material, force == Force::elastic ? at.index() : at.index(0, 1),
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
Draft<Real> blank_draft(const Problem& problem, const ElementRun<Real>& run, std::size_t count) {
  const std::size_t points = count * run.basis.points_per_element();
  const std::size_t plane = count * plane_size(run.basis.points_per_element());
  const auto planes = [&](int number) { return reals_for<Real, Pair<Stored>>(plane * number); };
  const std::size_t material = run.force == Force::acoustic       ? points
                               : run.force == Force::curved_fluid ? plane
                               : run.force == Force::elastic      ? 2 * points
                                                                  : planes(1);
  const bool has_gravity = problem.gravity && run.kind != Kind::fluid;
  return {std::vector<LocalId>(points),
          std::vector<Hexahedron<Real>>(count),
          std::vector<Real>(points),
          std::vector<Real>(material),
          std::vector<Real>(planes(attenuates(run.kind) ? 1 : 0)),
          std::vector<Real>(planes(is_anisotropic(run.kind) ? stiffness_planes : 0)),
          std::vector<Moduli<Real>>(is_half<Stored> ? count : 0),
          std::vector<Pair<Real>>(problem.stores_metrics() ? plane * metric_planes : 0),
          std::vector<Pair<Real>>(has_gravity ? plane * gravity_planes : 0)};
}

template <class Stored, class Real>
Draft<Real> draft_run(const Domain& domain, std::size_t b, const ElementRun<Real>& run,
                      std::size_t count) {
  const Problem& problem = domain.problem;
  const int points = domain.basis.points_per_element();
  Draft<Real> draft = blank_draft<Stored>(problem, run, count);
  const auto store_point = [&](const mesh::Element& element, const PointInRun& at, const Point& r,
                               double weight) {
    const Point x = element.position(r);
    const Metric<double> metric = element.metric(r);
    const Medium medium = problem.model(element, x);
    double inertia = medium.density;
    if (run.kind == Kind::fluid) {
      const double c = problem.fluid_weight(medium);
      inertia = c * c / medium.kappa;
      draft.material[run.force == Force::acoustic ? at.index() : at.index(0, 1)] =
          static_cast<Real>(c * c / medium.density);
    }
    draft.point_mass[at.index()] = static_cast<Real>(weight * metric.jacobian * inertia);
    if (!draft.curved.empty())
      store_planes(draft.curved, at, std::bit_cast<std::array<double, 10>>(metric));
    if (!draft.gravity.empty())
      store_planes(draft.gravity, at, gravity_terms(problem, x, medium.density));
    return medium;
  };
  runtime::in_parallel(count, [&](std::size_t begin, std::size_t end) {
    std::vector<Medium> media(points);
    for (std::size_t e = begin; e < end; ++e) {
      const mesh::Element& element = domain.blocks[b].elements[run.first + e];
      draft.shapes[e] = rounded<Real>(element.shape);
      std::ranges::copy(domain.nodes_of(b, run.first + e), &draft.node_of_point[e * points]);
      mesh::for_each_reference_point(domain.basis, [&](int point, const Point& r, double weight) {
        media[point] = store_point(element, {e, point, points}, r, weight);
      });
      if (run.kind != Kind::fluid)
        store_solid<Stored>(draft, e, run.force, media, problem.attenuation);
    }
  });
  return draft;
}

/// `material` is the member of the force that takes the run's.
template <class Stored, class Real, class Operation, class Item, class Base>
void fill_run(ElementRun<Real>& run, const Domain& domain, std::size_t b, std::size_t count,
              std::vector<double>& mass, const Chosen<Operation>& force,
              View<Item> Base::* material) {
  const Draft<Real> draft = draft_run<Stored>(domain, b, run, count);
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
  if constexpr (requires { on_host.gravity; }) on_host.gravity = view_of(draft.gravity);
  run.for_force = force.prepare(on_host, domain.engine.devices_of(b));
  draft.fill(run);
}

}  // namespace

template <class Real>
std::vector<ElementRun<Real>> make_runs(const Codelets<Real>& codelets, std::size_t block,
                                        PerMatter<std::vector<double>>& mass) {
  const Domain& domain = codelets.of;
  const mesh::Block& cells = domain.blocks[block];
  std::vector<ElementRun<Real>> runs;
  for (std::size_t first = 0, end = 1; first < cells.elements.size(); first = end++) {
    while (end < cells.elements.size() && end != cells.rim_size &&
           cells.kinds[end] == cells.kinds[first])
      ++end;
    const Kind kind = domain.kind_of(block, first);
    ElementRun<Real> run{kind, domain.problem.force_of(kind), first < cells.rim_size, first,
                         cast<Real>(domain.basis)};
    const auto fill = [&]<class Stored>(const auto& force, Stored, auto material) {
      fill_run<Stored>(run, domain, block, end - first, mass[matter_of(kind)], force, material);
    };
    const auto fill_solid = [&]<class Stored>(const auto& force, Stored) {
      fill(force, Stored{}, &ForceViscoelastic<Real, Stored>::moduli);
    };
    switch (run.force) {
      case Force::elastic:
        fill(codelets.force_elastic, Real{}, &ForceElastic<Real>::moduli);
        break;
      case Force::viscoelastic:
        codelets.force_viscoelastic.use(fill_solid);
        break;
      case Force::acoustic:
        fill(codelets.force_acoustic, Real{}, &ForceAcoustic<Real>::inverse_density);
        break;
      case Force::curved_solid:
        codelets.force_curved_solid.use(fill_solid);
        break;
      case Force::curved_fluid:
        fill(codelets.force_curved_fluid, Real{}, &ForceCurvedFluid<Real>::stiffness);
    }
    runs.push_back(std::move(run));
  }
  return runs;
}

template std::vector<ElementRun<float>> make_runs(const Codelets<float>&, std::size_t,
                                                  PerMatter<std::vector<double>>&);
template std::vector<ElementRun<double>> make_runs(const Codelets<double>&, std::size_t,
                                                   PerMatter<std::vector<double>>&);

}  // namespace starsem::waves
