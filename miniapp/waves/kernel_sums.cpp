#include "miniapp/waves/kernel_sums.hpp"

namespace starsem::waves {

template <class Real>
KernelSums<Real>::KernelSums(const Solid<Real>& solid)
    : solid_(solid), blocks_(solid.blocks().size()) {
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    const SolidBlock<Real>& block = solid.blocks()[b];
    for (const ElementRun<Real>* run : {&block.rim, &block.core}) {
      if (run->empty()) continue;
      blocks_[b].runs.push_back({run, Array<StrainProducts<Real>>(run->moduli.size())});
    }
    for (Run& run : blocks_[b].runs) solid.submit_copy(b, nullptr, run.sums);
    blocks_[b].inertia = Array<InertiaProducts<Real>>(block.nodes());
    solid.submit_copy(b, nullptr, blocks_[b].inertia);
  }
}

template <class Real>
void KernelSums<Real>::submit_step(const Snapshot<Real>& forward, const Snapshot<Real>& adjoint) {
  runtime::Graph& graph = solid_.engine().graph();
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    const runtime::Place& place = solid_.blocks()[b].place;
    graph.submit("kernel_elastic", place, [this, b, &forward, &adjoint](Task& task) {
      for (Run& run : blocks_[b].runs) {
        task.run(solid_.codelets().kernel_elastic,
                 {.elements = solid_.elements(task, *run.elements),
                  .displacement = task.read(forward.displacement[b]),
                  .adjoint_displacement = task.read(adjoint.displacement[b]),
                  .sums = task.modify(run.sums)});
      }
    });
    graph.submit("kernel_inertia", place, [this, b, &forward, &adjoint](Task& task) {
      task.run(solid_.codelets().kernel_inertia,
               {.displacement = task.read(forward.displacement[b]),
                .acceleration = task.read(forward.acceleration[b]),
                .adjoint_acceleration = task.read(adjoint.acceleration[b]),
                .sums = task.modify(blocks_[b].inertia)});
    });
  }
}

template <class Real>
Kernels KernelSums<Real>::download(double dt, double adjoint_scale) const {
  const double weight = dt / adjoint_scale;
  // stormer3 filters the force by 1 + (Δt²/12) ∂ₜ², which K_ρ must undo: ⟨a†, u − Δt² a/12⟩.
  const double filter = solid_.subdomain().problem.scheme == Scheme::stormer3 ? dt * dt / 12 : 0;
  std::vector<KernelIntegrals> integrals(blocks_.size());
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    integrals[b].strain.reserve(solid_.subdomain().blocks[b].node_of_point.size());
    for (const Run& run : blocks_[b].runs) {
      for (const StrainProducts<Real>& sum : run.sums.download()) {
        integrals[b].strain.push_back({weight * sum.dilatation, weight * sum.deviator});
      }
    }
    integrals[b].inertia.reserve(blocks_[b].inertia.size());
    for (const InertiaProducts<Real>& sum : blocks_[b].inertia.download()) {
      integrals[b].inertia.push_back({weight * (sum.displacement - filter * sum.acceleration),
                                      weight * sum.acceleration,
                                      weight / adjoint_scale * sum.adjoint_acceleration});
    }
  }
  return {solid_.subdomain(), std::move(integrals)};
}

template <class Real>
void KernelSums<Real>::save_to(SavedState& state) const {
  SavedTable& strain = state.at_points["strain_sums"] = {2};
  SavedTable& inertia = state.at_nodes["inertia_sums"] = {3};
  for (const Block& block : blocks_) {
    std::vector<double>& reals = strain.blocks.emplace_back();
    for (const Run& run : block.runs) append_reals<Real>(reals, run.sums);
    append_reals<Real>(inertia.blocks.emplace_back(), block.inertia);
  }
}

template <class Real>
void KernelSums<Real>::restore_from(const SavedState& state) {
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    const double* reals = state.at_points.at("strain_sums").blocks[b].data();
    for (Run& run : blocks_[b].runs) {
      upload_reals<Real>(run.sums, reals);
      reals += 2 * run.sums.size();
    }
    upload_reals<Real>(blocks_[b].inertia, state.at_nodes.at("inertia_sums").blocks[b].data());
  }
}

template class KernelSums<float>;
template class KernelSums<double>;

}  // namespace starsem::waves
