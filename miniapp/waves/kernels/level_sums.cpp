// The sub-steps of each level add c Δt² K to M, but for terms in Δt⁴. So a change of an element's
// stiffness changes its inertia too, and its kernels take u† + Σc Δt² a† in place of u†.
#include "codelets/waves/update/substeps.hpp"
#include "miniapp/waves/domain/levels/levels.hpp"
#include "miniapp/waves/kernels/kernel_sums.hpp"
#include "miniapp/waves/stepping/substeps.hpp"

namespace starsem::waves {

template <class Real>
void KernelSums<Real>::add_levels() {
  const Levels<Real>& levels = *forward_.body.levels;
  const auto pick = domain_.codelet<codelets::PickNodes<Real>>();
  const auto elastic = domain_.codelet<KernelElastic<Real>>(levels.depth.solid > 0);
  for (std::size_t b = 0, owner = 0; b < levels.parts.solid.size(); ++b) {
    const auto& part = levels.parts.solid[b];
    if (part.runs.empty()) continue;
    const auto& u = forward_.solids[b].saved_value;
    const auto& change = adjoint_.fields.template find<Vec3<Real>>(fine_change_name, b);
    auto& picked = declare<Vec3<Real>>("picked", domain_.list(b, part.nodes.size()), Role::scratch);
    const auto add_action = [&](Action action) {
      add(b, "kernel_levels", std::move(action), Moment::after_update);
    };
    add_action([&, pick](Task& task, const Meeting& at) {
      task.run(pick,
               {task.read(part.nodes_on_worker), task.read(at.forward[u]), task.write(picked)});
    });
    for (const auto& run : part.runs) {
      Extent points = domain_.at_points(b, run.elements);
      points.owner = owner++;
      auto& sums = declare<StrainProducts<Real>>("level_sums", points);
      add_action([&, elastic](Task& task, const Meeting& /*at*/) {
        task.run(elastic, {levels.elements(task, run), task.read(picked), task.read(change),
                           task.modify(sums)});
      });
    }
  }
}

/// A fluid's own sums have the product with the accelerations already.
template <class Real>
void KernelSums<Real>::settle_levels(KernelIntegrals::Reals& products, double weight) const {
  const Levels<Real>& levels = *forward_.body.levels;
  const double dt = forward_.options.dt;
  const std::size_t points = domain_.basis.points_per_element();
  const auto sums_of = [&](std::size_t b, std::size_t element, std::size_t reals) {
    const Group& group = domain_.group_of(b, element);
    return &products[group.index][(element - group.first) * points * reals];
  };
  for (std::size_t b = 0, owner = 0; b < levels.parts.solid.size(); ++b) {
    for (const auto& run : levels.parts.solid[b].runs) {
      const std::vector<double> terms =
          reals_of("level_sums", owner++, weight * levels.grading.factor(run.level) * dt);
      for (auto term = terms.begin(); const LocalId e : run.elements) {
        for (double& sum : std::span(sums_of(b, e, 2), 2 * points)) sum += *term++;
      }
    }
  }
  for (std::size_t b = 0; b < levels.parts.fluid.size(); ++b) {
    for (const auto& run : levels.parts.fluid[b].runs) {
      const double factor = levels.grading.factor(run.level) * dt * dt;
      for (const LocalId e : run.elements) {
        double* sums = sums_of(b, e, 4);
        for (std::size_t i = 0; i < 4 * points; i += 4) sums[i] += factor * sums[i + 1];
      }
    }
  }
}

template void KernelSums<float>::add_levels();
template void KernelSums<double>::add_levels();
template void KernelSums<float>::settle_levels(KernelIntegrals::Reals&, double) const;
template void KernelSums<double>::settle_levels(KernelIntegrals::Reals&, double) const;

}  // namespace starsem::waves
