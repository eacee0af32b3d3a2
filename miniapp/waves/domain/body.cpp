#include "miniapp/waves/domain/body.hpp"

#include "mesh/geometry/quadrature.hpp"
#include "mesh/host/parallel.hpp"
#include "miniapp/waves/domain/levels/levels.hpp"

namespace starsem::waves {
namespace {

template <class Real>
void fill_geometry(const Cells<Real>& cells) {
  const Domain& domain = cells.domain;
  const Group& group = cells.group;
  const int points = domain.basis.points_per_element();
  const View<LocalId> nodes = cells.node_of_point.fill();
  const View<Hexahedron<Real>> shapes = cells.shape.fill();
  const View<Pair<Real>> metrics = cells.metrics.fill();
  const auto fill = [&](std::size_t e) {
    store_geometry(domain, domain.blocks[group.block].elements[group.first + e], e, shapes,
                   metrics);
    std::ranges::copy(domain.nodes_of(group.block, group.first + e), &nodes[e * points]);
  };
  mesh::for_each_in_parallel(group.size, fill);
}

bool is_contact(const Domain& domain, std::size_t b, std::size_t node) {
  return domain.touches(b, node, Matter::solid) && domain.touches(b, node, Matter::fluid);
}

}  // namespace

template <class Real>
Body<Real>::Body(const Domain& where) : domain(where) {
  // All ranks pick the same variants, though some lack a sort of group.
  for (const Group& sort : domain.sorts) {
    FieldSet unused(domain.engine);
    sort.rheology->make(Cells<Real>{domain, sort, unused});
  }
  for (const Group& group : domain.groups)
    materials.push_back(group.rheology->make(Cells<Real>{domain, group, constants}));
  for (std::size_t b = 0; b < domain.blocks.size(); ++b) {
    contacts.push_back(&constants.declare<codelets::Contact<Real>>(
        "contacts", Role::constant, domain.list(b, contact_nodes(domain, b).size())));
    const bool has_pml = std::ranges::any_of(
        std::ranges::equal_range(domain.groups, b, {}, &Group::block), &Group::is_in_pml);
    for (const Matter matter : matters) {
      const Extent tracked = domain.list(b, domain.nodes_from(node_set::tracked, matter, b));
      pml_damping[matter].push_back(&constants.declare<codelets::PmlDamping>(
          "pml_damping", Role::constant, tracked.only_if(has_pml)));
    }
  }
}

template <class Real>
void Body<Real>::set_model() {
  const mesh::Recycling recycling;  // of what one group after another needs on the host
  const bool is_first = mass.solid.empty();
  for (const Matter matter : matters) {
    mass[matter].resize(domain.blocks.size());
    damping[matter].resize(domain.blocks.size());
  }
  const auto set = [&](std::size_t b) { set_block(b, is_first || domain.drops_host_copies); };
  const std::size_t blocks_per_thread = domain.drops_host_copies ? SIZE_MAX : 1;
  runtime::Graph::wait();  // With no task held back, any thread may make and drop arrays.
  domain.engine.world().together(
      [&] { mesh::for_each_in_parallel(domain.blocks.size(), set, blocks_per_thread); });
  for (const Matter matter : matters) {
    assemble(matter, mass[matter]);
    if (domain.region.damps()) assemble(matter, damping[matter]);
    if (domain.region.pml.exists()) set_pml_damping(matter);
  }
  if (domain.has_both_matters()) weigh_contacts();
  constants.allocate();
  if (levels) levels->set_model();
}

template <class Real>
void Body<Real>::set_block(std::size_t b, bool needs_geometry) {
  for (const Matter matter : matters) {
    auto sums = mesh::filled(domain.nodes[matter][b].node_count, 0.0);
    for (const Group& group : std::ranges::equal_range(domain.groups, b, {}, &Group::block)) {
      if (group.matter() != matter) continue;
      if (needs_geometry) fill_geometry(materials[group.index]->cells);
      add_volume(*materials[group.index], sums);
      constants.send(group.index, domain.drops_host_copies);
    }
    mesh::RawVector<Real>& own = mass[matter][b];
    own.resize(sums.size());
    mesh::for_each_in_parallel(
        sums.size(), [&](std::size_t i) { own[i] = static_cast<Real>(sums[i]); }, mesh::light_work);
  }
  for (const Matter matter : matters) add_faces(matter, b);
}

/// Gives a material its media, and its nodes the mass ρW, or in a fluid Wc²/κ.
template <class Real>
void Body<Real>::add_volume(Material<Real>& material, std::span<double> sums) const {
  const Group& group = material.cells.group;
  const std::size_t points = domain.basis.points_per_element();
  mesh::RawVector<Real> point_mass(group.size * points);
  material.set_model([&](const typename Material<Real>::Store& store) {
    mesh::in_parallel(group.size, [&](std::size_t begin, std::size_t end) {
      std::vector<Medium> media(points);
      std::vector<double> volumes(points);
      for (std::size_t e = begin; e < end; ++e) {
        domain.sample(group, group.first + e, media, volumes);
        store(e, media);
        for (std::size_t p = 0; p < points; ++p) {
          point_mass[e * points + p] =
              static_cast<Real>(volumes[p] * domain.region.inertia(media[p]));
        }
      }
    });
  });
  const View<const LocalId> nodes = material.cells.node_of_point.on_host();
  mesh::for_each_point_by_node({nodes.data, nodes.size}, points,
                               [&](std::size_t i, LocalId node) { sums[node] += point_mass[i]; });
}

template <class Real>
void Body<Real>::add_faces(Matter matter, std::size_t b) {
  mesh::RawVector<Real>& own = mass[matter][b];
  const auto holds_fixed = [&](int face) {
    const Boundary* boundary = domain.region.boundary_at(face);
    return matter == Matter::solid ? boundary != nullptr && boundary->holds_solid
                                   : boundary == nullptr || boundary->holds_fluid;
  };
  for_each_face_point(domain, b, matter, holds_fixed, [&](const FacePoint& at) {
    own[at.node] = std::numeric_limits<Real>::infinity();
  });

  mesh::RawVector<Sym3<Real>>& sums = damping[matter][b];
  sums.assign(domain.nodes_from(node_set::damped, matter, b), {});
  for (const Boundary& boundary : domain.region.boundaries) {
    if (!boundary.damping) continue;
    const auto points = face_points(domain, b, matter, one_of(boundary.faces));
    const auto terms = mesh::generated(points.size(), [&](std::size_t i) {
      const FacePoint& at = points[i];
      return cast<Real>(
          boundary.damping(domain.medium(b, at.element, at.point, at.position), at.area));
    });
    for (std::size_t i = 0; i < points.size(); ++i) {
      Sym3<Real>& sum = sums[points[i].node - (own.size() - sums.size())];
      sum = sum + terms[i];
    }
  }
}

/// Faces between two fluid elements cancel, which leaves those that face a solid.
template <class Real>
void Body<Real>::weigh_contacts() {
  const auto& gravity = domain.region.gravity;
  std::vector<std::vector<Vec3<Real>>> areas(domain.blocks.size());
  const auto area_at = [&](std::size_t b, LocalId node) -> Vec3<Real>& {
    return areas[b][node - domain.nodes.fluid[b].first_of_group[node_set::tracked]];
  };
  for (std::size_t b = 0; b < areas.size(); ++b) {
    const mesh::Block& block = domain.blocks[b];
    areas[b].resize(domain.nodes_from(node_set::tracked, Matter::fluid, b));
    for (std::size_t e = 0; e < block.elements.size(); ++e) {
      const auto touches = [&](LocalId node) { return is_contact(domain, b, node); };
      if (domain.matter_of(b, e) != Matter::fluid ||
          std::ranges::none_of(block.nodes_of(e), touches))
        continue;
      const auto add = [&](int point, const Point& x, const Point& area) {
        const LocalId node = block.nodes_of(e)[point];
        if (!touches(node)) return;
        area_at(b, domain.nodes.fluid[b].of_node[node]) +=
            cast<Real>(domain.region.fluid_weight(domain.medium(b, e, point, x)) * area);
      };
      for (int face = 0; face < 6; ++face) {
        if (block.elements[e].boundary[face] == mesh::no_boundary)
          mesh::for_each_face_point(domain.basis, block.elements[e], face, add);
      }
    }
  }
  assemble(Matter::fluid, areas);
  for (std::size_t b = 0; b < areas.size(); ++b) {
    const auto x = gravity ? mesh::node_positions(domain.blocks[b]) : std::vector<Point>{};
    codelets::Contact<Real>* next = contacts[b]->fill().data;
    for (const LocalId node : contact_nodes(domain, b)) {
      const LocalId fluid = domain.nodes.fluid[b].of_node[node];
      *next++ = {domain.nodes.solid[b].of_node[node], fluid, area_at(b, fluid),
                 cast<Real>(gravity ? gravity(mesh::length(x[node])) * x[node] : Point{})};
    }
  }
}

template <class Real>
void Body<Real>::assemble(Matter matter, const std::vector<View<Real>>& of_blocks,
                          int width) const {
  constexpr int at_once = 4;
  if (domain.dealing.blocks == 1 || !domain.has(matter)) return;
  runtime::Halo<Real> sums(domain.engine, domain.halo_plans[matter], assembly, at_once, at_once);
  std::vector<std::vector<Real>> shared(of_blocks.size());
  for (int first = 0; first < width; first += at_once) {
    const auto for_each_real = [&](const auto& visit) {
      for (std::size_t b = 0; b < shared.size(); ++b) {
        const std::size_t nodes = domain.nodes[matter][b].shared_ids.size();
        const View<Real> own = of_blocks[b].last(nodes * width);
        shared[b].resize(at_once * nodes);
        for (std::size_t i = 0; i < nodes; ++i) {
          for (int r = first; r < std::min(width, first + at_once); ++r)
            visit(own[i * width + r], shared[b][i * at_once + r - first]);
        }
      }
    };
    for_each_real([](const Real& own, Real& sent) { sent = own; });
    sums.sum_on_host(shared);
    for_each_real([](Real& own, const Real& sum) { own = sum; });
  }
}

template class Body<float>;
template class Body<double>;

}  // namespace starsem::waves
