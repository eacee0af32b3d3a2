#include "miniapp/waves/kernels/kernel_sums.hpp"

#include <algorithm>

namespace starsem::waves {
namespace {

template <class Real>
View<const Vec3<Real>> vectors(Task& task, const Array<Real>& array) {
  return task.read(array).template as<const Vec3<Real>>();
}

template <class Real>
std::vector<double> weighted(const Array<Real>& sums, double weight) {
  const std::vector<Real> reals = sums.download();
  std::vector<double> integrals(reals.size());
  std::ranges::transform(reals, integrals.begin(), [&](Real sum) { return weight * sum; });
  return integrals;
}

}  // namespace

template <class Real>
KernelSums<Real>::KernelSums(const Body<Real>& body, bool wants_anisotropy)
    : body_(body),
      has_anisotropy_(wants_anisotropy || of_.kinds.has_anisotropy()),
      blocks_(body.blocks().size()),
      planet_(body) {
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    const BodyBlock<Real>& block = body.blocks()[b];
    body.submit_zeros(b, blocks_[b].inertia, 3 * block.solid.nodes());
    blocks_[b].runs.resize(block.runs.size());
    for (std::size_t r = 0; r < block.runs.size(); ++r) {
      const std::size_t points = block.runs[r].points();
      Run& run = blocks_[b].runs[r];
      if (block.runs[r].kind == Kind::fluid) {
        body.submit_zeros(b, run.fluid_products, 4 * points);
        continue;
      }
      body.submit_zeros(b, run.solid_products, 2 * points);
      if (has_anisotropy_ || attenuates(block.runs[r].kind))
        body.submit_zeros(b, run.adjoint_strain, strain_planes * block.runs[r].plane_items());
      if (!has_anisotropy_) continue;
      body.submit_zeros(b, run.strain, strain_planes * block.runs[r].plane_items());
      body.submit_zeros(b, run.anisotropic_products,
                        stiffness_entries * block.runs[r].plane_items());
    }
  }
}

template <class Real>
template <class Takes, class Add>
void KernelSums<Real>::submit_for_runs(const char* name, std::size_t b, const Takes& takes,
                                       const Add& add) {
  const BodyBlock<Real>& block = body_.blocks()[b];
  if (std::ranges::none_of(block.runs, takes, &ElementRun<Real>::kind)) return;
  body_.engine().graph().submit(name, block.place, [=, this, &block](Task& task) {
    for (std::size_t r = 0; r < block.runs.size(); ++r) {
      if (takes(block.runs[r].kind)) add(task, block.runs[r], blocks_[b].runs[r], r);
    }
  });
}

template <class Real>
void KernelSums<Real>::submit_solid(std::size_t b, const typename Snapshot<Real>::Block& forward,
                                    const typename Snapshot<Real>::Block& adjoint) {
  const int points = of_.basis.points_per_element();
  const auto is_anisotropic = [this](Kind kind) { return has_anisotropy_ && kind != Kind::fluid; };
  submit_for_runs(
      "strain", b, [=](Kind kind) { return is_anisotropic(kind) || attenuates(kind); },
      [&, this](Task& task, const ElementRun<Real>& run, Run& own, std::size_t /*r*/) {
        task.run(strain_, {run.elements(task), vectors(task, adjoint.solid.field),
                           task.write(own.adjoint_strain)});
        if (own.strain.empty()) return;
        task.run(strain_,
                 {run.elements(task), vectors(task, forward.solid.field), task.write(own.strain)});
      });
  submit_for_runs(
      "kernel_anisotropic", b, is_anisotropic,
      [this, points](Task& task, const ElementRun<Real>& /*run*/, Run& own, std::size_t /*r*/) {
        task.run(anisotropic_, {points, task.read(own.strain), task.read(own.adjoint_strain),
                                task.modify(own.anisotropic_products)});
      });
  viscoelastic_.use([&]<class Stored>(const auto& codelet, Stored) {
    submit_for_runs(
        KernelViscoelastic<Real, Stored>::name, b, attenuates,
        [&codelet, &forward, points](Task& task, const ElementRun<Real>& /*run*/, Run& own,
                                     std::size_t r) {
          task.run(codelet,
                   {.points = points,
                    .felt_strain =
                        task.read(forward.felt_strain[r].planes).template as<const Pair<Stored>>(),
                    .range = task.read(forward.felt_strain[r].range),
                    .adjoint_strain = task.read(own.adjoint_strain),
                    .sums = task.modify(own.solid_products).template as<StrainProducts<Real>>()});
        });
  });
  submit_for_runs(
      "kernel_elastic", b, [](Kind kind) { return kind != Kind::fluid && !attenuates(kind); },
      [&, this](Task& task, const ElementRun<Real>& run, Run& own, std::size_t /*r*/) {
        task.run(elastic_,
                 {.elements = run.elements(task),
                  .displacement = vectors(task, forward.solid.field),
                  .adjoint_displacement = vectors(task, adjoint.solid.field),
                  .sums = task.modify(own.solid_products).template as<StrainProducts<Real>>()});
      });
  body_.engine().graph().submit(
      "kernel_inertia", body_.blocks()[b].place, [this, b, &forward, &adjoint](Task& task) {
        task.run(inertia_,
                 {.displacement = vectors(task, forward.solid.field),
                  .acceleration = vectors(task, forward.solid.acceleration),
                  .adjoint_acceleration = vectors(task, adjoint.solid.acceleration),
                  .sums = task.modify(blocks_[b].inertia).template as<InertiaProducts<Real>>()});
      });
}

