#include "miniapp/waves/domain/body.hpp"

#include <algorithm>
#include <limits>

#include "miniapp/runtime/comm/halo.hpp"

namespace starsem::waves {
namespace {

/// Stacey's condition, where `area` is W_s n: W_s ρ [v_p nnᵀ + v_s (I − nnᵀ)], or W_s/(ρ v_p).
Sym3<double> damping_of(const Medium& medium, const Point& area) {
  const double weight = mesh::length(area);
  if (medium.kind() == Kind::fluid) return {weight / (medium.density * medium.vp()), 0, 0, 0, 0, 0};
  const Point n = (1 / weight) * area;
  return (weight * medium.density) *
         (isotropic(medium.vs()) + (medium.vp() - medium.vs()) * outer(n, n));
}

/// Adds what an element's faces give to its nodes.
template <class Real>
void add_faces(const Domain& domain, std::size_t b, std::size_t e, NodalConstants<Real>& own) {
  const Problem& problem = domain.problem;
  const mesh::Block& block = domain.blocks[b];
  const mesh::Element& element = block.elements[e];
  const Matter matter = matter_of(domain.kind_of(b, e));
  const auto node_of = [&](int point) {
    return domain.nodes[matter][b].of_node[block.nodes_of(e)[point]];
  };
  const auto sums = [&](int point) -> SurfaceSums<Real>& {
    return own.surfaces[node_of(point) - own.first_tracked()];
  };

  for_each_surface_point(domain, element, one_of(problem.absorbing),
                         [&](int point, const Point& x, const Point& area) {
                           sums(point).damping =
                               sums(point).damping +
                               cast<Real>(damping_of(problem.model(element, x), area));
                         });
  // A free face has χ = 0, and a rigid one u = 0. The other two conditions need no term.
  const auto holds_fixed = [&](int boundary) {
    const bool is_rigid = problem.rigid.contains(boundary);
    return matter == Matter::solid
               ? is_rigid
               : boundary != mesh::no_boundary && !is_rigid && !problem.walls.contains(boundary) &&
                     !problem.absorbing.contains(boundary);
  };
  for_each_surface_point(domain, element, holds_fixed,
                         [&](int point, const Point& /*x*/, const Point& /*area*/) {
                           own.mass[node_of(point)] = std::numeric_limits<Real>::infinity();
                         });

  if (matter == Matter::solid) {
    for_each_surface_point(domain, element, one_of(problem.ocean.boundaries),
                           [&](int point, const Point& x, const Point& area) {
                             sums(point).area += cast<Real>(area);
                             sums(point).ocean_mass += static_cast<Real>(
                                 problem.ocean.mass_per_area(x) * mesh::length(area));
                           });
    return;
  }
  // Faces between two fluid elements cancel, which leaves those that face a solid.
  const auto touches_solid = [&](LocalId node) {
    return Kinds{block.kinds_at_node[node]}.has(Matter::solid);
  };
  if (std::ranges::none_of(block.nodes_of(e), touches_solid)) return;
  const auto is_inner = [](int boundary) { return boundary == mesh::no_boundary; };
  for_each_surface_point(
      domain, element, is_inner, [&](int point, const Point& x, const Point& area) {
        if (!touches_solid(block.nodes_of(e)[point])) return;
        sums(point).area += cast<Real>(problem.fluid_weight(problem.model(element, x)) * area);
      });
}

}  // namespace

template <class Real>
Body<Real>::Body(const runtime::Engine& engine, Problem problem)
    : domain_(engine, std::move(problem)), codelets_{domain_}, blocks_(domain_.blocks.size()) {
  engine.world().together([&] {
    for (std::size_t b = 0; b < blocks_.size(); ++b) discretise(b);
  });
  for (const Matter matter : matters) {
    if (domain_.kinds.has(matter)) assemble_shared_nodes(matter);
  }
  for (std::size_t b = 0; b < blocks_.size() && domain_.kinds.has_both_matters(); ++b)
    find_contacts(b);
}

template <class Real>
void Body<Real>::discretise(std::size_t b) {
  BodyBlock<Real>& block = blocks_[b];
  block.place = engine().place_of(b);
  PerMatter<std::vector<double>> mass;
  for (const Matter matter : matters) mass[matter].resize(domain_.nodes[matter][b].node_count);
  block.runs = make_runs(codelets_, b, mass);

  for (const Matter matter : matters) {
    const mesh::NodeSubset& nodes = domain_.nodes[matter][b];
    block[matter].mass.assign(mass[matter].begin(), mass[matter].end());
    block[matter].surfaces.resize(nodes.node_count - nodes.first_of_group[node_group::tracked]);
    if (!problem().absorbing.empty())
      block[matter].damped = nodes.node_count - nodes.first_of_group[node_group::absorbing];
    block[matter].owns_shared = Array<std::uint8_t>(mesh::owned_shared_nodes(nodes));
  }
  for (std::size_t e = 0; e < domain_.blocks[b].elements.size(); ++e) {
    add_faces(domain_, b, e, block[matter_of(domain_.kind_of(b, e))]);
  }
}

template <class Real>
void Body<Real>::assemble_shared_nodes(Matter matter) {
  constexpr int sum_reals = sizeof(SurfaceSums<Real>) / sizeof(Real);
  constexpr int at_once = 4;
  runtime::Halo<Real> halo(engine(), domain_.halo_plans[matter], codelets_.assemble, at_once,
                           at_once);
  std::vector<std::vector<Real>> shared(blocks_.size());
  // The reals of a node are its surface sums, and then its mass.
  for (int first = 0; first <= sum_reals; first += at_once) {
    const auto for_each_real = [&](const auto& visit) {
      for (std::size_t b = 0; b < blocks_.size(); ++b) {
        NodalConstants<Real>& own = blocks_[b][matter];
        const auto sums = view_of(own.surfaces).last(own.shared_nodes()).template as<Real>();
        const auto mass = view_of(own.mass).last(own.shared_nodes());
        shared[b].resize(at_once * mass.size);
        for (std::size_t i = 0; i < mass.size; ++i) {
          for (int r = first; r < first + at_once && r <= sum_reals; ++r) {
            visit(r < sum_reals ? sums[i * sum_reals + r] : mass[i],
                  shared[b][i * at_once + r - first]);
          }
        }
      }
    };
    for_each_real([](const Real& own, Real& sent) { sent = own; });
    halo.sum_on_host(shared);
    for_each_real([](Real& own, const Real& sum) { own = sum; });
  }
}

template <class Real>
void Body<Real>::find_contacts(std::size_t b) {
  std::vector<codelets::Contact<Real>> contacts;
  const auto& gravity = problem().gravity;
  const auto x = gravity ? mesh::node_positions(domain_.blocks[b]) : std::vector<Point>{};
  for (std::size_t node = 0; node < domain_.blocks[b].node_count; ++node) {
    if (!Kinds{domain_.blocks[b].kinds_at_node[node]}.has_both_matters()) continue;
    const LocalId fluid = domain_.nodes.fluid[b].of_node[node];
    contacts.push_back({domain_.nodes.solid[b].of_node[node], fluid,
                        blocks_[b].fluid.surface(fluid).area,
                        cast<Real>(gravity ? gravity(mesh::length(x[node])) * x[node] : Point{})});
  }
  blocks_[b].contacts = Array<codelets::Contact<Real>>(contacts);
}

template class Body<float>;
template class Body<double>;

}  // namespace starsem::waves
