// The passes over a whole wavefield that lie outside the time step.
#include <numeric>

#include "miniapp/waves/stepping/wavefield.hpp"

namespace starsem::waves {

using codelets::Products;

template <class Real>
void Wavefield<Real>::prepare_products() {
  for (const Matter matter : matters) {
    for (const mesh::Nodes& nodes : domain.nodes[matter]) {
      constexpr std::size_t chunk = codelets::InnerProducts<Real>::chunk;
      const Extent chunks =
          domain.list(weighings_[matter].size(), (nodes.node_count + chunk - 1) / chunk);
      weighings_[matter].push_back(
          {&fields.declare("owns_shared", chunks.place, mesh::owned_shared_nodes(nodes)),
           {&fields.declare<Products>("even_products", Role::scratch, chunks),
            &fields.declare<Products>("odd_products", Role::scratch, chunks)}});
    }
  }
}

/// `value` and `impulse` are the task's views of those of `own`, as plain reals.
template <class Real>
template <class Own, class Number>
codelets::NodalArrays<Real, Number> Wavefield<Real>::nodal_arrays(Task& task, const Own& own,
                                                                  View<Number> value,
                                                                  View<Number> impulse) const {
  const Field<std::uint8_t>& owns = *weighings_[Own::matter][own.block].owns_shared;
  return {Own::layout,
          value,
          impulse,
          Own::is_solid ? View<const Real>(impulse.last(impulse.size - 3))
                        : task.read(own.inverse_mass),
          {own.value.size() - owns.size(), task.read(owns)}};
}

template <class Real>
void Wavefield<Real>::submit_recombine(double a, double b, double c) {
  const auto recombine = domain.codelet<codelets::Recombine<Real>>();
  for_each_unknown([&](const auto& own) {
    domain.engine.graph().submit(
        "recombine", domain.engine.place_of(own.block), [=, this, &own](Task& task) {
          task.run(recombine, {static_cast<Real>(a), static_cast<Real>(b), static_cast<Real>(c),
                               nodal_arrays(task, own, task.modify(own.value).template as<Real>(),
                                            own.impulse_reals(task))});
        });
  });
}

/// The result has the products over each of this rank's blocks.
template <class Real>
std::future<std::vector<Products>> Wavefield<Real>::submit_products(double fluid_weight) {
  const auto weigh = domain.codelet<codelets::InnerProducts<Real>>();
  const int side = weighing_side_ = 1 - weighing_side_;
  for_each_unknown([&]<class Own>(const Own& own) {
    const auto sum = [=, this, &own](Task& task) {
      task.run(weigh, {nodal_arrays(task, own, task.read(own.value).template as<const Real>(),
                                    task.read(own.impulse).template as<const Real>()),
                       task.write(*weighings_[Own::matter][own.block].sums[side])});
    };
    domain.engine.graph().submit("inner_products", domain.engine.place_of(own.block), sum,
                                 runtime::Priority::urgent);
  });
  std::vector<std::future<std::vector<Products>>> chunks;
  for (const Matter matter : matters) {
    for (const Weighing& own : weighings_[matter])
      chunks.push_back(own.sums[side]->download_later());
  }
  return std::async(std::launch::deferred, [fluid_weight, chunks = std::move(chunks)]() mutable {
    std::vector<Products> of_block(chunks.size() / matters.size());
    for (std::size_t i = 0; i < chunks.size(); ++i) {
      const double w = i < of_block.size() ? 1 : fluid_weight;
      Products& total = of_block[i % of_block.size()];
      for (const Products& sums : chunks[i].get())
        total = total + Products{w * sums.displacement, w * sums.mixed, w * sums.impulse};
    }
    return of_block;
  });
}

template <class Real>
Products Wavefield<Real>::products(double fluid_weight) {
  const std::vector<Products> own = submit_products(fluid_weight).get();
  std::vector<double> all(std::size_t{3} * domain.dealing.blocks);
  for (std::size_t b = 0; b < own.size(); ++b)
    view_of(all).as<Products>()[domain.blocks[b].id] = own[b];
  all = domain.engine.world().sum(all);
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

#define STARSEM_INNER_PRODUCTS_OF(Real)                                    \
  template void Wavefield<Real>::prepare_products();                       \
  template void Wavefield<Real>::submit_recombine(double, double, double); \
  template Products Wavefield<Real>::products(double);                     \
  template std::future<bool> Wavefield<Real>::submit_health_check()

STARSEM_INNER_PRODUCTS_OF(float);
STARSEM_INNER_PRODUCTS_OF(double);

}  // namespace starsem::waves
