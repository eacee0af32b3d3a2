// The state of a wavefield. Its time step is in time_step.cpp.
#include "miniapp/waves/wavefield.hpp"

#include <algorithm>
#include <numeric>

#include "miniapp/runtime/parallel.hpp"

namespace starsem::waves {
namespace {

using codelets::Products;

/// E = (2M/Δt + C)⁻¹ C, by Cramer's rule.
template <class Real>
Sym3<Real> damping_factor(const Sym3<Real>& c, double mass, double dt) {
  const double s = dt / (2 * mass);
  const Point kx = s * Point{c.xx, c.xy, c.xz};
  const Point ky = s * Point{c.xy, c.yy, c.yz};
  const Point kz = s * Point{c.xz, c.yz, c.zz};
  const Point x = kx + Point{1, 0, 0};
  const Point y = ky + Point{0, 1, 0};
  const Point z = kz + Point{0, 0, 1};
  const auto entry = [determinant = dot(x, cross(y, z))](const Point& row, const Point& column) {
    return static_cast<Real>(dot(row, column) / determinant);
  };
  return {entry(cross(y, z), kx), entry(cross(z, x), ky), entry(cross(x, y), kz),
          entry(cross(z, x), kz), entry(cross(y, z), kz), entry(cross(y, z), ky)};
}

template <class Real>
Array<Sym3<Real>> damping_factors(const SolidBlock<Real>& block, double dt) {
  const std::size_t first = block.nodes() - block.damping.size();
  std::vector<Sym3<Real>> factors(block.damping.size());
  for (std::size_t i = 0; i < factors.size(); ++i) {
    factors[i] = damping_factor(block.damping[i], block.mass[first + i], dt);
  }
  return Array<Sym3<Real>>(factors);
}

template <class Real>
Array<Impulse<Real>> no_impulse(const SolidBlock<Real>& block) {
  std::vector<Impulse<Real>> impulse(block.nodes());
  for (std::size_t i = 0; i < impulse.size(); ++i) impulse[i].inverse_mass = 1 / block.mass[i];
  return Array<Impulse<Real>>(impulse);
}

template <class Real>
Array<Vec3<Real>> sampled(const Displacement& displacement, const mesh::Block& block) {
  std::vector<Vec3<Real>> values(block.node_count);
  const std::vector<Point> positions = mesh::node_positions(block);
  runtime::in_parallel(values.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) values[i] = cast<Real>(displacement(positions[i]));
  });
  return Array<Vec3<Real>>(values);
}

}  // namespace

template <class Real>
NodalField<Real> allocate_field(const Solid<Real>& solid) {
  NodalField<Real> field;
  for (const SolidBlock<Real>& block : solid.blocks()) {
    field.emplace_back(block.nodes()).allocate_on(block.place.worker);
  }
  return field;
}

template <class Real>
Wavefield<Real>::Wavefield(const Solid<Real>& solid, Scheme scheme, double dt, Tracking tracking,
                           const Displacement& initial)
    : solid_(solid),
      scheme_(scheme),
      dt_(static_cast<Real>(dt)),
      blocks_(solid.blocks().size()),
      halo_(solid.engine(), solid.subdomain().halo_plan, solid.codelets().assemble, 3, 4) {
  const bool tracks_all = tracking == Tracking::all_nodes || scheme == Scheme::stormer3;
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    const SolidBlock<Real>& constants = solid.blocks()[b];
    const std::size_t nodes = constants.nodes();
    const auto start_at_zero = [&](Array<Vec3<Real>>& array, std::size_t size) {
      array = Array<Vec3<Real>>(size);
      solid.submit_copy(b, nullptr, array);
    };

    Block& block = blocks_[b];
    if (initial) {
      block.displacement = sampled<Real>(initial, solid.subdomain().blocks[b]);
      block.displacement.allocate_on(constants.place.worker);
    } else {
      start_at_zero(block.displacement, nodes);
    }
    block.impulse = no_impulse(constants);
    block.impulse.allocate_on(constants.place.worker);
    start_at_zero(block.velocity,
                  tracks_all ? nodes : nodes - solid.subdomain().node_ranges[b].first_tracked);
    for (auto& past : block.history) start_at_zero(past, scheme == Scheme::stormer3 ? nodes : 0);
    block.damping = damping_factors(constants, dt);
    block.damping.allocate_on(constants.place.worker);
    block.products = Array<Products>(1 + (nodes - 1) / codelets::InnerProducts<Real>::chunk);
  }
}

template <class Real>
void Wavefield<Real>::submit_recombine(double a, double b, double c) {
  for (std::size_t i = 0; i < blocks_.size(); ++i) {
    const SolidBlock<Real>& solid = solid_.blocks()[i];
    solid_.engine().graph().submit("recombine", solid.place, [=, this, &solid](Task& task) {
      task.run(solid_.codelets().recombine,
               {static_cast<Real>(a), static_cast<Real>(b), static_cast<Real>(c),
                task.modify(blocks_[i].displacement), task.modify(blocks_[i].impulse),
                solid.ownership(task)});
    });
  }
}

template <class Real>
std::future<std::vector<Products>> Wavefield<Real>::submit_products() {
  std::vector<std::future<std::vector<Products>>> chunks;
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    const SolidBlock<Real>& solid = solid_.blocks()[b];
    Block& block = blocks_[b];
    solid_.engine().graph().submit(
        "inner_products", solid.place, [this, &solid, &block](Task& task) {
          task.run(solid_.codelets().inner_products,
                   {task.read(block.displacement), task.read(block.impulse), solid.ownership(task),
                    task.write(block.products)});
        });
    chunks.push_back(block.products.download_later());
  }
  return std::async(std::launch::deferred, [chunks = std::move(chunks)]() mutable {
    std::vector<Products> of_block;
    for (auto& arriving : chunks) {
      const std::vector<Products> sums = arriving.get();
      of_block.push_back(std::accumulate(sums.begin(), sums.end(), Products{}));
    }
    return of_block;
  });
}

template <class Real>
Products Wavefield<Real>::products() {
  const Subdomain& subdomain = solid_.subdomain();
  const std::vector<Products> own = submit_products().get();
  std::vector<double> all(std::size_t{3} * subdomain.dealing.blocks);
  for (std::size_t b = 0; b < own.size(); ++b) {
    std::memcpy(&all[std::size_t{3} * subdomain.blocks[b].id], &own[b], sizeof(Products));
  }
  all = solid_.engine().world().sum(all);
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
Array<Vec3<Real>>& Wavefield<Real>::state_field(std::size_t b, std::size_t field) {
  Block& block = blocks_[b];
  return field == 0 ? block.displacement : field == 1 ? block.velocity : block.history[field - 2];
}

template <class Real>
void Wavefield<Real>::submit_save(std::span<NodalField<Real>> checkpoint) {
  for (std::size_t field = 0; field < checkpoint.size(); ++field) {
    for (std::size_t b = 0; b < blocks_.size(); ++b) {
      solid_.submit_copy(b, &state_field(b, field), checkpoint[field][b]);
    }
  }
}

template <class Real>
void Wavefield<Real>::submit_restore(std::span<const NodalField<Real>> checkpoint) {
  for (std::size_t field = 0; field < checkpoint.size(); ++field) {
    for (std::size_t b = 0; b < blocks_.size(); ++b) {
      solid_.submit_copy(b, &checkpoint[field][b], state_field(b, field));
    }
  }
}

template NodalField<float> allocate_field(const Solid<float>&);
template NodalField<double> allocate_field(const Solid<double>&);
template class Wavefield<float>;
template class Wavefield<double>;

}  // namespace starsem::waves
