// The state of a wavefield. Its time step is in time_step.cpp.
#include "miniapp/waves/stepping/wavefield.hpp"

#include <algorithm>
#include <numeric>

#include "miniapp/runtime/machine/parallel.hpp"

namespace starsem::waves {
namespace {

using codelets::Products;

/// E = (2M/Δt + C)⁻¹ C, by Cramer's rule.
template <class Real>
Sym3<double> damping_factor(const NodalConstants<Real>& own, std::size_t node, double dt) {
  const Sym3<double> k = (dt / 2 / own.mass[node]) * cast<double>(own.surface(node).damping);
  const Point kx{k.xx, k.xy, k.xz};
  const Point ky{k.xy, k.yy, k.yz};
  const Point kz{k.xz, k.yz, k.zz};
  const Point x = kx + Point{1, 0, 0};
  const Point y = ky + Point{0, 1, 0};
  const Point z = kz + Point{0, 0, 1};
  return (1 / dot(x, cross(y, z))) * Sym3<double>{dot(cross(y, z), kx), dot(cross(z, x), ky),
                                                  dot(cross(x, y), kz), dot(cross(z, x), kz),
                                                  dot(cross(y, z), kz), dot(cross(y, z), ky)};
}

template <class Real>
std::vector<Real> damping_factors(const NodalConstants<Real>& own, Matter matter, double dt) {
  std::vector<Real> reals;
  for (std::size_t node = own.nodes() - own.damped; node < own.nodes(); ++node) {
    const Sym3<Real> factor = cast<Real>(damping_factor(own, node, dt));
    for (int i = 0; i < (matter == Matter::solid ? 6 : 1); ++i) reals.push_back(factor[i]);
  }
  return reals;
}

/// B⁻¹ = (I − E)/M; or with rotation, across its axis, has 1/(M(1 + Ω²Δt²)) on the diagonal.
template <class Real>
Array<codelets::OceanNode<Real>> ocean_nodes(const NodalConstants<Real>& own, double dt,
                                             double spin) {
  std::vector<codelets::OceanNode<Real>> nodes;
  for (std::size_t node = own.first_tracked(); node < own.nodes(); ++node) {
    const double water = own.surface(node).ocean_mass;
    if (water == 0) continue;
    const Point area = cast<double>(own.surface(node).area);
    const Point n = (1 / mesh::length(area)) * area;
    const double deflected = (1 - n.z * n.z) * spin * spin / (1 + spin * spin);
    const double mobility =
        (1 - dot(n, damping_factor(own, node, dt) * n) - deflected) / own.mass[node];
    nodes.push_back(
        {static_cast<LocalId>(node), cast<Real>(std::sqrt(water / (1 + water * mobility)) * n)});
  }
  return Array<codelets::OceanNode<Real>>(nodes);
}

/// 1/M as the last of every `stride` reals.
template <class Real>
Array<Real> inverse_masses(const NodalConstants<Real>& own, int stride) {
  std::vector<Real> reals(stride * own.nodes());
  for (std::size_t node = 0; node < own.nodes(); ++node)
    reals[stride * (node + 1) - 1] = 1 / own.mass[node];
  return Array<Real>(reals);
}

template <class Real>
Array<Real> sampled(const Body<Real>& body, std::size_t b, Matter matter, const Initial& initial) {
  const NodalConstants<Real>& own = body.blocks()[b][matter];
  const codelets::NodalLayout layout = layouts[matter];
  std::vector<Real> values(layout.components * own.nodes());
  const std::vector<Point> positions = mesh::node_positions(body.domain().blocks[b]);
  runtime::in_parallel(positions.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const LocalId node = body.domain().nodes[matter][b].of_node[i];
      if (node == mesh::NodeSubset::absent || std::isinf(own.mass[node])) continue;
      const Point value = matter == Matter::solid ? initial.displacement(positions[i])
                                                  : Point{initial.potential(positions[i]), 0, 0};
      for (int c = 0; c < layout.components; ++c)
        values[layout.in_field(node, c)] = static_cast<Real>(value[c]);
    }
  });
  return Array<Real>(values);
}

