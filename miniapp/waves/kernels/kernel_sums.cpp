#include "miniapp/waves/kernels/kernel_sums.hpp"

#include "starsem/operations/kernel_elastic.hpp"
#include "starsem/operations/kernel_strain.hpp"
#include "starsem/operations/strain.hpp"

namespace starsem::waves {

template <class Real>
KernelSums<Real>::KernelSums(const Wavefield<Real>& forward, const Wavefield<Real>& adjoint,
                             bool wants_anisotropy)
    : fields(forward.domain.engine),
      carried(forward.domain.engine),
      forward_(forward),
      adjoint_(adjoint),
      has_anisotropy_(wants_anisotropy || domain_.has(&Rheology::is_anisotropic)) {
  if (domain_.has(Matter::solid)) add_solids();
  if (domain_.has(Matter::fluid)) add_fluids();
  if (domain_.region.gravity) add_gravity();
  if (domain_.region.rotation != 0) add_rotation();
  if (forward.body.levels) add_levels();
}

template <class Real>
void KernelSums<Real>::add(std::size_t block, const char* name, Action action, Moment moment) {
  auto job = std::ranges::find(jobs_[block], name, &Job::name);
  if (job == jobs_[block].end()) job = jobs_[block].insert(job, {name, moment, {}});
  job->actions.push_back(std::move(action));
}

template <class Real>
void KernelSums<Real>::start() {
  fields.reset();
  if (takes_batches()) carried.reset();
}

template <class Real>
void KernelSums<Real>::submit_step(const Meeting& meeting, Moment moment) {
  if (is_by_parts_ && !takes_batches()) settle_parts(meeting);
  for (std::size_t b = 0; b < jobs_.size(); ++b) {
    for (const Job& job : jobs_[b]) {
      if (job.moment != moment) continue;
      domain_.engine.graph().submit(job.name, domain_.engine.place_of(b),
                                    [&job, meeting](Task& task) {
                                      for (const Action& action : job.actions)
                                        action(task, meeting);
                                    });
    }
  }
}

template <class Real>
void KernelSums<Real>::add_solids() {
  const auto is_lossless = [](const Rheology* own) {
    return own->matter == Matter::solid && !own->attenuates;
  };
  const bool has_loss = domain_.has(&Rheology::attenuates);
  const auto elastic =
      domain_.codelet<KernelElastic<Real>>(std::ranges::any_of(domain_.rheologies, is_lossless));
  const auto strain = domain_.codelet<Strain<Real>>(has_anisotropy_ || has_loss);
  const auto anisotropic = domain_.codelet<KernelAnisotropic<Real>>(has_anisotropy_);
  for (const auto& material : forward_.body.materials) {
    const Cells<Real>& cells = material->cells;
    const Group& group = cells.group;
    if (group.matter() != Matter::solid || group.is_in_pml()) continue;
    const auto& u = forward_.solids[group.block].saved_value;
    const auto& u_adjoint = adjoint_.solids[group.block].value;
    const Extent planes = domain_.in_planes(group, strain_planes);
    auto& own = declare<Pair<Real>>("strain", planes.only_if(has_anisotropy_), Role::scratch);
    auto& other = declare<Pair<Real>>("adjoint_strain",
                                      planes.only_if(has_anisotropy_ || group.rheology->attenuates),
                                      Role::scratch);
    if (!other.empty()) {
      add(group.block, "strain", [&, strain](Task& task, const Meeting& at) {
        task.run(strain, {cells.elements(task), task.read(u_adjoint), task.write(other)});
        if (own.empty()) return;
        task.run(strain, {cells.elements(task), task.read(at.forward[u]), task.write(own)});
      });
    }
    if (has_anisotropy_) {
      auto& sums = declare<Real>("anisotropic_sums", domain_.in_planes(group, stiffness_entries));
      add(group.block, "kernel_anisotropic", [&, anisotropic](Task& task, const Meeting& /*at*/) {
        task.run(anisotropic, {cells.basis.points_per_element(), task.read(own), task.read(other),
                               task.modify(sums)});
      });
    }
    auto& sums = declare<StrainProducts<Real>>("strain_sums", domain_.at_points(group));
    if (group.rheology->attenuates) continue;
    add(group.block, "kernel_elastic", [&, elastic](Task& task, const Meeting& at) {
      task.run(elastic, {cells.elements(task), task.read(at.forward[u]), task.read(u_adjoint),
                         task.modify(sums)});
    });
  }
  if (has_loss) domain_.stores_halves() ? add_felt_strains<Half>() : add_felt_strains<Real>();
  add_inertia();
}

template <class Real>
template <class Stored>
void KernelSums<Real>::add_felt_strains() {
  using Kernel = KernelViscoelastic<Real, Stored>;
  const auto viscoelastic = domain_.codelet<Kernel>();
  for (const Group& group : domain_.groups) {
    if (!group.rheology->attenuates || group.is_in_pml()) continue;
    const auto& felt = forward_.fields.template find<Pair<Stored>>("felt_strain", group.index);
    const auto& range = forward_.fields.template find<Real>("felt_range", group.index);
    const auto& other = fields.find<Pair<Real>>("adjoint_strain", group.index);
    auto& sums = fields.find<StrainProducts<Real>>("strain_sums", group.index);
    add(group.block, Kernel::name, [&, this, viscoelastic](Task& task, const Meeting& at) {
      task.run(viscoelastic, {.points = domain_.basis.points_per_element(),
                              .felt_strain = task.read(at.forward[felt]),
                              .range = task.read(at.forward[range]),
                              .adjoint_strain = task.read(other),
                              .sums = task.modify(sums)});
    });
  }
}

template <class Real>
void KernelSums<Real>::add_fluids() {
  const auto acoustic = domain_.codelet<KernelAcoustic<Real>>();
  for (const auto& material : forward_.body.materials) {
    const Cells<Real>& cells = material->cells;
    if (cells.group.matter() != Matter::fluid || cells.group.is_in_pml()) continue;
    const auto& own = forward_.fluids[cells.group.block];
    const auto& other = adjoint_.fluids[cells.group.block];
    auto& sums = declare<FluidProducts<Real>>("fluid_sums", domain_.at_points(cells.group));
    add(own.block, "kernel_acoustic", [&, acoustic](Task& task, const Meeting& at) {
      task.run(acoustic, {.elements = cells.elements(task),
                          .potential = task.read(at.forward[own.saved_value]),
                          .acceleration = task.read(at.forward[own.saved_acceleration]),
                          .adjoint_acceleration = task.read(at.adjoint[other.saved_acceleration]),
                          .sums = task.modify(sums)});
    });
  }
}

template <class Real>
std::vector<double> KernelSums<Real>::reals_of(const std::string& name, std::size_t owner,
                                               double weight) const {
  const auto found = sums_.find({name, owner});
  if (found == sums_.end()) return {};
  const std::vector<Real> reals = found->second->template download_as<Real>().get();
  std::vector<double> weighted(reals.size());
  std::ranges::transform(reals, weighted.begin(), [&](Real sum) { return weight * sum; });
  return weighted;
}

template <class Real>
Kernels KernelSums<Real>::download(std::int64_t stride, double forward_scale,
                                   double adjoint_scale) const {
  const double dt = forward_.options.dt;
  const double weight = dt * static_cast<double>(stride) / (forward_scale * adjoint_scale);
  // stormer3 filters the force by 1 + (Δt²/12) ∂ₜ², which K_ρ must undo: ⟨a†, u − Δt² a/12⟩.
  const double filter = forward_.extrapolates() ? dt * dt / 12 : 0;
  // FluidProducts begin as InertiaProducts do.
  const auto corrected = [&](std::vector<double> products, std::size_t reals) {
    for (std::size_t i = 0; i < products.size(); i += reals) {
      products[i] -= filter * products[i + 1];
      products[i + 2] *= forward_scale / adjoint_scale;
    }
    return products;
  };
  KernelIntegrals integrals{.planet = planet_kernel(weight)};
  for (const Group& group : domain_.groups) {
    integrals.products.push_back(group.matter() == Matter::fluid
                                     ? corrected(reals_of("fluid_sums", group.index, weight), 4)
                                     : reals_of("strain_sums", group.index, weight));
    integrals.anisotropic.push_back(reals_of("anisotropic_sums", group.index, weight));
  }
  if (forward_.body.levels) settle_levels(integrals.products, weight);
  for (std::size_t b = 0; b < domain_.blocks.size(); ++b)
    integrals.inertia.push_back(corrected(reals_of("inertia_sums", b, weight), 3));
  const int count = !has_anisotropy_               ? kernel::c11
                    : domain_.region.is_transverse ? kernel::count
                                                   : kernel::vpv;
  return {domain_, count, std::move(integrals)};
}

template class KernelSums<float>;
template class KernelSums<double>;

}  // namespace starsem::waves