template <class Real>
void KernelSums<Real>::submit_step(const Snapshot<Real>& forward, const Snapshot<Real>& adjoint,
                                   Wavefield<Real>& adjoint_field) {
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    if (!blocks_[b].inertia.empty()) submit_solid(b, forward.blocks[b], adjoint.blocks[b]);
    submit_for_runs(
        "kernel_acoustic", b, [](Kind kind) { return kind == Kind::fluid; },
        [this, b, &forward, &adjoint](Task& task, const ElementRun<Real>& run, Run& own,
                                      std::size_t /*r*/) {
          task.run(acoustic_,
                   {.elements = run.elements(task),
                    .potential = task.read(forward.blocks[b].fluid.field),
                    .acceleration = task.read(forward.blocks[b].fluid.acceleration),
                    .adjoint_acceleration = task.read(adjoint.blocks[b].fluid.acceleration),
                    .sums = task.modify(own.fluid_products).template as<FluidProducts<Real>>()});
        });
  }
  planet_.submit_step(forward, adjoint, adjoint_field);
}

template <class Real>
Kernels KernelSums<Real>::download(double dt, std::int64_t stride, double forward_scale,
                                   double adjoint_scale) const {
  const double weight = dt * static_cast<double>(stride) / (forward_scale * adjoint_scale);
  // stormer3 filters the force by 1 + (Δt²/12) ∂ₜ², which K_ρ must undo: ⟨a†, u − Δt² a/12⟩.
  const double filter = of_.problem.scheme == Scheme::stormer3 ? dt * dt / 12 : 0;
  // FluidProducts begin as InertiaProducts do.
  const auto correct = [&](double* products) {
    products[0] -= filter * products[1];
    products[2] *= forward_scale / adjoint_scale;
  };
  std::vector<KernelIntegrals> integrals(blocks_.size());
  PointValues planet = planet_.density_kernel(weight);
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    integrals[b].planet = std::move(planet[b]);
    for (std::size_t r = 0; r < blocks_[b].runs.size(); ++r) {
      const Run& run = blocks_[b].runs[r];
      std::vector<double> products = weighted(run.fluid_products, weight);
      for (std::size_t i = 0; i < products.size(); i += 4) correct(&products[i]);
      if (products.empty()) products = weighted(run.solid_products, weight);
      integrals[b].runs.push_back({body_.blocks()[b].runs[r].first, std::move(products),
                                   weighted(run.anisotropic_products, weight)});
    }
    integrals[b].inertia = weighted(blocks_[b].inertia, weight);
    for (std::size_t i = 0; i < integrals[b].inertia.size(); i += 3)
      correct(&integrals[b].inertia[i]);
  }
  const int count = !has_anisotropy_            ? kernel::c11
                    : of_.problem.is_transverse ? kernel::count
                                                : kernel::vpv;
  return {of_, count, std::move(integrals)};
}

template <class Real>
void KernelSums<Real>::exchange_with(Archive<Real> archive) {
  const auto at_points = [&](const char* name, std::size_t columns, Array<Real> Run::* sums,
                             std::size_t planes = 0) {
    archive.at_points(
        {.name = name, .columns = columns, .planes = planes},
        [&](std::size_t b, std::size_t r) -> auto& { return blocks_[b].runs[r].*sums; });
  };
  planet_.exchange_with(archive);
  if (of_.kinds.has(Matter::fluid)) at_points("fluid_sums", 4, &Run::fluid_products);
  if (!of_.kinds.has(Matter::solid)) return;
  at_points("strain_sums", 2, &Run::solid_products);
  if (has_anisotropy_)
    at_points("anisotropic_sums", stiffness_entries, &Run::anisotropic_products, stiffness_entries);
  archive.at_nodes({"inertia_sums", 3}, Matter::solid,
                   [&](std::size_t b) -> auto& { return blocks_[b].inertia; });
}

template class KernelSums<float>;
template class KernelSums<double>;

}  // namespace starsem::waves