template <class Real>
runtime::Halo<Real> halo_for(const Body<Real>& body, Matter matter) {
  return {body.engine(), body.domain().halo_plans[matter], body.codelets().assemble,
          layouts[matter].components, layouts[matter].stride};
}

/// `field` and `impulse` are the task's views of those of `own`.
template <class Real, class Number>
codelets::NodalArrays<Real, Number> nodal_arrays(Task& task, const NodalConstants<Real>& constants,
                                                 Matter matter,
                                                 const typename Wavefield<Real>::Nodal& own,
                                                 View<Number> field, View<Number> impulse) {
  return {layouts[matter],
          field,
          impulse,
          matter == Matter::solid ? View<const Real>(impulse.last(impulse.size - 3))
                                  : task.read(own.inverse_mass),
          {constants.nodes() - constants.shared_nodes(), task.read(constants.owns_shared)}};
}

}  // namespace

template <class Real>
Wavefield<Real>::Wavefield(const Body<Real>& body, const WavefieldOptions& options)
    : body_(body),
      scheme_(options.scheme),
      dt_(static_cast<Real>(options.dt)),
      spin_(static_cast<Real>(options.sense * body.problem().rotation * options.dt)),
      relaxation_(options.relaxes ? body.problem().attenuation.template relaxation<Real>(options.dt)
                                  : Relaxation<Real>{}),
      blocks_(body.blocks().size()),
      halos_{halo_for(body, Matter::solid), halo_for(body, Matter::fluid)} {
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    const BodyBlock<Real>& constants = body.blocks()[b];
    for (const Matter matter : matters) {
      if (constants[matter].nodes() > 0) start(b, matter, options);
    }
    blocks_[b].ocean = ocean_nodes(constants.solid, options.dt, spin_);
    blocks_[b].memory.resize(constants.runs.size());
    blocks_[b].coriolis.resize(constants.runs.size());
    for (std::size_t r = 0; r < constants.runs.size(); ++r) {
      if (spin_ != 0 && constants.runs[r].kind == Kind::fluid)
        body.submit_zeros(b, blocks_[b].coriolis[r], 2 * constants.runs[r].plane_items());
      const auto [planes, range] =
          StoredStrains<Real>::sizes(body, constants.runs[r], relaxation_.solids);
      body.submit_zeros(b, blocks_[b].memory[r].planes, planes);
      body.submit_zeros(b, blocks_[b].memory[r].range, range);
    }
  }
}

template <class Real>
void Wavefield<Real>::start(std::size_t b, Matter matter, const WavefieldOptions& options) {
  const NodalConstants<Real>& constants = body_.blocks()[b][matter];
  const runtime::Worker& worker = body_.blocks()[b].place.worker;
  const bool is_solid = matter == Matter::solid;
  const std::size_t nodes = constants.nodes();
  const std::size_t components = layouts[matter].components;
  Nodal& own = blocks_[b][matter];

  if (is_solid ? options.initial.displacement != nullptr : options.initial.potential != nullptr) {
    own.field = sampled(body_, b, matter, options.initial);
    own.field.allocate_on(worker);
  } else {
    body_.submit_zeros(b, own.field, components * nodes);
  }
  Array<Real>& with_mass = is_solid ? own.impulse : own.inverse_mass;
  with_mass = inverse_masses(constants, layouts[matter].stride);
  with_mass.allocate_on(worker);
  if (!is_solid) body_.submit_zeros(b, own.impulse, nodes);

  const bool tracks_all = options.tracking == Tracking::all_nodes || scheme_ == Scheme::stormer3 ||
                          (is_solid && spin_ != 0);
  body_.submit_zeros(b, own.velocity,
                     components * (tracks_all ? nodes : constants.surfaces.size()));
  const std::size_t history =
      is_solid && body_.stores_halves() ? reals_for<Real, HalfVec3>(nodes) : components * nodes;
  for (Array<Real>& past : own.history)
    body_.submit_zeros(b, past, scheme_ == Scheme::stormer3 ? history : 0);
  const std::vector<Real> damping = damping_factors(constants, matter, options.dt);
  if (is_solid) {
    UpdateSolid<Real> on_host{};
    on_host.damping = view_of(damping).template as<const Sym3<Real>>();
    blocks_[b].for_update =
        body_.codelets().update_solid.prepare(on_host, body_.engine().devices_of(b));
  }
  own.damping = Array<Real>(damping);
  own.damping.allocate_on(worker);
  own.products = Array<Products>(1 + (nodes - 1) / codelets::InnerProducts<Real>::chunk);
}

