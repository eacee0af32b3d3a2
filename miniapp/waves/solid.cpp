#include "miniapp/waves/solid.hpp"

#include "mesh/quadrature.hpp"
#include "miniapp/runtime/halo.hpp"
#include "miniapp/runtime/parallel.hpp"

namespace starsem::waves {
namespace {

template <class Real>
Hexahedron<Real> rounded(const Hexahedron<double>& h) {
  return {cast<Real>(h.centre),   cast<Real>(h.xi),         cast<Real>(h.eta),
          cast<Real>(h.xi_eta),   cast<Real>(h.zeta),       cast<Real>(h.xi_zeta),
          cast<Real>(h.eta_zeta), cast<Real>(h.xi_eta_zeta)};
}

/// Stacey's condition: C += W_s ρ [v_p nnᵀ + v_s (I − nnᵀ)], where `area` is W_s n.
template <class Real>
void add_damping(Sym3<Real>& c, const Medium& medium, const Point& area) {
  const double weight = mesh::length(area);
  const Point n = (1 / weight) * area;
  const auto shear = static_cast<Real>(weight * medium.density * medium.vs());
  const Vec3<Real> a = cast<Real>((weight * medium.density * (medium.vp() - medium.vs())) * n);
  const Vec3<Real> b = cast<Real>(n);
  c = {c.xx + a.x * b.x + shear, c.yy + a.y * b.y + shear, c.zz + a.z * b.z + shear,
       c.yz + a.y * b.z,         c.xz + a.x * b.z,         c.xy + a.x * b.y};
}

}  // namespace

template <class Real>
Solid<Real>::Solid(const runtime::Engine& engine, Problem problem)
    : codelets_{engine, problem.degree},
      subdomain_(engine, std::move(problem)),
      basis_(cast<Real>(subdomain_.basis)),
      blocks_(subdomain_.blocks.size()) {
  engine.world().together([&] {
    for (std::size_t b = 0; b < blocks_.size(); ++b) discretise(b);
  });
  assemble_shared_nodes();
}

template <class Real>
void Solid<Real>::discretise(std::size_t b) {
  const mesh::Block& cells = subdomain_.blocks[b];
  SolidBlock<Real>& block = blocks_[b];
  block.place = engine().place_of(b);
  block.owns_shared = Array<std::uint8_t>(mesh::owned_shared_nodes(cells));

  std::vector<double> mass(cells.node_count);
  block.rim = make_run(b, 0, cells.rim_size, mass);
  block.core = make_run(b, cells.rim_size, cells.elements.size() - cells.rim_size, mass);
  block.mass.assign(mass.begin(), mass.end());

  const std::size_t first_damped = subdomain_.node_ranges[b].first_damped;
  block.damping.resize(cells.node_count - first_damped);
  for (std::size_t e = 0; e < cells.elements.size(); ++e) {
    const mesh::Element& element = cells.elements[e];
    for_each_absorbing_point(subdomain_, element,
                             [&](int point, const Point& position, const Point& area) {
                               add_damping(block.damping[cells.nodes_of(e)[point] - first_damped],
                                           subdomain_.problem.model(element, position), area);
                             });
  }
}

/// Also adds the elements' ρW to `mass`.
template <class Real>
ElementRun<Real> Solid<Real>::make_run(std::size_t b, std::size_t first, std::size_t count,
                                       std::vector<double>& mass) const {
  if (count == 0) return {};
  const mesh::Block& cells = subdomain_.blocks[b];
  const std::size_t points = cells.points_per_element();
  std::vector<Hexahedron<Real>> shapes(count);
  std::vector<Moduli<Real>> moduli(count * points);
  std::vector<Real> point_mass(count * points);
  runtime::in_parallel(count, [&](std::size_t begin, std::size_t end) {
    for (std::size_t e = begin; e < end; ++e) {
      const mesh::Element& element = cells.elements[first + e];
      shapes[e] = rounded<Real>(element.shape);
      mesh::for_each_volume_point(
          subdomain_.basis, element.shape, [&](int point, const Point& position, double volume) {
            const Medium medium = subdomain_.problem.model(element, position);
            moduli[e * points + point] = {static_cast<Real>(medium.kappa),
                                          static_cast<Real>(medium.mu)};
            point_mass[e * points + point] = static_cast<Real>(medium.density * volume);
          });
    }
  });
  const auto nodes = std::span(cells.node_of_point).subspan(first * points, count * points);
  for (std::size_t i = 0; i < nodes.size(); ++i) mass[nodes[i]] += point_mass[i];

  ForceElastic<Real> on_host{};
  on_host.elements = {basis_, view_of(nodes), view_of(shapes)};
  on_host.moduli = view_of(moduli);
  return {Array<LocalId>(nodes), Array<Hexahedron<Real>>(shapes), Array<Moduli<Real>>(moduli),
          codelets_.force.prepare(on_host, engine().devices_of(b))};
}

template <class Real>
void Solid<Real>::assemble_shared_nodes() {
  runtime::Halo<Real> halo(engine(), subdomain_.halo_plan, codelets_.assemble, 1, 1);
  const auto assemble = [&](const auto& value_from_end) {
    std::vector<std::vector<Real>> shared(blocks_.size());
    for (std::size_t b = 0; b < blocks_.size(); ++b) {
      for (std::size_t i = blocks_[b].shared_nodes(); i > 0; --i) {
        shared[b].push_back(value_from_end(blocks_[b], i));
      }
    }
    halo.sum_on_host(shared);
    for (std::size_t b = 0; b < blocks_.size(); ++b) {
      std::size_t i = shared[b].size();
      for (const Real sum : shared[b]) value_from_end(blocks_[b], i--) = sum;
    }
  };

  using Tensor = Sym3<Real>;
  assemble([](SolidBlock<Real>& block, std::size_t i) -> Real& { return *(block.mass.end() - i); });
  for (const auto entry :
       {&Tensor::xx, &Tensor::yy, &Tensor::zz, &Tensor::yz, &Tensor::xz, &Tensor::xy}) {
    assemble([entry](SolidBlock<Real>& block, std::size_t i) -> Real& {
      return block.damping[block.damping.size() - i].*entry;
    });
  }
}

template class Solid<float>;
template class Solid<double>;

}  // namespace starsem::waves