template <class Real>
void Wavefield<Real>::submit_recombine(double a, double b, double c) {
  for (const Matter matter : matters) {
    submit_for_blocks("recombine", matter, [=, this](Task& task, std::size_t i) {
      Nodal& own = blocks_[i][matter];
      task.run(body_.codelets().recombine,
               {static_cast<Real>(a), static_cast<Real>(b), static_cast<Real>(c),
                nodal_arrays(task, body_.blocks()[i][matter], matter, own, task.modify(own.field),
                             task.modify(own.impulse))});
    });
  }
}

/// The result has the products over each of this rank's blocks.
template <class Real>
std::future<std::vector<Products>> Wavefield<Real>::submit_products() {
  std::vector<std::pair<std::size_t, std::future<std::vector<Products>>>> chunks;
  for (const Matter matter : matters) {
    submit_for_blocks("inner_products", matter, [this, matter](Task& task, std::size_t b) {
      Nodal& own = blocks_[b][matter];
      task.run(body_.codelets().inner_products,
               {nodal_arrays(task, body_.blocks()[b][matter], matter, own, task.read(own.field),
                             task.read(own.impulse)),
                task.write(own.products)});
    });
    for (std::size_t b = 0; b < blocks_.size(); ++b)
      chunks.emplace_back(b, blocks_[b][matter].products.download_later());
  }
  return std::async(std::launch::deferred,
                    [chunks = std::move(chunks), count = blocks_.size()]() mutable {
                      std::vector<Products> of_block(count);
                      for (auto& [b, arriving] : chunks) {
                        const std::vector<Products> sums = arriving.get();
                        of_block[b] = std::accumulate(sums.begin(), sums.end(), of_block[b]);
                      }
                      return of_block;
                    });
}

template <class Real>
Products Wavefield<Real>::products() {
  const Domain& domain = body_.domain();
  const std::vector<Products> own = submit_products().get();
  std::vector<double> all(std::size_t{3} * domain.dealing.blocks);
  for (std::size_t b = 0; b < own.size(); ++b) {
    std::memcpy(&all[std::size_t{3} * domain.blocks[b].id], &own[b], sizeof(Products));
  }
  all = body_.engine().world().sum(all);
  const View<Products> of_block = view_of(all).as<Products>();
  return std::accumulate(of_block.begin(), of_block.end(), Products{});
}

template <class Real>
std::future<bool> Wavefield<Real>::submit_health_check() {
  return std::async(std::launch::deferred, [products = submit_products()]() mutable {
    return std::ranges::all_of(products.get(), [](const Products& sums) {
      return std::isfinite(sums.displacement + sums.impulse);
    });
  });
}

template <class Real>
std::vector<Array<Real>*> Wavefield<Real>::arrays(std::size_t b) {
  std::vector<Array<Real>*> all;
  for (const Matter matter : matters) {
    Nodal& own = blocks_[b][matter];
    all.insert(all.end(), {&own.field, &own.velocity, &own.history[0], &own.history[1]});
  }
  for (StoredStrains<Real>& memory : blocks_[b].memory)
    all.insert(all.end(), {&memory.planes, &memory.range});
  for (Array<Real>& coriolis : blocks_[b].coriolis) all.push_back(&coriolis);
  return all;
}

template class Wavefield<float>;
template class Wavefield<double>;

}  // namespace starsem::waves
